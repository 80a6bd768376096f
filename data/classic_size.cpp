// Follows the grammar in the File Format Specifications of the NetCDF User's Guide, and that of CDF-5.
#include "data/classic_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

#include "support/files.h"

namespace plumbline::data {
namespace {

/// It holds any count in a header, and their products do not overflow.
using Size = long double;

Size padded(Size bytes) { return 4 * std::ceil(bytes / 4); }

class ClassicHeader {
 public:
  explicit ClassicHeader(const std::filesystem::path& path)
      : path_(path), file_(path, std::ios::binary), size_(static_cast<Size>(file_size(path))) {}

  void check() {
    std::string magic(4, '\0');
    file_.read(magic.data(), std::ssize(magic));
    if (magic != "CDF\1" && magic != "CDF\2" && magic != "CDF\5") return;
    version_ = magic[3];
    const Size records = count();
    for (Size left = list(); left > 0; --left) skip(count()), lengths_.push_back(count());
    skip_attributes();
    for (Size left = list(); left > 0; --left) read_variable();

    const bool is_streamed = records == (version_ == 5 ? UINT64_MAX : UINT32_MAX);
    const Size end = std::max(fixed_end_, records > 0 && !is_streamed ? end_of(records) : 0);
    if (end > size_)
      refuse(fmt::format("the file is cut off: it has {:.0f} bytes, and its variables need {:.0f}", size_, end));
  }

 private:
  [[noreturn]] void refuse(std::string message) const {
    throw file_error(path_, std::move(message), "copy or write it again", "bad-netcdf");
  }

  void require(bool is_sound) const {
    if (!is_sound) refuse("the file is cut off or damaged within its header");
  }

  Size number(int bytes) {
    std::uint64_t value = 0;
    while (bytes-- > 0) value = value << 8 | static_cast<std::uint8_t>(file_.get());
    require(file_.good());
    return value;
  }

  Size count() { return number(version_ == 5 ? 8 : 4); }

  /// The length of the list that follows its tag.
  Size list() { return number(4), count(); }

  void skip(Size bytes) {
    require(bytes <= size_);
    file_.seekg(static_cast<std::streamoff>(padded(bytes)), std::ios::cur);
  }

  Size element_bytes() {
    constexpr int kByType[] = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const Size type = number(4);
    require(type >= 1 && type <= std::size(kByType));
    return kByType[static_cast<int>(type) - 1];
  }

  void skip_attributes() {
    for (Size left = list(); left > 0; --left) {
      skip(count());
      const Size each = element_bytes();
      skip(each * count());
    }
  }

  void read_variable() {
    skip(count());
    Size elements = 1;
    bool has_records = false;
    for (Size left = count(); left > 0; --left) {
      const Size dimension = count();
      require(dimension < lengths_.size());
      const Size length = lengths_[static_cast<std::size_t>(dimension)];
      has_records |= length == 0;
      elements = std::min<Size>(elements * std::max<Size>(length, 1), UINT64_MAX);
    }
    skip_attributes();
    const Size bytes = elements * element_bytes();
    count();  // Its size again, which may have overflowed.
    Size& end = has_records ? first_record_end_ : fixed_end_;
    end = std::max(end, number(version_ == 1 ? 4 : 8) + bytes);
    if (has_records) record_parts_.push_back(bytes);
  }

  /// A record that holds just one variable is not padded.
  [[nodiscard]] Size end_of(Size records) const {
    Size record = 0;
    for (const Size part : record_parts_) record += record_parts_.size() == 1 ? part : padded(part);
    return first_record_end_ + (records - 1) * record;
  }

  const std::filesystem::path& path_;
  std::ifstream file_;
  Size size_, fixed_end_ = 0, first_record_end_ = 0;
  char version_ = 1;
  std::vector<Size> lengths_, record_parts_;
};

}  // namespace

void require_whole_if_classic(const std::filesystem::path& path) { ClassicHeader(path).check(); }

}  // namespace plumbline::data
