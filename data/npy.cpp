#include "data/npy.h"
#include "data/views.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace plumbline::data {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 1 << 20;
constexpr std::size_t kMaxRank = 64;  // NumPy's own limit.
constexpr std::size_t kHeaderAlignment = 64;
constexpr std::size_t kChunkBytes = 1 << 22;
constexpr bool kLittleEndian = std::endian::native == std::endian::little;

/// NumPy's code for each `Type`, without the byte order.
constexpr std::string_view kCodes[] = {"b1", "i1", "i2", "i4", "i8", "f4", "f8"};

struct Header {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<std::vector<std::int64_t>> shape;
};

/// Reads the dict, as in `{'descr': '<f8', 'fortran_order': False, 'shape': (4, 3), }`.
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view text) : rest_(text) {}

  Header read() {
    Header header;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        if (accept("[")) throw UnusableNpy("is a structured array; save each of its fields as an array");
        header.descr = quoted();
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        if (!*header.fortran_order) expect("False");
      } else if (key == "shape") {
        header.shape = tuple();
      } else {
        refuse();
      }
      accept(",");
    }
    if (!header.descr || !header.fortran_order || !header.shape) refuse();
    return header;
  }

 private:
  [[noreturn]] static void refuse() { throw DamagedNpy("has a malformed header"); }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse();
  }

  std::string_view quoted() {
    const bool single = accept("'");
    if (!single) expect("\"");
    const std::size_t end = rest_.find(single ? '\'' : '"');
    if (end == std::string_view::npos) refuse();
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::vector<std::int64_t> tuple() {
    std::vector<std::int64_t> lengths;
    expect("(");
    while (!accept(")")) {
      std::int64_t length = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
      if (error != std::errc() || length < 0 || lengths.size() == kMaxRank) refuse();
      rest_.remove_prefix(end - rest_.data());
      lengths.push_back(length);
      accept("L");  // Python 2 wrote long integers so.
      if (!accept(",") && !rest_.starts_with(')')) refuse();
    }
    return lengths;
  }

  std::string_view rest_;
};

Type type_of(std::string_view descr) {
  const std::string_view code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  const auto* known = std::find(std::begin(kCodes), std::end(kCodes), code);
  if (known != std::end(kCodes)) return static_cast<Type>(known - std::begin(kCodes));
  if (code.starts_with('O')) {
    throw UnusableNpy("holds pickled Python objects, which are never loaded; save it with a numeric dtype");
  }
  const std::string_view kind = code.starts_with('u')                            ? " (unsigned integers)"
                                : code.starts_with('c')                          ? " (complex numbers)"
                                : code.starts_with('U') || code.starts_with('S') ? " (text)"
                                : code == "f2"                                   ? " (float16)"
                                                                                 : "";
  throw UnusableNpy(fmt::format("has the dtype {:?}{}; convert it to bool, int8 to int64, float32 or float64",
                                descr.substr(0, 20), kind));
}

/// Empty if the count overflows, even where a zero elsewhere in the shape would hide that.
std::optional<std::int64_t> bytes_of(Type type, const std::vector<std::int64_t>& shape) {
  std::int64_t bytes = size_of(type);
  for (const std::int64_t length : shape) {
    if (__builtin_mul_overflow(bytes, std::max<std::int64_t>(length, 1), &bytes)) return std::nullopt;
  }
  return std::count(shape.begin(), shape.end(), 0) > 0 ? 0 : bytes;
}

/// Reads up to the first element, and takes what it read from `left`.
std::string read_header_text(const ByteSource& read, std::uint64_t& left) {
  const auto next = [&](std::size_t count) {
    if (count > left) throw DamagedNpy("ends within its header");
    std::string text(count, '\0');
    read(std::as_writable_bytes(std::span(text)));
    left -= count;
    return text;
  };
  if (left < kMagic.size() || next(kMagic.size()) != kMagic) throw UnusableNpy("is not in NumPy's .npy format");
  const int major = static_cast<unsigned char>(next(2)[0]);
  if (major < 1 || major > 3) {
    throw UnusableNpy(fmt::format("is in version {} of the .npy format, and only 1 to 3 are known", major));
  }
  const std::string digits = next(major == 1 ? 2 : 4);
  std::size_t length = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) length = length << 8 | std::uint8_t(*digit);
  if (length > kMaxHeaderBytes) throw DamagedNpy(fmt::format("claims a header of {} bytes", length));
  return next(length);
}

void swap_byte_order(Array& array) {
  const std::int64_t size = size_of(array.type);
  for (auto element = array.bytes.begin(); element != array.bytes.end(); element += size) {
    std::reverse(element, element + size);
  }
}

}  // namespace

Array read_npy(const ByteSource& read, std::uint64_t size, std::int64_t max_bytes) {
  const std::string text = read_header_text(read, size);
  const Header header = HeaderReader(text).read();
  Array array{type_of(*header.descr), *header.shape, {}};

  const std::optional<std::int64_t> bytes = bytes_of(array.type, array.shape);
  if (!bytes || *bytes > max_bytes) {
    throw UnusableNpy(
        fmt::format("has the shape {}, which is past the limit of {} bytes", spell_shape(array.shape), max_bytes));
  }
  if (static_cast<std::uint64_t>(*bytes) != size) {
    throw DamagedNpy(fmt::format("claims the shape {} in {}, which takes {} bytes, but has {}",
                                 spell_shape(array.shape), name_of(array.type), *bytes, size));
  }
  array.bytes.reserve(size);
  while (array.bytes.size() < size) {
    const std::size_t done = array.bytes.size();
    array.bytes.resize(std::min<std::size_t>(size, done + kChunkBytes));
    read(std::span(array.bytes).subspan(done));
  }

  if (header.descr->starts_with(kLittleEndian ? '>' : '<')) swap_byte_order(array);
  if (*header.fortran_order) return in_c_order(std::move(array));
  if (array.type == Type::Bool) {
    for (std::byte& flag : array.bytes) flag = std::byte{flag != std::byte{0}};
  }
  return array;
}

std::string npy_header(const Array& array) {
  const char order = size_of(array.type) == 1 ? '|' : kLittleEndian ? '<' : '>';
  std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}", order,
                                 kCodes[static_cast<std::size_t>(array.type)], spell_shape(array.shape));
  const std::size_t preamble = kMagic.size() + 4;
  dict.append(kHeaderAlignment - 1 - (preamble + dict.size()) % kHeaderAlignment, ' ') += '\n';
  const char version_and_length[] = {1, 0, static_cast<char>(dict.size() & 0xFF), static_cast<char>(dict.size() >> 8)};
  return std::string(kMagic).append(version_and_length, sizeof version_and_length) + dict;
}

std::string spell_shape(const std::vector<std::int64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace plumbline::data
