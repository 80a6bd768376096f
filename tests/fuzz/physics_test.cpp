// Programs with the features of physics keep the promises of all the others.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "fuzz/campaign/pack.h"
#include "fuzz/generate.h"
#include "ir/walk.h"
#include "support/files.h"
#include "tests/gpu/environment.h"
#include "verify/registry.h"
#include "verify/verify.h"

namespace plumbline::fuzz {
namespace {

using enum Feature;

/// A reduction of no levels is infinite, and so are some special values.
constexpr FeatureSet kNotFinite{Reduction, SpecialValues};

bool is_finite(const Arrays& arrays) {
  return std::ranges::all_of(arrays, [](const auto& named) {
    return with_native_type(named.second.type, [&]<class T>(T) {
      return std::ranges::all_of(named.second.template as<T>(), [](T x) { return std::isfinite(double(x)); });
    });
  });
}

TEST(Physics, EachFeatureIsInSomeProgramsAndHalfHaveNone) {
  constexpr int kPrograms = 500;
  std::map<Feature, int> counts;
  int plain = 0;
  for (int index = 0; index < kPrograms; ++index) {
    const FeatureSet physics = generate(12, index, {.calls = 1}).features & kPhysics;
    for (const Feature feature : physics.list()) ++counts[feature];
    plain += physics.empty() ? 1 : 0;
  }
  for (const Feature feature : kPhysics.list()) {
    EXPECT_GE(counts[feature], kPrograms * 8 / 100) << name_of(feature);
    EXPECT_LE(counts[feature], kPrograms * 22 / 100) << name_of(feature);
  }
  EXPECT_GE(plain, kPrograms * 45 / 100);
}

TEST(Physics, ResultsAreFinite) {
  for (const FeatureSet wanted : {kPhysics, kPhysics | FeatureSet{Float32, Divide, Library}}) {
    for (int index = 0; index < 50; ++index) {
      const Generated generated = generate(13, index, {{wanted, kNotFinite}});
      for (const ir::Call& call : generated.calls) {
        ASSERT_TRUE(is_finite(interp::run_ieee(generated.program, call))) << generated.source;
      }
    }
  }
}

TEST(Physics, ResultsAreFiniteUnderFastMath) {
  const plumbline::testing::TemporaryFolder folder;
  const std::filesystem::path wrapper = folder.path / "fast-c++";
  write_file(wrapper, "#!/bin/sh\nexec c++ \"$@\" -ffast-math\n");
  std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
  const plumbline::testing::ScopedVariable compiler("PLUMBLINE_CXX", wrapper);
  const backend::Target target = backend::make_target(verify::find_backend("cpu"), {});
  for (int index = 0; index < 6; ++index) {
    const Generated generated = generate(14, index, {{kPhysics | FeatureSet{Float32, Divide, Library}, kNotFinite}});
    for (const backend::Execution& run : backend::execute(target, generated.program, generated.calls, Seconds(120))) {
      ASSERT_FALSE(run.failure) << run.failure->message;
      EXPECT_TRUE(is_finite(run.arrays)) << generated.source;
    }
  }
}

TEST(Physics, DoesWithoutWhatABackendLacks) {
  for (const FeatureSet lacked :
       {FeatureSet{MinMax}, FeatureSet{If}, FeatureSet{Select}, FeatureSet{If, Select}, FeatureSet{Integer, If, Select},
        FeatureSet{Divide, Library}, FeatureSet{Forward, Backward}, FeatureSet{IjOffset, KOffset},
        FeatureSet{Scan, Intervals}, FeatureSet{Scan, InPlace}}) {
    const FeatureSet possible = kPhysics - with_dependants(lacked);
    EXPECT_GE(possible.list().size(), 5U) << spell(lacked, " ");
    for (int index = 0; index < 4; ++index) {
      const Generated generated = generate(15, index, {{possible, lacked}, 12, 1});
      EXPECT_EQ(generated.features & (kPhysics | lacked), possible) << generated.source;
    }
  }
}

/// Follows the temporaries that the generator calls doubtful, through values and through conditions.
class Doubts {
 public:
  explicit Doubts(const ir::Program& program) {
    for (ir::FieldId id = 0; id < program.fields.size(); ++id) {
      if (program.fields[id].name.starts_with("doubt")) fields_.insert(id);
    }
    named_ = fields_.size();
    for (std::size_t before = 0; before != fields_.size();) {
      before = fields_.size();
      ir::for_each_stmt(program, [&](const ir::Stmt& stmt) { spread(stmt); });
    }
  }

  [[nodiscard]] bool have_spread() const { return fields_.size() > named_; }

  [[nodiscard]] bool reach(const ir::ExprRef& root) const {
    bool reached = false;
    if (!root) return false;
    ir::for_each_expr(root, [&](const ir::Expr& expr) {
      if (const auto* read = std::get_if<ir::Read>(&expr.node)) reached |= fields_.contains(read->access.field);
    });
    return reached;
  }

  [[nodiscard]] bool reach_operand_of(const ir::Stmt& stmt) const {
    bool reached = false;
    ir::for_each_operand(stmt, [&](const ir::ExprRef& root) { reached |= reach(root); });
    return reached;
  }

 private:
  void spread(const ir::Stmt& stmt) {
    if (!reach_operand_of(stmt)) return;
    for (const ir::Use& use : ir::uses_of(stmt)) {
      if (use.writes) fields_.insert(use.access.field);
    }
  }

  std::set<ir::FieldId> fields_;
  std::size_t named_ = 0;
};

bool steers_by_doubt(const ir::Stmt& stmt, const Doubts& doubts) {
  const bool loops = std::holds_alternative<ir::While>(stmt.node) || std::holds_alternative<ir::For>(stmt.node);
  if (loops && doubts.reach_operand_of(stmt)) return true;
  return std::ranges::any_of(ir::uses_of(stmt), [&](const ir::Use& use) {
    return doubts.reach(use.access.level) ||
           std::ranges::any_of(use.access.indices, [&](const ir::ExprRef& index) { return doubts.reach(index); });
  });
}

TEST(Physics, ADoubtfulValueFeedsNoIndexAndNoLoop) {
  constexpr int kPrograms = 150;
  const FeatureSet wanted{Limiter, Clipping, Sorting, Cast, VariableK, While};
  int spread = 0;
  for (int index = 0; index < kPrograms; ++index) {
    const Generated generated = generate(16, index, {{wanted, {CollidingNames}}, 30, 1});
    const Doubts doubts(generated.program);
    spread += doubts.have_spread() ? 1 : 0;
    ir::for_each_stmt(generated.program,
                      [&](const ir::Stmt& stmt) { EXPECT_FALSE(steers_by_doubt(stmt, doubts)) << generated.source; });
  }
  EXPECT_GE(spread, kPrograms / 2);
}

TEST(Physics, APackIsTallOnlyIfLongRecurrencesAreAllowed) {
  const auto tall_packs = [](const FeatureFilter& features) {
    int count = 0;
    for (int first = 0; first < 50; ++first) count += share_calls(17, first, 3, features)[1].domain.k >= 60 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(tall_packs({.included = {LongRecurrence}}), 50);
  EXPECT_EQ(tall_packs({.excluded = {Forward, Backward, Scan}}), 0);
  EXPECT_GT(tall_packs({}), 10);
  EXPECT_LT(tall_packs({}), 30);
}

TEST(Physics, ALongRecurrenceFitsOneBlockOfATallPack) {
  const FeatureFilter features{{LongRecurrence}, {Literal32}};
  const GeneratorSettings settings{.features = features, .one_block = true, .shared = share_calls(18, 0, 3, features)};
  const Generated first = generate(18, 0, settings), second = generate(18, 1, settings);
  EXPECT_EQ(first.program.computations.size(), 1U);
  const Pack pack = make_pack({{first.program, &first.calls}, {second.program, &second.calls}}, true).value();
  EXPECT_TRUE(share_of(pack, 1, second.program, interp::run_ieee(pack.program, pack.calls[1])) ==
              interp::run_ieee(second.program, second.calls[1]));
}

}  // namespace
}  // namespace plumbline::fuzz
