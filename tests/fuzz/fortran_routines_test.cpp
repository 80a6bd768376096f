// Generated Fortran, and shrinking it, with the reader and the oracle.
#include <gtest/gtest.h>

#include <algorithm>

#include "front/parse.h"
#include "fuzz/forms.h"
#include "fuzz/fortran/promises.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/generate.h"
#include "fuzz/shrink.h"
#include "fuzz/shrink/needs.h"
#include "interp/oracle.h"

namespace plumbline::fuzz::fortran {
namespace {

class FortranRoutines : public testing::Test {
  void SetUp() override {
    try {
      (void)front::find_stencils(std::make_shared<const Source>(Source{"empty.f90", "module m\nend module\n"}));
    } catch (const InputError& error) {
      if (error.diagnostic().rule != "no-fparser") throw;
      GTEST_SKIP() << "this needs fparser, which `./dev setup` installs";
    }
  }
};

GeneratorSettings settings_with(const std::string& features) {
  return {.statements = kFortranStatements, .language = ir::Language::Fortran, .hazards = parse_hazards(features)};
}

Specimen specimen_with(const std::string& features) {
  const Generated generated = generate(1, 0, settings_with(features));
  return {generated.source, generated.program, generated.calls.at(0)};
}

TEST_F(FortranRoutines, EachFeatureComesOnRequestInARoutineThatHasAMeaning) {
  std::uint64_t index = 0;
  for (const HazardEntry& entry : all_hazards()) {
    EXPECT_EQ(static_cast<std::uint64_t>(entry.hazard), index);
    const Generated generated = generate(0, index++, settings_with(std::string(entry.name)));
    EXPECT_TRUE(generated.hazards.contains(entry.hazard)) << entry.name;
    EXPECT_NO_THROW((void)interp::run_ieee(generated.program, generated.calls.at(0))) << generated.source;
    EXPECT_TRUE(unproven_promises(Outline(generated.source)).empty()) << generated.source;
  }
}

TEST_F(FortranRoutines, DependOnTheSeedAndTheIndexAlone) {
  const GeneratorSettings settings = settings_with("where,no-call");
  const Generated first = generate(7, 3, settings);
  EXPECT_NE(generate(7, 4, settings).source, first.source);
  EXPECT_EQ(generate(7, 3, settings).source, first.source);
  EXPECT_NE(first.source.find("where ("), std::string::npos);
  EXPECT_EQ(first.source.find("call "), std::string::npos);
}

TEST_F(FortranRoutines, AListThatContradictsItselfIsRefused) {
  EXPECT_THROW((void)parse_hazards("keyword,no-call"), InputError);
  EXPECT_THROW((void)parse_hazards("scan"), InputError);
}

TEST_F(FortranRoutines, ShrinkToWhatTheFailureNeeds) {
  const fuzz::Test test = [](const Specimen& candidate) {
    (void)interp::run_ieee(candidate.program, candidate.call);
    return forms_of(candidate.program).contains("sum") ? std::optional(Evidence{}) : std::nullopt;
  };
  const Arrays inputs{{"n", Array{Type::Int32, {}, {std::byte{4}, {}, {}, {}}}},
                      {"a", Array::zeros(Type::Float64, {5})},
                      {"m::total", Array::zeros(Type::Float64, {})}};
  const Specimen failing = read_specimen(R"(module m
  real(8) :: total
contains
  subroutine halve(x)
    real(8), intent(inout) :: x
    x = x/2
  end subroutine
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(0:n)
    integer :: i
    do i = 1, n, 2
      call halve(a(i))
      if (a(i) < 1) total = abs(total - sum(a(n:1:-2)*2, mask=a(1:2) > 0))
    end do
  end subroutine
end module
)",
                                         {.stencil = "kernel"}, inputs);
  const Specimen shrunk = shrink(failing, {}, test).specimen;
  EXPECT_EQ(forms_of(shrunk.program), Forms{"sum"}) << shrunk.source;
  EXPECT_EQ(count_statements(shrunk.program), 1) << shrunk.source;
  EXPECT_EQ(shrunk.source.find("halve"), std::string::npos) << shrunk.source;
}

TEST_F(FortranRoutines, AFormIsRewrittenAwayAndTheRestStays) {
  const Specimen specimen = specimen_with("dot-product,select-case");
  const Forms forms = forms_of(fuzz::rewrite_away(specimen, "dot_product").value().program);
  EXPECT_FALSE(forms.contains("dot_product"));
  EXPECT_TRUE(forms.contains("select"));
}

}  // namespace
}  // namespace plumbline::fuzz::fortran
