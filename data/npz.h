// NumPy's `.npz` files: a zip archive that holds one `.npy` file an array.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "data/array.h"

namespace plumbline::data {

inline constexpr std::int64_t kMaxArrayBytes = std::int64_t{1} << 32;
inline constexpr std::int64_t kMaxNpzBytes = std::int64_t{1} << 34;  ///< Of all arrays together, once inflated.

/// The arrays of one file.
struct Npz {
  Arrays arrays;
  std::map<std::string, std::string> unusable;  ///< Why not, for each array that is not in `arrays`.
  std::string path;                             ///< For messages. Empty if the arrays come from no file.

  /// Null if there is no such array. Throws `InputError` if there is one, but it is unusable.
  [[nodiscard]] const Array* find(const std::string& name) const;
};

/// Reads what `np.savez` and `np.savez_compressed` write, in C or Fortran order and either byte order.
/// Throws `InputError` if the file is damaged. An array of a foreign type or past a limit is only noted as unusable,
/// and so is one that is not among `wanted`, which is never inflated.
[[nodiscard]] Npz read_npz(const std::filesystem::path& path,
                           const std::optional<std::set<std::string>>& wanted = std::nullopt);

/// Replaces `path` in one step, or throws `InputError` and leaves it as it was.
void write_npz(const std::filesystem::path& path, const Arrays& arrays);

}  // namespace plumbline::data
