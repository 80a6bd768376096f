#include "data/npz.h"

#include <fmt/format.h>
#include <zip.h>

#include <deque>

#include "data/npy.h"
#include "support/files.h"

namespace plumbline::data {
namespace {

namespace fs = std::filesystem;

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr std::string_view kSuffix = ".npy";
constexpr zip_int64_t kMaxMembers = 100'000;

/// Null if it cannot be opened, and then `cause` says why.
Archive open_archive(const fs::path& path, int flags, std::string& cause) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (!archive) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    cause = zip_error_strerror(&error);
    zip_error_fini(&error);
  }
  return archive;
}

InputError damaged(const fs::path& path, std::string message) {
  return file_error(path, std::move(message),
                    "write it with `np.savez(path, name=array, ...)`; if you did, it was cut short or damaged",
                    "bad-npz");
}

/// An array's place in the archive.
struct Member {
  zip_uint64_t index = 0;
  zip_uint64_t size = 0;
};

/// The members to read, by array name. The others are noted in `npz`.
std::map<std::string, Member> list_members(zip_t* archive, const std::optional<std::set<std::string>>& wanted,
                                           Npz& npz) {
  const zip_int64_t count = zip_get_num_entries(archive, 0);
  if (count > kMaxMembers) {
    throw file_error(npz.path, fmt::format("it holds {} arrays, and the limit is {}", count, kMaxMembers),
                     "save only the stencil's parameters", "npz-too-large");
  }
  std::map<std::string, Member> members;
  for (zip_int64_t index = 0; index < count; ++index) {
    zip_stat_t stat;
    if (zip_stat_index(archive, index, 0, &stat) != 0) throw damaged(npz.path, zip_strerror(archive));
    std::string name = stat.name;
    if (name.ends_with(kSuffix)) name.resize(name.size() - kSuffix.size());
    if (wanted && !wanted->contains(name)) {
      npz.unusable[name] = "was not asked for";
    } else if (!members.insert({name, {stat.index, stat.size}}).second) {
      npz.unusable[name] = "is in the file twice";
    }
  }
  std::erase_if(members, [&](const auto& entry) { return npz.unusable.contains(entry.first); });
  return members;
}

/// Refuses before anything is inflated. An array that is too large by itself will not be, so it does not count.
void check_total_size(const std::map<std::string, Member>& members, const fs::path& path) {
  constexpr zip_uint64_t kHeaderRoom = 1 << 21;
  zip_uint64_t total = 0;
  for (const auto& [name, member] : members) total += member.size > kMaxArrayBytes + kHeaderRoom ? 0 : member.size;
  if (total <= kMaxNpzBytes) return;
  throw file_error(path, fmt::format("its arrays take {} bytes, and the limit is {}", total, kMaxNpzBytes),
                   "save a part of the domain", "npz-too-large");
}

Array read_member(zip_t* archive, Member member) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  if (!file) throw UnusableNpy(fmt::format("cannot be opened: {}", zip_strerror(archive)));
  const auto read_some = [&](std::span<std::byte> into) {
    const zip_int64_t count = zip_fread(file.get(), into.data(), into.size());
    if (count < 0) throw DamagedNpy(fmt::format("cannot be read: {}", zip_file_strerror(file.get())));
    return static_cast<std::size_t>(count);
  };
  const auto read_all = [&](std::span<std::byte> into) {
    while (!into.empty()) {
      const std::size_t count = read_some(into);
      if (count == 0) throw DamagedNpy("is shorter than the archive says");
      into = into.subspan(count);
    }
  };
  Array array = read_npy(read_all, member.size, kMaxArrayBytes);
  std::byte beyond[1];  // The checksum is tested only on reaching the end.
  if (read_some(beyond) != 0) throw DamagedNpy("is longer than the archive says");
  return array;
}

bool add_member(zip_t* archive, const std::string& name, std::string& header, const Array& array) {
  const zip_buffer_fragment_t parts[] = {
      {reinterpret_cast<zip_uint8_t*>(header.data()), header.size()},
      {reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(array.bytes.data())), array.bytes.size()}};
  zip_source_t* source = zip_source_buffer_fragment(archive, parts, array.bytes.empty() ? 1 : 2, 0);
  if (!source) return false;
  const zip_int64_t index = zip_file_add(archive, (name + std::string(kSuffix)).c_str(), source, ZIP_FL_ENC_UTF_8);
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  constexpr zip_uint16_t kFirstOf1980 = 1 << 5 | 1;  // A fixed date, so that equal arrays give equal files.
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kFirstOf1980, 0) == 0;
}

}  // namespace

const Array* Npz::find(const std::string& name) const {
  if (const auto found = arrays.find(name); found != arrays.end()) return &found->second;
  const auto why = unusable.find(name);
  if (why == unusable.end()) return nullptr;
  throw file_error(path, fmt::format("the array `{}` {}", name, why->second), "", "unusable-array");
}

Npz read_npz(const fs::path& path, const std::optional<std::set<std::string>>& wanted) {
  require_file(path);
  std::string cause;
  const Archive archive = open_archive(path, ZIP_RDONLY, cause);
  if (!archive) throw damaged(path, "cannot read it as an .npz file: " + cause);

  Npz npz{{}, {}, path.string()};
  const std::map<std::string, Member> members = list_members(archive.get(), wanted, npz);
  check_total_size(members, path);
  for (const auto& [name, member] : members) {
    try {
      npz.arrays[name] = read_member(archive.get(), member);
    } catch (const UnusableNpy& why) {
      npz.unusable[name] = why.what();
    } catch (const DamagedNpy& why) {
      throw damaged(path, fmt::format("the array `{}` {}", name, why.what()));
    }
  }
  return npz;
}

void write_npz(const fs::path& path, const Arrays& arrays) {
  // libzip writes no file at all for an archive without members, which is just its end record.
  if (arrays.empty()) return write_file(path, std::string("PK\5\6").append(18, '\0'));

  require_writable(path);
  publish(path, [&](const fs::path& draft) {
    const auto failure = [&](const std::string& cause) {
      return file_error(path, "cannot write it: " + cause, "choose another place", "cannot-write");
    };
    std::deque<std::string> headers;  // The archive reads them when it is closed.
    std::string cause;
    Archive archive = open_archive(draft, ZIP_CREATE | ZIP_EXCL, cause);
    if (!archive) throw failure(cause);
    for (const auto& [name, array] : arrays) {
      std::string& header = headers.emplace_back(npy_header(array));
      if (!add_member(archive.get(), name, header, array)) throw failure(zip_strerror(archive.get()));
    }
    if (zip_close(archive.get()) != 0) throw failure(zip_strerror(archive.get()));
    static_cast<void>(archive.release());
  });
}

}  // namespace plumbline::data
