#include "data/netcdf_conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace plumbline::data {
namespace {

/// Those of the netCDF library, CF, NCO and netCDF4-python.
constexpr const char* kKeptDigits[] = {"_QuantizeBitGroomNumberOfSignificantDigits",
                                       "_QuantizeGranularBitRoundNumberOfSignificantDigits",
                                       "QuantizeBitGroomNumberOfSignificantDigits",
                                       "QuantizeGranularBitRoundNumberOfSignificantDigits",
                                       "quantization_nsd",
                                       "number_of_significant_digits"};
constexpr const char* kKeptBits[] = {"_QuantizeBitRoundNumberOfSignificantBits",
                                     "QuantizeBitRoundNumberOfSignificantBits", "quantization_nsb",
                                     "number_of_significant_bits"};
constexpr unsigned kScaleOffsetFilter = 6;

Type signed_type(nc_type type) {
  switch (type) {
    case NC_BYTE:
    case NC_UBYTE: return Type::Int8;
    case NC_SHORT:
    case NC_USHORT: return Type::Int16;
    case NC_INT:
    case NC_UINT: return Type::Int32;
    case NC_INT64:
    case NC_UINT64: return Type::Int64;
    case NC_FLOAT: return Type::Float32;
    case NC_DOUBLE: return Type::Float64;
    default: throw Unusable("holds no numbers of a type that a stencil has");
  }
}

/// The double that has the same decimal digits.
double as_written(float value) {
  const std::string digits = fmt::format("{}", value);
  double wide = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return wide;
}

[[noreturn]] void refuse_rounded(std::string_view by) {
  throw Unusable(fmt::format("was rounded as it was saved, by {}, so it has lost digits: save it in full", by));
}

}  // namespace

Conventions::Conventions(const Dataset& file, int variable, nc_type type)
    : file_(file), variable_(variable), type_(type), stored_(signed_type(type)) {
  is_unsigned_ = has_no_sign();
}

nc_type Conventions::type_of(const char* attribute) const {
  nc_type type = NC_NAT;
  return PLUMBLINE_NETCDF(nc_inq_atttype)(file_.id(), variable_, attribute, &type) == NC_NOERR ? type : NC_NAT;
}

std::vector<Conventions::Wide> Conventions::numbers(const char* attribute) const {
  const nc_type type = type_of(attribute);
  if (type == NC_NAT || type == NC_CHAR || type >= NC_STRING) return {};
  std::size_t length = 0;
  file_.check(PLUMBLINE_NETCDF(nc_inq_attlen)(file_.id(), variable_, attribute, &length));
  const auto read = [&]<class T>(int (*get)(int, int, const char*, T*)) {
    std::vector<T> got(length);
    file_.check(get(file_.id(), variable_, attribute, got.data()));
    return std::vector<Wide>(got.begin(), got.end());
  };
  if (type == NC_FLOAT || type == NC_DOUBLE) return read(PLUMBLINE_NETCDF(nc_get_att_double));
  return type == NC_UINT64 ? read(PLUMBLINE_NETCDF(nc_get_att_ulonglong)) : read(PLUMBLINE_NETCDF(nc_get_att_longlong));
}

std::string Conventions::text(const char* attribute) const {
  const nc_type type = type_of(attribute);
  std::size_t length = 0;
  if (type != NC_NAT) file_.check(PLUMBLINE_NETCDF(nc_inq_attlen)(file_.id(), variable_, attribute, &length));
  std::string found(type == NC_CHAR ? length : 0, '\0');
  if (type == NC_CHAR) file_.check(PLUMBLINE_NETCDF(nc_get_att_text)(file_.id(), variable_, attribute, found.data()));
  if (char* held = nullptr; type == NC_STRING && length == 1) {
    file_.check(PLUMBLINE_NETCDF(nc_get_att_string)(file_.id(), variable_, attribute, &held));
    found = held ? held : "";
    PLUMBLINE_NETCDF(nc_free_string)(1, &held);
  }
  // C ends it with a NUL, and Fortran pads it.
  return found.substr(0, found.find_first_of(std::string_view(" \0", 2)));
}

bool Conventions::has_no_sign() const {
  if (is_float(stored_)) return false;
  if (const std::string said = lower_case(text("_Unsigned")); said == "true" || said == "false") return said == "true";
  // The older way to say so is a valid range that a signed byte cannot hold.
  for (const char* attribute : {"valid_range", "valid_max"}) {
    const std::vector<Wide> ends = numbers(attribute), least = numbers("valid_min");
    if (type_ != NC_BYTE || ends.empty() || (!least.empty() && least.front() < 0)) continue;
    if (ends.front() >= 0 && ends.back() > INT8_MAX) return true;
  }
  return type_ == NC_UBYTE || type_ == NC_USHORT || type_ == NC_UINT || type_ == NC_UINT64;
}

Conventions::Wide Conventions::value_of(Wide stored) const {
  if (is_float(stored_)) return stored;
  const Wide span = std::ldexp(Wide{1}, 8 * static_cast<int>(size_of(stored_)));
  return is_unsigned_ && stored < 0 ? stored + span : !is_unsigned_ && stored >= span / 2 ? stored - span : stored;
}

std::vector<Conventions::Wide> Conventions::values(const char* attribute) const {
  std::vector<Wide> found = numbers(attribute);
  const nc_type type = type_of(attribute);
  for (Wide& value : found) {
    if (type == type_) value = value_of(value);
    if (type_ == NC_FLOAT) value = static_cast<float>(value);
  }
  return found;
}

void Conventions::require_unpacked(Type declared) const {
  for (const auto& [attribute, neutral] : {std::pair("scale_factor", 1), std::pair("add_offset", 0)}) {
    const nc_type type = type_of(attribute);
    const bool was_made_whole = (type == NC_FLOAT || type == NC_DOUBLE) && !is_float(stored_) && is_float(declared);
    if (type == NC_NAT || (numbers(attribute) == std::vector{static_cast<Wide>(neutral)} && !was_made_whole)) continue;
    throw Unusable(fmt::format("is packed with `{}`, so it has lost digits: save it in full", attribute));
  }
}

void Conventions::require_unrounded() const {
  const auto require_at_least = [&](const char* attribute, Wide all) {
    const std::vector<Wide> kept = numbers(attribute);
    if (!kept.empty() && kept.front() < all) refuse_rounded(fmt::format("`{}` = {}", attribute, kept.front()));
  };
  require_at_least("least_significant_digit", is_float(stored_) ? INFINITY : 0);
  if (!is_float(stored_)) return;
  const bool is_single = stored_ == Type::Float32;
  for (const char* attribute : kKeptDigits) require_at_least(attribute, is_single ? 9 : 17);
  for (const char* attribute : kKeptBits) require_at_least(attribute, is_single ? 23 : 52);
  if (type_of("quantization") != NC_NAT && numbers("quantization_nsd").empty() && numbers("quantization_nsb").empty())
    refuse_rounded("`quantization`");
  unsigned filter = 0;
  PLUMBLINE_NETCDF(nc_inq_var_filter)(file_.id(), variable_, &filter, nullptr, nullptr);
  if (filter == kScaleOffsetFilter) refuse_rounded("HDF5's scale-offset filter");
}

/// Bytes have none, nor have integers that were written without filling: any of their values may be meant.
std::optional<Conventions::Wide> Conventions::default_fill() const {
  int is_unfilled = 0;
  file_.check(PLUMBLINE_NETCDF(nc_inq_var_fill)(file_.id(), variable_, &is_unfilled, nullptr));
  if (is_unfilled != 0 && !is_float(stored_)) return std::nullopt;
  switch (type_) {
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_UINT: return NC_FILL_UINT;
    case NC_INT64: return NC_FILL_INT64;
    case NC_UINT64: return NC_FILL_UINT64;
    case NC_FLOAT: return NC_FILL_FLOAT;
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return std::nullopt;
  }
}

std::vector<Conventions::Missing> Conventions::missing() const {
  std::vector<Missing> all;
  const auto cause = [](const char* attribute) { return fmt::format("its `{}`", attribute); };
  if (const std::optional<Wide> fill = type_of("_FillValue") == NC_NAT ? default_fill() : std::nullopt)
    all.push_back({value_of(*fill), value_of(*fill), "the default fill value"});
  for (const char* attribute : {"_FillValue", "missing_value"}) {
    for (const Wide value : values(attribute)) {
      all.push_back({value, value, cause(attribute)});
      if (type_ != NC_DOUBLE || type_of(attribute) != NC_FLOAT) continue;
      const Wide meant = as_written(static_cast<float>(value));
      all.push_back({meant, meant, cause(attribute)});
    }
  }
  for (const auto& [attribute, lower, upper] :
       {std::tuple("valid_range", true, true), std::tuple("valid_min", true, false),
        std::tuple("valid_max", false, true)}) {
    const std::vector<Wide> ends = values(attribute);
    if (std::ssize(ends) != lower + upper || !(ends.front() <= ends.back())) continue;
    if (lower) all.push_back({-INFINITY, std::nextafter(ends.front(), -INFINITY), cause(attribute)});
    if (upper) all.push_back({std::nextafter(ends.back(), INFINITY), INFINITY, cause(attribute)});
  }
  return all;
}

std::optional<Mask> Conventions::mask_of(const Array& stored) const {
  const std::vector<Missing> kinds = missing();
  std::optional<Mask> mask;
  with_native_type(stored_, [&]<class T>(T) {
    const std::span<const T> elements = stored.as<T>();
    for (std::size_t n = 0; n < elements.size(); ++n) {
      const Wide value = is_unsigned_ ? value_of(elements[n]) : elements[n];
      const auto kind = std::ranges::find_if(kinds, [&](const Missing& each) {
        return std::isnan(value) ? std::isnan(each.lo) : each.lo <= value && value <= each.hi;
      });
      if (kind == kinds.end()) continue;
      if (!mask) mask = Mask{Array::zeros(Type::Bool, stored.shape), 0, kind->cause};
      mask->flags.as<bool>()[n] = true;
      ++mask->count;
    }
  });
  return mask;
}

Array Conventions::values_of(Array stored, const Array* mask) const {
  if (!is_unsigned_) return stored;
  Array wide = Array::zeros(Type::Int64, stored.shape);
  with_native_type(stored_, [&]<class T>(T) {
    for (std::int64_t n = 0; n < stored.size(); ++n) {
      const Wide value = value_of(stored.as<T>()[n]);
      if (value > INT64_MAX && !(mask && mask->as<bool>()[n]))
        throw Unusable(fmt::format("holds {:.0f}, which is too large for any integer of a stencil", value));
      wide.as<std::int64_t>()[n] = static_cast<std::int64_t>(std::min<Wide>(value, INT64_MAX));
    }
  });
  return wide;
}

}  // namespace plumbline::data
