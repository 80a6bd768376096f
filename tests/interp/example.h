// A stencil from a few lines of text, with a call that a test can change.
#pragma once

#include <functional>
#include <random>

#include "interp/scalar.h"
#include "ir/parse.h"

namespace plumbline::interp::testing {

struct Example {
  static constexpr std::int64_t kHalo = 2;  ///< In I and J.

  ir::Program program;
  ir::Call call;

  /// `text` follows a header that names `F`, `F32`, `Int`, `Int32`, `Flat`, `Vector` and `Number`. Its own first line
  /// is line 10. Floats start uniform in 0.5 to 1.5, and integers as 0.
  explicit Example(const std::string& text, ir::Index3 domain = {3, 2, 4})
      : program(ir::parse_text("import numpy as np\n"
                               "from gt4py.cartesian.gtscript import Field, IJ, IJK, IK, JK, I, J, K, function\n"
                               "from plumbline.lang import *\n"
                               "F = Field[np.float64]\n"
                               "F32 = Field[np.float32]\n"
                               "Int, Int32 = Field[np.int64], Field[np.int32]\n"
                               "Flat = Field[IJ, np.float64]\n"
                               "Vector = Field[IJK, (np.float64, (3,))]\n"
                               "Number = Scalar[np.float64]" +
                               text)
                    .program),
        call{domain} {
    std::mt19937_64 random(7);
    for (const ir::Field& field : program.fields) {
      if (!ir::is_parameter(field.role)) break;
      std::vector<std::int64_t> shape;
      if (field.axes.i) shape.push_back(domain.i + 2 * kHalo);
      if (field.axes.j) shape.push_back(domain.j + 2 * kHalo);
      if (field.axes.k) shape.push_back(domain.k);
      shape.insert(shape.end(), field.data_dims.begin(), field.data_dims.end());
      call.arguments.push_back({ir::Array::zeros(field.type, shape), {kHalo, kHalo, 0}});
      if (ir::is_float(field.type)) fill(field.name, [&] { return 0.5 + std::ldexp(random() >> 11, -53); });
    }
    ir::check_call(program, call);
  }

  [[nodiscard]] ir::FieldId id_of(const std::string& name) const {
    const auto is_it = [&](const ir::Field& field) { return field.name == name; };
    return std::find_if(program.fields.begin(), program.fields.end(), is_it) - program.fields.begin();
  }

  [[nodiscard]] std::int64_t index_of(const std::string& name, ir::Index3 point) const {
    return shape_of(program.fields.at(id_of(name)), call.arguments.at(id_of(name))).index_of(point);
  }

  ir::Array& input(const std::string& name) { return call.arguments.at(id_of(name)).array; }

  static void set(ir::Array& array, std::int64_t index, double value) {
    set_element(array, index,
                ir::is_float(array.type) ? Scalar{.real = value} : Scalar{.integer = static_cast<std::int64_t>(value)});
  }
  static double get(const ir::Array& array, std::int64_t index) {
    const Scalar value = element_of(array, index);
    return ir::is_float(array.type) ? value.real : static_cast<double>(value.integer);
  }

  void set(const std::string& name, ir::Index3 point, double value) { set(input(name), index_of(name, point), value); }
  void fill(const std::string& name, const std::function<double()>& next) {
    ir::Array& array = input(name);
    for (std::int64_t index = 0; index < array.size(); ++index) set(array, index, next());
  }
  void fill(const std::string& name, double value) {
    fill(name, [=] { return value; });
  }

  [[nodiscard]] double at(const ir::Arrays& arrays, const std::string& name, ir::Index3 point = {}) const {
    return get(arrays.at(name), index_of(name, point));
  }
};

}  // namespace plumbline::interp::testing
