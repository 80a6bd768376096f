// The one file that talks to RapidCheck.
#include "fuzz/generator/gen.h"

#include <rapidcheck/gen/Arbitrary.h>
#include <rapidcheck/gen/Exec.h>
#include <rapidcheck/gen/Numeric.h>

#include "fuzz/fortran/choices.h"
#include "fuzz/generator/calls.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/draw.h"
#include "fuzz/next/choices.h"

namespace plumbline::fuzz {
namespace {

/// `stream` keeps the choices made for different purposes apart.
template <class T>
T sample(const rc::Gen<T>& gen, std::uint64_t seed, std::uint64_t index, std::uint64_t stream) {
  return gen(rc::Random({seed, index, stream, 0}), rc::kNominalSize).value();
}

template <class T>
T at_full_size(rc::Gen<T> gen) {
  return *rc::gen::resize(rc::kNominalSize, std::move(gen));
}

}  // namespace

int generator::between(int lo, int hi) { return lo == hi ? lo : at_full_size(rc::gen::inRange(lo, hi + 1)); }

std::uint64_t generator::any_bits() { return at_full_size(rc::gen::noShrink(rc::gen::arbitrary<std::uint64_t>())); }

rc::Gen<Generated> programs(const GeneratorSettings& settings) {
  return rc::gen::exec([settings] {
    if (settings.language == ir::Language::Next) return next::any_program(settings);
    return settings.language == ir::Language::Fortran ? fortran::any_routine(settings)
                                                      : generator::any_program(settings);
  });
}

Generated generate(std::uint64_t seed, std::uint64_t index, const GeneratorSettings& settings) {
  return sample(programs(settings), seed, index, 0);
}

std::vector<SharedCall> share_calls(std::uint64_t seed, std::uint64_t index, int calls, const FeatureFilter& features) {
  return sample(rc::gen::exec([&] { return generator::any_shared_calls(calls, features); }), seed, index, 2);
}

backend::Settings choose_options(std::uint64_t seed, std::uint64_t index, const std::vector<backend::Switch>& switches,
                                 const backend::Settings& given) {
  return sample(rc::gen::exec([&] { return generator::any_options(switches, given); }), seed, index, 1);
}

}  // namespace plumbline::fuzz
