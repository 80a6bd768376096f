// What a variable's attributes say about its numbers, by the NetCDF User's Guide and the CF conventions.
#pragma once

#include "data/axes.h"
#include "data/netcdf_library.h"

namespace plumbline::data {

/// The methods throw `Unusable`.
class Conventions {
 public:
  Conventions(const Dataset& file, int variable, nc_type type);

  /// That of the same width, with a sign.
  [[nodiscard]] Type stored_type() const { return stored_; }
  [[nodiscard]] Type value_type() const { return is_unsigned_ ? Type::Int64 : stored_; }

  void require_unpacked(Type declared) const;
  void require_unrounded() const;

  /// Nothing if no element is missing.
  [[nodiscard]] std::optional<Mask> mask_of(const Array& stored) const;
  /// As `value_type`. `mask` may be null.
  [[nodiscard]] Array values_of(Array stored, const Array* mask) const;

 private:
  /// It holds every value of every type.
  using Wide = long double;

  /// The values from `lo` to `hi` are missing; NaN is, if they are NaN.
  struct Missing {
    Wide lo, hi;
    std::string cause;
  };

  /// `NC_NAT` if there is no such attribute.
  [[nodiscard]] nc_type type_of(const char* attribute) const;
  [[nodiscard]] std::vector<Wide> numbers(const char* attribute) const;
  [[nodiscard]] std::string text(const char* attribute) const;
  /// Those of an attribute that stands for values of the variable.
  [[nodiscard]] std::vector<Wide> values(const char* attribute) const;
  [[nodiscard]] Wide value_of(Wide stored) const;
  [[nodiscard]] bool has_no_sign() const;
  [[nodiscard]] std::optional<Wide> default_fill() const;
  [[nodiscard]] std::vector<Missing> missing() const;

  const Dataset& file_;
  int variable_;
  nc_type type_;
  Type stored_;
  bool is_unsigned_ = false;
};

}  // namespace plumbline::data
