#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "support/process_library.h"

extern "C" [[gnu::weak]] void __gcov_dump();

namespace plumbline {
namespace {

constexpr std::size_t kKeptWords = 4000;
/// A fork's own child may hold its pipes open, so its end is also looked for this often.
constexpr std::chrono::milliseconds kLongestWait{100};
/// Each job of a campaign holds five for itself, and five for each external backend.
constexpr rlim_t kWantedFiles = 1 << 16;
/// Where a fork has the pipe for its messages.
int to_parent = -1;

[[noreturn]] void fail(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

/// Boost's own would stay open in every command that is started.
bp::pipe make_pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe");
  return bp::pipe(ends[0], ends[1]);
}

/// A pipe from the fork, and what has been read of it.
struct Inlet {
  bp::pipe pipe = make_pipe();
  std::string text;
  bool is_open = true;
  Clock::time_point last_heard = Clock::now();

  void close_sink() {
    close(pipe.native_sink());
    pipe.assign_sink(-1);
    fcntl(pipe.native_source(), F_SETFL, O_NONBLOCK);
  }

  /// Bounded, since the writer may be faster.
  void gather() {
    char chunk[1 << 16];
    for (int chunks = 0; is_open && chunks < 16; ++chunks) {
      const ssize_t count = read(pipe.native_source(), chunk, sizeof chunk);
      if (count < 0) return;
      text.append(chunk, count);
      is_open = count > 0;
      last_heard = Clock::now();
    }
  }
};

void keep_last_words(std::string& text) { text.erase(0, text.size() - std::min(text.size(), kKeptWords)); }

/// From now on, SIGHUP kills this process and those that it starts.
void lead_group() {
  if (setpgid(0, 0) != 0) _exit(EXIT_FAILURE);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  std::signal(SIGHUP, [](int) { kill(0, SIGKILL); });
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void die_with(pid_t parent, Process::Group group) {
  if (group == Process::Group::Own) lead_group();
  prctl(PR_SET_PDEATHSIG, group == Process::Group::Own ? SIGHUP : SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

[[noreturn]] void work_and_exit(const std::function<void()>& work) noexcept {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  work();
  std::fflush(stdout);
  if (__gcov_dump != nullptr) __gcov_dump();  // `_exit` would lose the counts of a build that measures coverage.
  _exit(EXIT_SUCCESS);
}

/// A fork that lives long must not hold its parent's pipes and locks open. RHEL 8 has no `closefrom`.
void close_inherited_descriptors() {
  std::vector<int> descriptors;
  std::error_code ignored;
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    descriptors.push_back(std::stoi(entry.filename()));
  }
  for (const int descriptor : descriptors) {
    if (descriptor > STDERR_FILENO && descriptor != to_parent) close(descriptor);
  }
}

template <class... Properties>
bp::child start(const Command& command, Properties&&... properties) {
  const std::string program = find_program(command.words.front());
  if (program.empty()) throw std::system_error(ENOENT, std::generic_category());
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : command.variables) environment[name] = value;
  return bp::child(bp::exe = program, bp::args = std::vector(command.words.begin() + 1, command.words.end()),
                   environment, std::forward<Properties>(properties)...);
}

volatile std::sig_atomic_t is_over = 0;

/// The signals that end `keep_running`. They are caught, since a command would inherit their being blocked.
sigset_t catch_ends() {
  sigset_t ends;
  sigemptyset(&ends);
  struct sigaction action {};
  action.sa_handler = [](int) { is_over = 1; };
  action.sa_flags = SA_NOCLDSTOP | SA_RESTART;  // A scheduler that suspends the job stops the command too.
  for (const int number : {SIGCHLD, SIGTERM, SIGHUP, SIGPIPE}) {
    sigaddset(&ends, number);
    sigaction(number, &action, nullptr);
  }
  return ends;
}

}  // namespace

void prepare_for_processes() {
  // Opened for reading, so that a write to a stream that was closed still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGCHLD, SIG_DFL);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, kWantedFiles));
  setrlimit(RLIMIT_NOFILE, &files);
}

struct Process::Parts {
  pid_t owner = getpid(), id = 0;
  bp::pipe input = make_pipe();  ///< Both ends are kept, so that a write never raises SIGPIPE.
  Inlet messages, output, errors;
  bp::child child;
  bp::group group;

  void gather() {
    for (Inlet* inlet : {&messages, &output, &errors}) inlet->gather();
    keep_last_words(errors.text);
  }

  void connect_fork() const {
    dup2(input.native_source(), STDIN_FILENO);
    dup2(output.pipe.native_sink(), STDOUT_FILENO);
    dup2(errors.pipe.native_sink(), STDERR_FILENO);
    to_parent = messages.pipe.native_sink();
  }
};

Process::Process(const std::function<void()>& work, Group group) : parts_(std::make_unique<Parts>()) {
  std::fflush(nullptr);  // Else the fork could write our buffers a second time.
  pid_t id = fork();
  if (id < 0) fail("cannot start a process");
  if (id == 0) {
    die_with(parts_->owner, group);
    parts_->connect_fork();
    work_and_exit(work);
  }
  parts_->id = id;
  parts_->child = bp::child(id);
  if (group == Group::Own) {
    setpgid(id, id);  // The fork does so too; either may come first.
    parts_->group = bp::group(id);
  }
  fcntl(parts_->input.native_sink(), F_SETFL, O_NONBLOCK);
  for (Inlet* inlet : {&parts_->messages, &parts_->output, &parts_->errors}) inlet->close_sink();
}

Process::~Process() {
  if (is_owned()) stop();
  parts_->child.detach();
  parts_->group.detach();
}

void Process::tell_parent(std::string_view message) {
  if (to_parent < 0) return;
  const std::uint64_t size = message.size();
  const std::string bytes = std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message);
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = ::write(to_parent, bytes.data() + sent, bytes.size() - sent);
    if (count < 0 && errno != EINTR) _exit(EXIT_FAILURE);
    sent += std::max<ssize_t>(count, 0);
  }
}

bool Process::is_owned() const { return getpid() == parts_->owner; }

void Process::write(std::string_view text) const {
  [[maybe_unused]] const ssize_t sent = ::write(parts_->input.native_sink(), text.data(), text.size());
}

void Process::wait_for_any(std::span<Process* const> processes, Clock::time_point until) {
  std::vector<pollfd> pipes;
  auto left = std::clamp(std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now()), {}, kLongestWait);
  for (const Process* process : processes) {
    const Parts& parts = *process->parts_;
    if (!parts.messages.is_open) left = {};
    for (const Inlet* inlet : {&parts.messages, &parts.output, &parts.errors}) {
      if (inlet->is_open) pipes.push_back({inlet->pipe.native_source(), POLLIN, 0});
    }
  }
  poll(pipes.data(), pipes.size(), static_cast<int>(left.count()));
  for (Process* process : processes) process->parts_->gather();
}

void Process::wait(Clock::time_point until) { wait_for_any(std::array{this}, until); }

Clock::time_point Process::last_heard() const { return parts_->messages.last_heard; }

std::optional<std::string> Process::take_message() {
  std::string& bytes = parts_->messages.text;
  std::uint64_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof size);
  if (bytes.size() - sizeof size < size) return std::nullopt;
  std::string message = bytes.substr(sizeof size, size);
  bytes.erase(0, sizeof size + size);
  return message;
}

std::string Process::take_output() { return std::exchange(parts_->output.text, ""); }

void Process::note(std::string_view text) { keep_last_words(parts_->errors.text.append(text)); }

std::string Process::take_last_words() {
  note(take_output());
  std::string words = std::exchange(parts_->errors.text, "");
  return words.erase(words.find_last_not_of('\n') + 1);
}

bool Process::has_ended() {
  parts_->messages.gather();
  std::error_code ignored;
  if (parts_->messages.is_open && (!is_owned() || parts_->child.running(ignored))) return false;
  parts_->gather();
  return true;
}

void Process::ask_to_end() const { kill(parts_->id, SIGTERM); }

int Process::stop() {
  std::error_code ignored;
  if (parts_->group.valid()) parts_->group.terminate(ignored);
  if (parts_->child.running(ignored)) kill(parts_->id, SIGKILL);
  parts_->child.wait(ignored);
  parts_->gather();
  return parts_->child.native_exit_code();
}

int keep_running(const Command& command) try {
  const sigset_t ends = catch_ends();
  close_inherited_descriptors();
  bp::group group;
  bp::child child = start(command, group);
  sigset_t before;
  sigprocmask(SIG_BLOCK, &ends, &before);
  while (is_over == 0) sigsuspend(&before);

  prctl(PR_SET_CHILD_SUBREAPER, 1);  // So as to wait for the whole group, which may still be writing files.
  const pid_t id = child.id();
  std::error_code ignored;
  group.terminate(ignored);
  kill(id, SIGKILL);  // It may have left the group.
  child.wait(ignored);
  while (waitpid(-id, nullptr, 0) > 0) continue;
  return child.native_exit_code();
} catch (const std::system_error& error) {
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", command.words.front().c_str(), error.code().message().c_str());
  return W_EXITCODE(127, 0);
}

Finished run_to_end(const Command& command, Errors errors) {
  // A pipe would be held open by any server that a compiler's wrapper leaves behind.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(fdopen(memfd_create("output", MFD_CLOEXEC), "w+"), fclose);
  if (!log) fail("cannot keep a command's output");
  bp::child child = start(command, (bp::std_in < bp::null), (bp::std_out > log.get()),
                          (bp::std_err > (errors == Errors::Shown ? stderr : log.get())));
  child.wait();
  Finished finished{child.native_exit_code()};
  std::rewind(log.get());
  for (int c = 0; (c = std::fgetc(log.get())) != EOF;) finished.output += static_cast<char>(c);
  return finished;
}

int run_in_foreground(const Command& command, std::FILE* output) {
  bp::child child = start(command, bp::std_out > output);
  child.wait();
  return child.native_exit_code();
}

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  // Boost by itself would take a variable `path` as well.
  std::vector<boost::filesystem::path> folders;
  std::istringstream path(std::getenv("PATH") == nullptr ? "" : std::getenv("PATH"));
  for (std::string folder; std::getline(path, folder, ':');) folders.emplace_back(folder.empty() ? "." : folder);
  return bp::search_path(name, folders).string();
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("it exited early, with status {}", WEXITSTATUS(status));
  const int number = WTERMSIG(status);
  const std::string_view hint = number == SIGSEGV   ? ": it touched memory that is not its own"
                                : number == SIGKILL ? ", perhaps for lack of memory"
                                                    : "";
  return fmt::format("it was ended by signal {} ({}){}", number, strsignal(number), hint);
}

}  // namespace plumbline
