// Files that NumPy would not write. Those that it does write are tested in tests/cli, against NumPy itself.
#include "data/npz.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "data/npy.h"
#include "support/files.h"
#include "tests/gpu/environment.h"

namespace plumbline::data {
namespace {

namespace fs = std::filesystem;
using testing::message_of;
using testing::TemporaryFolder;

Array counting(Type type, std::vector<std::int64_t> shape) {
  Array array = Array::zeros(type, std::move(shape));
  with_native_type(type, [&]<class T>(T) {
    int next = 0;
    for (T& element : array.as<T>()) element = static_cast<T>(next++);
  });
  return array;
}

std::string npy(const std::string& dict, const std::string& elements, char major = 1) {
  std::string length(major == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dict.size());
  return std::string("\x93NUMPY") + major + '\0' + length + dict + elements;
}

Array read_bytes(std::string_view bytes, std::optional<std::uint64_t> claimed = std::nullopt) {
  const std::uint64_t size = claimed.value_or(bytes.size());
  const auto next = [&](std::span<std::byte> into) {
    if (into.size() > bytes.size()) throw DamagedNpy("ran out");
    std::copy_n(bytes.begin(), into.size(), reinterpret_cast<char*>(into.data()));
    bytes.remove_prefix(into.size());
  };
  return read_npy(next, size, kMaxArrayBytes);
}

std::string dict(const std::string& descr, const std::string& shape) {
  return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
}

TEST(Npz, RoundTripsEachTypeAndRank) {
  const TemporaryFolder folder;
  Arrays arrays{{"scalar", counting(Type::Float32, {})},
                {"empty", counting(Type::Int32, {2, 0})},
                {"θ", counting(Type::Float64, {5})}};
  for (const Type type :
       {Type::Bool, Type::Int8, Type::Int16, Type::Int32, Type::Int64, Type::Float32, Type::Float64}) {
    arrays[std::string(name_of(type))] = counting(type, {2, 3, 4, 2});
  }
  write_npz(folder.path / "a.npz", arrays);
  EXPECT_EQ(read_npz(folder.path / "a.npz").arrays, arrays);
  write_npz(folder.path / "a.npz", {});
  EXPECT_TRUE(read_npz(folder.path / "a.npz").arrays.empty());
}

TEST(Npz, ReadsOnlyWhatIsWanted) {
  const TemporaryFolder folder;
  write_npz(folder.path / "a.npz", {{"a", counting(Type::Int8, {2})}, {"b", counting(Type::Int8, {3})}});
  const Npz npz = read_npz(folder.path / "a.npz", {{"b"}});
  EXPECT_EQ(npz.arrays, (Arrays{{"b", counting(Type::Int8, {3})}}));
  EXPECT_EQ(npz.find("c"), nullptr);
}

TEST(Npz, NeverGivesOtherValuesForADamagedFile) {
  const TemporaryFolder folder;
  const fs::path path = folder.path / "a.npz";
  const Array array = counting(Type::Int16, {3, 2});
  write_npz(path, {{"a", array}});
  const std::string sound = read_file(path, 1000);
  int refused = 0;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= 0x11;
    for (const std::string& damaged : {flipped, sound.substr(0, at)}) {
      std::ofstream(path, std::ios::binary) << damaged;
      try {
        const Npz npz = read_npz(path);
        EXPECT_TRUE(!npz.find("a") || *npz.find("a") == array) << "byte " << at;
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, sound.size());
}

TEST(Npy, ReadsHeadersOfOtherWriters) {
  const std::string elements("\0\0\0\1\0\2", 6);
  for (const char major : {1, 2, 3}) {
    const std::string header = R"({"shape":(3L,),"fortran_order":True,"descr":">i2"})";
    EXPECT_EQ(read_bytes(npy(header, elements, major)), counting(Type::Int16, {3}));
  }
  EXPECT_EQ(read_bytes(npy(dict("'|b1'", "(2,)"), std::string("\0\xFF", 2))), counting(Type::Bool, {2}));
}

TEST(Npy, RefusesHeadersThatLie) {
  const auto damage = [](const std::string& bytes) { return message_of<DamagedNpy>([&] { read_bytes(bytes); }); };
  EXPECT_CONTAINS(damage(npy(dict("'<f8'", "(1000, 1000)"), "12345678")), "takes 8000000 bytes, but has 8");
  EXPECT_CONTAINS(damage(npy(dict("'<f8'", "()"), "123456789")), "takes 8 bytes, but has 9");
  for (const char* shape : {"(-1,)", "(1 1)", "(99999999999999999999,)", "(1", "1", "(a,)"}) {
    EXPECT_CONTAINS(damage(npy(dict("'<f8'", shape), "12345678")), "malformed header");
  }
  EXPECT_CONTAINS(damage(npy("{'descr': '<f8'}", "")), "malformed header");
  EXPECT_CONTAINS(damage(std::string("\x93NUMPY\2\0\xFF\xFF\xFF\x7F", 12)), "claims a header of 2147483647 bytes");

  const std::string header = npy(dict("'|i1'", "(4000000000,)"), "");
  EXPECT_EQ(message_of<DamagedNpy>([&] { read_bytes(header, header.size() + 4'000'000'000); }), "ran out");
}

TEST(Npy, SaysWhyAnArrayIsUnusable) {
  const auto why = [](const std::string& bytes) { return message_of<UnusableNpy>([&] { read_bytes(bytes); }); };
  EXPECT_CONTAINS(why(npy(dict("'<f8'", "(100000, 100000)"), "")), "past the limit of 4294967296 bytes");
  EXPECT_CONTAINS(why(npy(dict("'<f8'", "(4294967296, 4294967296, 0)"), "")), "past the limit");
  EXPECT_CONTAINS(why(npy(dict("'|O'", "(1,)"), "")), "pickled");
  EXPECT_CONTAINS(why(npy(dict("'<u4'", "(1,)"), "")), "unsigned");
  EXPECT_CONTAINS(why(npy(dict("[('a', '<f8')]", "(1,)"), "")), "structured");
  EXPECT_CONTAINS(why(npy(dict("'<f8'", "()"), "", 4)), "version 4");
  EXPECT_CONTAINS(why("a note"), "not in NumPy's .npy format");
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNoDraft) {
  const TemporaryFolder folder;
  const fs::path path = folder.path / "kept";
  write_file(path, "old");
  const auto fail_halfway = [](const fs::path& draft) {
    std::ofstream(draft) << "half";
    throw std::system_error(ENOSPC, std::generic_category());
  };
  EXPECT_CONTAINS(message_of<InputError>([&] { publish(path, fail_halfway); }), "No space left");
  EXPECT_EQ(read_file(path, 10), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 1);
}

TEST(Files, AWriteKeepsLinksAndPermissions) {
  const TemporaryFolder folder;
  write_file(folder.path / "real", "old");
  fs::permissions(folder.path / "real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder.path / "link");
  write_file(folder.path / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder.path / "link"));
  EXPECT_EQ(read_file(folder.path / "real", 10), "new");
  EXPECT_EQ(fs::status(folder.path / "real").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace plumbline::data
