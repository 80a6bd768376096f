#include "fuzz/fortran/generator/value.h"

namespace plumbline::fuzz::fortran {
namespace {

std::string operand_text(const Value& value, bool needs_brackets) {
  return needs_brackets ? bracketed(value).text : value.text;
}

}  // namespace

Value bracketed(const Value& value) { return {"(" + value.text + ")", value.most}; }

Value negated(const Value& value) {
  return {"-" + operand_text(value, value.tightness <= Tightness::Sum), value.most, Tightness::Sum};
}

Value logical_not(const Value& value) {
  return {".not. " + operand_text(value, value.tightness <= Tightness::Not), 1, Tightness::Not};
}

Value joined(const Value& left, const std::string& op, const Value& right, Tightness tightness, double most) {
  const bool from_right = tightness == Tightness::Power;
  return {operand_text(left, left.tightness < tightness || (left.tightness == tightness && from_right)) + op +
              operand_text(right, right.tightness < tightness || (right.tightness == tightness && !from_right)),
          most, tightness};
}

}  // namespace plumbline::fuzz::fortran
