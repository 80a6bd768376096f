#include "backend/shared_object.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cstring>
#include <fstream>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "support/files.h"
#include "support/machine.h"
#include "support/process.h"

namespace plumbline::backend {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Compiler {
  fs::path program;
  std::string identity;
  std::string banner;  ///< All that `--version` prints.

  [[nodiscard]] bool is_gcc() const { return banner.find("Free Software Foundation") != std::string::npos; }
};

struct Outcome {
  bool succeeded = false;
  std::string messages;
};

/// Runs `program` with its temporary files in `scratch`, so that none outlives the cache's clean-up.
Outcome run(const fs::path& program, const Words& arguments, const fs::path& scratch) {
  try {
    Command command{arguments, {{"TMPDIR", scratch}, {"LC_ALL", "C"}}};
    command.words.insert(command.words.begin(), program);
    const auto [status, messages] = run_to_end(command, Errors::InOutput);
    return {status == 0, messages};
  } catch (const std::system_error& error) {
    throw Unavailable(fmt::format("cannot run the C++ compiler {}: {}", program.string(), error.code().message()));
  }
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

Compiler find_compiler() {
  std::string name = environment("PLUMBLINE_CXX");
  if (name.empty()) name = PLUMBLINE_DEFAULT_CXX;
  const fs::path program = find_program(name);
  if (access(program.c_str(), X_OK) != 0) {
    throw Unavailable(fmt::format("no C++ compiler `{}` was found; install g++, or set PLUMBLINE_CXX to one", name));
  }
  // A wrapper (ccache, Cray's CC) stays the same file while the search path or the loaded modules change what it runs.
  const std::string identity = fmt::format("{} {} {} {}", program.string(), file_identity(program), environment("PATH"),
                                           environment("LOADEDMODULES"));
  const CacheEntry banner = cached({"version", identity}, [&](const fs::path& scratch) {
    const Outcome outcome = run(program, {"--version"}, scratch);
    if (!outcome.succeeded) throw Unavailable(fmt::format("`{} --version` failed; set PLUMBLINE_CXX to g++", name));
    return outcome.messages;
  });
  return {program, identity, banner.content};
}

/// What `-march=native` depends on. Machines that share a home folder may differ in it.
std::string read_cpu_identity() {
  std::ifstream info("/proc/cpuinfo");
  std::string identity;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    for (const char* key : {"vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "cpu\t", "isa"}) {
      if (line.starts_with(key)) identity += line;
    }
  }
  return identity;
}

/// Reading the C and C++ libraries takes the linker longer than a small source takes to compile, and this process has
/// both loaded. The start-up files go too: with `-ffast-math` one would switch the whole process to flush subnormals.
Words library_flags(const Compiler& compiler, const Words& flags) {
  if (!compiler.is_gcc()) return {"-nostartfiles"};
  Words libraries = {"-nostdlib", "-fno-use-linker-plugin", "-lm", "-lgcc"};
  if (std::find(flags.begin(), flags.end(), "-fopenmp") != flags.end()) libraries.emplace_back("-lgomp");
  return libraries;
}

Outcome compile(const Compiler& compiler, const std::string& source, const Words& flags, const fs::path& scratch) {
  write_scratch_file(scratch / "generated.cpp", source);
  Words arguments = {"-shared", "-fPIC", "-pipe", scratch / "generated.cpp", "-o", scratch / "generated.so"};
  for (const Words& more : {flags, library_flags(compiler, flags)}) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  }
  // GCC would make `memcpy` of a loop that copies a few vectors, and do that in narrower ones.
  if (compiler.is_gcc()) arguments.emplace_back("-fno-tree-loop-distribute-patterns");
  // Clang stops at 256 levels of brackets, and the language's 500 levels may take several each.
  if (compiler.banner.find("clang") != std::string::npos) arguments.emplace_back("-fbracket-depth=4096");
  Outcome outcome = run(compiler.program, arguments, scratch);
  boost::algorithm::erase_all(outcome.messages, scratch.string() + "/");
  return outcome;
}

/// The linker may place a segment that has no bytes in the file past its end, and RHEL 8's loader refuses that.
std::string padded_to_last_segment(std::string image) {
  ElfW(Ehdr) header{};
  if (!image.starts_with(ELFMAG) || image.size() < sizeof header) return image;
  std::memcpy(&header, image.data(), sizeof header);
  std::vector<ElfW(Phdr)> segments(header.e_phnum);
  const std::size_t bytes = segments.size() * sizeof(ElfW(Phdr));
  if (header.e_phoff + bytes > image.size()) return image;
  std::memcpy(segments.data(), image.data() + header.e_phoff, bytes);
  for (const auto& segment : segments) {
    if (segment.p_filesz == 0 && segment.p_offset > image.size()) image.resize(segment.p_offset);
  }
  return image;
}

CacheEntry build(const Recipe& recipe) {
  static const std::string cpu = read_cpu_identity();
  const Compiler compiler = find_compiler();
  Words flags = recipe.compile_flags;
  flags.insert(flags.end(), recipe.link_flags.begin(), recipe.link_flags.end());
  Words key = {"shared object", compiler.identity, compiler.banner, cpu, recipe.source};
  key.insert(key.end(), flags.begin(), flags.end());

  const auto produce = [&](const fs::path& scratch) {
    const Outcome outcome = compile(compiler, recipe.source, flags, scratch);
    if (outcome.succeeded && fs::exists(scratch / "generated.so")) {
      return padded_to_last_segment(contents_of(scratch / "generated.so"));
    }
    // A full disk or a missing OpenMP library is no fault of the generated code.
    if (const Outcome probe = compile(compiler, "int probe;\n", flags, scratch);
        !probe.succeeded || outcome.succeeded) {
      throw Unavailable(fmt::format("{} cannot build even an empty library: {}; set PLUMBLINE_CXX to a working g++",
                                    compiler.program.string(), first_line(probe.messages)));
    }
    throw Refused(fmt::format("{} rejected the generated code:\n{}", compiler.program.string(), outcome.messages));
  };
  return cached(key, produce);
}

/// OpenMP's threads outlive a parallel region, so its runtime must not be unloaded with the last code that used it.
void pin_openmp_runtime(void* handle) {
  Dl_info runtime;
  const void* entry = dlsym(handle, "omp_get_max_threads");
  if (entry != nullptr && dladdr(entry, &runtime) != 0) dlopen(runtime.dli_fname, RTLD_NOW | RTLD_NODELETE);
}

void* load(const Recipe& recipe, std::string& image) {
  for (;;) {
    auto [content, file] = build(recipe);
    image = std::move(content);
    if (void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
    const std::string reason = dlerror();
    if (reason.starts_with(file.string() + ": cannot open")) {
      if (!fs::exists(file)) continue;  // Another process has just evicted it.
      if (void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
    }
    if (reason.find("undefined symbol") != std::string::npos) throw Refused("cannot load " + reason);
    throw Unavailable(fmt::format("cannot load compiled code ({}); PLUMBLINE_CACHE must allow execution", reason));
  }
}

}  // namespace

std::string host_compiler_version() { return first_line(find_compiler().banner); }

bool host_compiler_is_gcc() { return find_compiler().is_gcc(); }

SharedObject::SharedObject(const Recipe& recipe) : handle_(load(recipe, *image_), dlclose) {
  pin_openmp_runtime(handle_.get());
}

void* SharedObject::symbol(const std::string& name) const {
  void* address = dlsym(handle_.get(), name.c_str());
  if (address == nullptr) throw Refused(fmt::format("the generated code does not define `{}`", name));
  return address;
}

}  // namespace plumbline::backend
