#include "backend/compile_cache.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "backend/failure.h"
#include "backend/shared_object.h"
#include "tests/gpu/environment.h"

namespace plumbline::backend {
namespace {

namespace fs = std::filesystem;
using testing::message_of;
using testing::ScopedVariable;

struct CompileCache : ::testing::Test {
  CacheEntry get(const std::vector<std::string>& key, const std::string& content) {
    return cached(key, [&](const fs::path&) { return ++produced, content; });
  }

  testing::TemporaryFolder folder;
  ScopedVariable place{"PLUMBLINE_CACHE", folder.path};
  int produced = 0;
};

int call(const Recipe& recipe) {
  const SharedObject object(recipe);
  return reinterpret_cast<int (*)()>(object.symbol("answer"))();
}

const std::string answer = "extern \"C\" int answer() { return ANSWER; }";

TEST_F(CompileCache, ProducesOnceForEachKey) {
  EXPECT_EQ(get({"a", "b"}, "first").content, "first");
  EXPECT_EQ(get({"a", "b"}, "second").content, "first");
  EXPECT_EQ(get({"ab", ""}, "third").content, "third");
  EXPECT_EQ(produced, 2);
}

TEST_F(CompileCache, RebuildsATruncatedDamagedOrMisplacedEntry) {
  const std::string content(1000, 'x');
  const fs::path file = get({"key"}, content).file;
  for (const int size : {0, 10, 1000, 1035}) {
    fs::resize_file(file, size);
    EXPECT_EQ(get({"key"}, content).content, content);
  }
  std::fstream(file, std::ios::in | std::ios::out).seekp(500).put('y');
  EXPECT_EQ(get({"key"}, content).content, content);
  fs::copy_file(get({"other"}, "other").file, file, fs::copy_options::overwrite_existing);
  EXPECT_EQ(get({"key"}, content).content, content);
  EXPECT_EQ(produced, 8);
}

TEST_F(CompileCache, StaysWithinItsLimitAndKeepsWhatIsInUse) {
  const ScopedVariable limit("PLUMBLINE_CACHE_MB", "1");
  const std::string content(1200, 'x');
  for (int n = 0; n < 1500; ++n) {
    get({std::to_string(n)}, content);
    EXPECT_EQ(get({"in use"}, n == 0 ? "kept" : "evicted").content, "kept");
  }
  std::uintmax_t total = 0;
  for (const auto& file : fs::recursive_directory_iterator(folder.path)) {
    if (file.is_regular_file()) total += file.file_size();
  }
  EXPECT_LE(total, 1U << 20);
}

TEST_F(CompileCache, SurvivesAKilledProducerAndRemovesWhatItLeft) {
  const pid_t child = fork();
  if (child == 0) (void)cached({"key"}, [](const fs::path&) { return std::to_string(raise(SIGKILL)); });
  waitpid(child, nullptr, 0);
  const fs::path left = *fs::directory_iterator(folder.path / "compiled-1" / "scratch");
  fs::last_write_time(left, fs::file_time_type::clock::now() - std::chrono::hours(2));
  EXPECT_EQ(get({"key"}, "whole").content, "whole");
  EXPECT_FALSE(fs::exists(left));
}

TEST_F(CompileCache, ServesConcurrentProcesses) {
  for (int n = 0; n < 4; ++n) {
    if (fork() == 0) _exit(call({answer, {"-DANSWER=7"}}));
  }
  for (int n = 0, status = 0; n < 4; ++n) {
    wait(&status);
    EXPECT_EQ(WEXITSTATUS(status), 7);
  }
}

TEST_F(CompileCache, IsUnavailableWhereItCannotBeWritten) {
  std::ofstream(folder.path / "file") << "not a folder";
  const ScopedVariable blocked("PLUMBLINE_CACHE", folder.path / "file");
  EXPECT_CONTAINS(message_of<Unavailable>([&] { get({"key"}, ""); }), "set PLUMBLINE_CACHE to a writable folder");
}

TEST_F(CompileCache, FallsBackOnTheUsersCacheFolder) {
  const ScopedVariable unset("PLUMBLINE_CACHE", ""), home("HOME", folder.path), none("XDG_CACHE_HOME", "");
  EXPECT_EQ(cache_folder(), folder.path / ".cache/plumbline");
  const ScopedVariable caches("XDG_CACHE_HOME", folder.path / "caches");
  EXPECT_EQ(cache_folder(), folder.path / "caches/plumbline");
}

TEST_F(CompileCache, WithoutAHomeLiesInATemporaryFolderThatIsNobodyElses) {
  const ScopedVariable unset("PLUMBLINE_CACHE", ""), none("XDG_CACHE_HOME", ""), temporary("TMPDIR", folder.path);
  for (const char* nowhere : {"", "/dev/null", "/proc/absent"}) {
    const ScopedVariable home("HOME", nowhere);
    EXPECT_EQ(call({answer, {"-DANSWER=1"}}), 1);
    EXPECT_EQ(cache_folder().parent_path(), folder.path);
  }
  const ScopedVariable home("HOME", "");
  const fs::path cache = cache_folder();
  fs::permissions(cache, fs::perms::all);
  EXPECT_CONTAINS(message_of<Unavailable>(cache_folder), "only you can write");
  fs::remove_all(cache);
  fs::create_directory_symlink(folder.path, cache);
  EXPECT_CONTAINS(message_of<Unavailable>(cache_folder), "only you can write");
}

TEST_F(CompileCache, FlagsArePartOfTheKey) {
  EXPECT_EQ(call({answer, {"-DANSWER=1"}}), 1);
  EXPECT_EQ(call({answer, {"-DANSWER=2"}}), 2);
}

TEST_F(CompileCache, TellsBadCodeFromABadCompiler) {
  EXPECT_CONTAINS(message_of<Refused>([] { call({answer}); }), "\ngenerated.cpp:1:");
  EXPECT_CONTAINS(message_of<Refused>([] { call({"int other;"}); }), "does not define `answer`");
  EXPECT_CONTAINS(message_of<Refused>([] { call({"int f();" + answer, {"-DANSWER=f()"}}); }), "undefined symbol");
  EXPECT_CONTAINS(message_of<Unavailable>([] { call({answer, {"-DANSWER=1"}, {"-lno-such"}}); }), "even an empty");
  const ScopedVariable compiler("PLUMBLINE_CXX", "no-such-compiler");
  EXPECT_CONTAINS(message_of<Unavailable>([] { call({answer}); }), "no C++ compiler `no-such-compiler`");
}

TEST_F(CompileCache, OpenMpCodeCanBeUnloadedAndLoadedAgain) {
  const Recipe recipe{R"(extern "C" int answer() {
    int sum = 0;
    #pragma omp parallel num_threads(3) reduction(+ : sum)
    sum += 1;
    return sum;
  })",
                      {"-fopenmp"}};
  for (int n = 0; n < 3; ++n) EXPECT_EQ(call(recipe), 3);
}

TEST_F(CompileCache, FastMathCodeLeavesThisProcessItsSubnormals) {
  EXPECT_EQ(call({answer, {"-DANSWER=1", "-ffast-math"}}), 1);
  const volatile double tiny = 1e-310;
  EXPECT_GT(tiny * 0.5 * 1e300, 0.0);
}

}  // namespace
}  // namespace plumbline::backend
