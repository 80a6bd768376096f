// Programs on which an optimiser is apt to go wrong, against the oracle.
#include <gtest/gtest.h>

#include "tests/codegen/stencil_text.h"
#include "verify/inputs.h"
#include "verify/registry.h"
#include "verify/verify.h"

namespace plumbline::cpu {
namespace {

struct Hazard {
  std::string name, body;
};

const std::vector<Hazard> kHazards{
    {"RimOfARecurrence", R"(
    with computation(FORWARD):
        with interval(0, 3):
            t = a
        with interval(3, None):
            t = t[0, 0, -3] - t[0, 0, -1] * 0.25 + a[0, 1, 0]
    with computation(PARALLEL), interval(...):
        out = t[2, 0, 0] + t[-1, -1, 0]
)"},
    {"RegionsAtEveryEdgeAndFarInside", R"(
    with computation(PARALLEL), interval(...):
        t = a
        with horizontal(region[I[0] - 1, :], region[I[-1] - 1 :, J[0] + 1 :], region[:, J[-1]]):
            t = b + t
        with horizontal(region[I[0] + 2 : I[-1] - 2, : J[-1]], region[I[0] + 11 :, :]):
            t *= 3.0
        out = t[-1, 0, 0] - t[0, 1, 0]
)"},
    {"HoistedValuesAreReadAtOffsets", R"(
    with computation(FORWARD), interval(1, None):
        metric = flat[1, 0] + 3.0
        inverse = 1.0 / metric
        if a > 1.0:
            out = sqrt(inverse[0, -1, 0] + metric[-1, 0, 0]) * b
)"},
    {"ColumnSearchUnderABranch", R"(
    with computation(PARALLEL), interval(3, None):
        down = 0
        if b > 0.75:
            while down > -3 and a[0, 0, down] < b:
                down -= 1
        out = a[0, 0, down] + down
)"},
    {"ColumnSearchFromDifferentLevels", R"(
    with computation(PARALLEL), interval(3, None):
        down = -1 if b > 1.0 else 0
        while down > -3 and a[0, 0, down] < b:
            down -= 1
        out = a[0, 0, down] + down
)"},
    {"OverwriteAfterANeighbourRead", R"(
    with computation(PARALLEL), interval(...):
        t = a
        u = t[1, 0, 0] + t[0, -1, 0]
        t = b
        out = u + t[-1, 0, 0]
)"},
    {"FlatFieldHoldsItsLastLevel", R"(
    with computation(BACKWARD), interval(1, None):
        flat = flat * 0.5 + a
    with computation(PARALLEL), interval(...):
        out = flat + a
)"},
    {"GuardedIndexInALoopInARegion", R"(
    with computation(PARALLEL), interval(...):
        m = int(a * 8.0) - 6
        with horizontal(region[: I[-1], :]):
            while m < 6:
                if m >= 0 and m < 4:
                    out += modes[0, 0, 0][m] * b[1, 0, 0]
                m += 1
)"},
    {"RowsOfATemporaryThatIsWrittenAgain", R"(
    with computation(PARALLEL), interval(...):
        t = a / b
        u = t[0, -2, 0] / t[0, 1, 0]
        t = b / a
        out = u[0, 2, 0] + u[0, -1, 0] + t[0, 3, 0]
)"},
    {"APointThatCountsItsVisits", R"(
    with computation(PARALLEL), interval(...):
        out += a
)"},
    {"AnOutputReadBackAndWrittenInBranches", R"(
    with computation(BACKWARD):
        with interval(-2, None):
            out = a
        with interval(0, -2):
            if a > 1.0:
                out = out[0, 0, 2] * 0.5
            else:
                out = out[0, 0, 1] - b
)"},
    {"ALoopWhoseResultIsStreamed", R"(
    with computation(PARALLEL), interval(...):
        t = a * 40.0
        while t > 1.0:
            t *= 0.5
        out = t
)"},
    // GCC 12 gets each of these three wrong unless it is kept from them.
    {"TruncationLosesTheSignOfZero", R"(
    with computation(PARALLEL), interval(...):
        out = int(a - 1.25)
)"},
    {"ANarrowedProductIsNotFused", R"(
    with computation(PARALLEL), interval(...):
        out = float32(0.75 * float32(a)) - float32(0.75)
)"},
    {"NarrowingThenWideningRounds", R"(
    with computation(PARALLEL), interval(...):
        modes[0, 0, 0][0] = float32(modes[0, 0, 0][2])
        modes[0, 0, 0][1] = float32(modes[0, 0, 0][3])
        out = float32(a)
)"},
    {"OutputsThatAreAlignedDifferently", R"(
    with computation(FORWARD), interval(...):
        out = a
        flat = b
)"},
    {"ReductionReadsItsOwnTarget", R"(
    with computation(PARALLEL), interval(1, -1):
        flat = reduce_max(a - flat, over=K)
        total = reduce_sum(flat * total + b, over=IJK)
        out = total + flat
)"},
};

class Hazards : public testing::TestWithParam<Hazard> {};

TEST_P(Hazards, AgreeWithTheOracle) {
  const ir::Program program = test::stencil(GetParam().body);
  const std::vector<ir::Call> calls{verify::default_call(program, {.domain = ir::Index3{19, 5, 9}}),
                                    verify::default_call(program, {.domain = ir::Index3{64, 9, 5}}),
                                    verify::default_call(program, {.domain = ir::Index3{75, 2, 5}}),
                                    verify::default_call(program, {.domain = ir::Index3{2, 1, 4}})};
  verify::Verifier verifier(program, calls);
  for (const char* target :
       {"cpu", "cpu,stream=always", "cpu,stream=always,layout=fortran", "cpu,stream=always,layout=fortran,tile=16x4",
        "cpu,tile=3x2,threads=always", "cpu,scan=outer,layout=kfirst"}) {
    for (const verify::Result& result : verifier.verify(verify::parse_target(target))) {
      EXPECT_EQ(status_of(result.verdict), verify::Status::Agreed) << target << ": " << result.message;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Hazards, testing::ValuesIn(kHazards), [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace plumbline::cpu
