#include "interp/arithmetics/witness/manner.h"

#include "interp/witness.h"

namespace plumbline::interp {
namespace {

constexpr int kAll = 256, kMost = 224, kHalf = 128, kFew = 32;
/// An allowance is for the worst error, and the usual one is far less.
constexpr int kWorstOverUsual = 4;

/// Real errors can be correlated, so some witnesses round mostly one way. Real compilers round to nearest and fuse
/// all that they can, so some do that, and take the same branches at ties.
constexpr Manner kManners[] = {
    {.outwards = kHalf, .inwards = kHalf, .fuses_left = kHalf, .fuses_right = kHalf},
    {.fuses_left = kAll, .fuses_right = kAll},
    {.outwards = kHalf, .inwards = kHalf, .fuses_left = kHalf, .fuses_right = kHalf, .varies_by_place = true},
    {.outwards = kMost, .inwards = kFew, .fuses_left = kFew, .fuses_right = kMost},
    {.fuses_left = kHalf, .fuses_right = kHalf, .varies_by_place = true},
    {.outwards = kFew, .inwards = kMost, .fuses_left = kMost, .fuses_right = kFew},
    {.fuses_left = kFew, .fuses_right = kAll},
    {.outwards = kFew, .inwards = kFew, .fuses_left = kHalf, .fuses_right = kHalf, .varies_by_place = true},
};

template <class Value, std::size_t kCount>
Value in_turn(const Value (&values)[kCount], int turn) {
  return values[turn % kCount];
}

}  // namespace

Manner manner_of(int witness, const ErrorModel& model) {
  if (witness == kAsWritten) return {};
  const int turn = witness - 1;
  Manner manner = contracts(model.policy) ? in_turn(kManners, turn) : Manner{.varies_by_place = turn % 2 == 1};
  const bool is_usual = witness <= kUsualWitnesses;
  manner.library_restraint = witness <= kWitnessesAtTies ? kWorstOverUsual : 1;
  // The periods have no common factor with that of the manners, so that each liberty meets each other.
  manner.rearranges = model.policy == Policy::Port && turn % (is_usual ? 3 : 7) != 1;
  manner.step = is_usual ? (model.port_ulps + kWorstOverUsual - 1) / kWorstOverUsual : model.port_ulps;
  if (contracts(model.policy) && turn % 9 == 8) {
    manner.outwards = manner.inwards = 0, manner.keeps_sums_wide = true, manner.rearranges = false;
  }
  // Ties part mostly where equal computations do not stay equal.
  manner.varies_by_place |= !is_usual && turn % 5 != 0;
  manner.lanes = in_turn<std::int64_t>({8, 2, 64, 4, 16}, turn);
  manner.run = in_turn<std::int64_t>({1, 1, 5, 1, 32, 1, 256}, turn);
  manner.choices = model.choices;
  if (model.choices.remainder == Remainder::Either) {
    manner.choices.remainder = in_turn({Remainder::Divisor, Remainder::Dividend, Remainder::Divisor}, turn);
  }
  using enum NanOperand;
  manner.choices.nan = in_turn({Either, Dropped, First, Second, Either}, turn);
  manner.seed = mixed(witness, 0x243f6a8885a308d3);
  return manner;
}

}  // namespace plumbline::interp
