// A stencil from a few lines of text, with a call that a test can change.
#pragma once

#include <functional>
#include <random>

#include "front/parse.h"
#include "interp/scalar.h"

namespace plumbline::interp::testing {

struct Example {
  static constexpr std::int64_t kHalo = 2;  ///< In I and J.

  ir::Program program;
  ir::Call call;

  /// `text` follows a header that names `F`, `F32`, `Int`, `Int32`, `Flat`, `Vector` and `Number`. Its own first line
  /// is line 10. Floats start uniform in 0.5 to 1.5, and integers as 0.
  explicit Example(const std::string& text, ir::Index3 domain = {3, 2, 4})
      : program(front::parse_text("import numpy as np\n"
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
      call.arguments.push_back({Array::zeros(field.type, shape), {kHalo, kHalo, 0}});
      if (is_float(field.type)) fill(field.name, [&] { return 0.5 + std::ldexp(random() >> 11, -53); });
    }
    ir::check_call(program, call);
  }

  [[nodiscard]] ir::FieldId id_of(const std::string& name) const {
    const auto is_it = [&](const ir::Field& field) { return field.name == name; };
    return std::find_if(program.fields.begin(), program.fields.end(), is_it) - program.fields.begin();
  }

  [[nodiscard]] std::int64_t index_of(const std::string& name, ir::Index3 point) const {
    const ir::Grid grid = ir::grid_of(program, call, id_of(name));
    ir::Position position = ir::on_axes(program.fields.at(id_of(name)).axes, point);
    position.resize(grid.axes.size());
    return grid.index_of(position).value();
  }

  /// The white or the black columns of a chessboard, no two of which make one box.
  [[nodiscard]] Columns chessboard(int colour) const {
    Columns columns;
    for (std::int64_t n = 0; n < call.domain.i * call.domain.j; ++n)
      columns.push_back((n / call.domain.j + n % call.domain.j) % 2 == colour);
    return columns;
  }

  Array& input(const std::string& name) { return call.arguments.at(id_of(name)).array; }

  static void set(Array& array, std::int64_t index, double value) {
    set_element(array, index,
                is_float(array.type) ? Scalar{.real = value} : Scalar{.integer = static_cast<std::int64_t>(value)});
  }
  static double get(const Array& array, std::int64_t index) {
    const Scalar value = element_of(array, index);
    return is_float(array.type) ? value.real : static_cast<double>(value.integer);
  }

  void set(const std::string& name, ir::Index3 point, double value) { set(input(name), index_of(name, point), value); }
  void fill(const std::string& name, const std::function<double()>& next) {
    Array& array = input(name);
    for (std::int64_t index = 0; index < array.size(); ++index) set(array, index, next());
  }
  void fill(const std::string& name, double value) {
    fill(name, [=] { return value; });
  }

  [[nodiscard]] double at(const Arrays& arrays, const std::string& name, ir::Index3 point = {}) const {
    return get(arrays.at(name), index_of(name, point));
  }
};

}  // namespace plumbline::interp::testing
