// What describes and edits a Fortran text, without the reader.
#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/fortran/forms.h"
#include "fuzz/fortran/promises.h"
#include "fuzz/fortran/shrink/edits.h"

namespace plumbline::fuzz::fortran {
namespace {

std::string routine_with(const std::string& body) {
  return "subroutine kernel(n, a, b)\ninteger :: n, i, j\nreal(8) :: a(n), b(0:n), c(n, n), t\n" + body + "\nend\n";
}

std::set<std::string> forms_in(const std::string& body) {
  const std::multiset<std::string> forms = count_forms(Outline(routine_with(body)));
  return {forms.begin(), forms.end()};
}

bool is_proven(const std::string& body) { return unproven_promises(Outline(routine_with(body))).empty(); }

TEST(FortranText, IsSplitIntoStatementsThatKnowHowTheyNest) {
  const Outline outline(
      "subroutine s(x) ! why\r\n  do 10 i = 1, 2; do 10 j = 1, &\n  ! between\n  & 2\n10 continue\n"
      "  !$loki inline\n  if (x > 1) print *, 'a;!b'\nend\n");
  EXPECT_EQ(outline.text(),
            "subroutine s(x)\n  do 10 i = 1, 2\n    do 10 j = 1,  2\n    10 continue\n"
            "  !$loki inline\n  if (x > 1) print *, 'a;!b'\nend\n");
  EXPECT_EQ(outline[1].last, 3U);
  EXPECT_EQ(outline[5].parent, 0U);
}

TEST(FortranText, ALongStatementSurvivesFolding) {
  const std::string statement = "x = '" + std::string(300, 'a') + "' // y";
  EXPECT_EQ(Outline(folded(statement))[0].tokens.text(), statement);
  EXPECT_LT(folded(statement).find('\n'), 132U);
}

TEST(FortranText, FormsTellKindsOfSectionApart) {
  using Forms = std::set<std::string>;
  EXPECT_EQ(forms_in("a(1) = b(1) + 2"), (Forms{"lower-bound"}));
  EXPECT_EQ(forms_in("a(n:1:-1) = a"), (Forms{"array-assignment", "lower-bound", "overlap", "reversed", "section"}));
  EXPECT_TRUE(forms_in("where (a > 0) a = sum(b(::2), mask=a > 1)").contains("sum@where"));
}

TEST(FortranText, APromiseToLokiIsProvenOnlyForIndependentTrips) {
  const auto fusion = [](const std::string& second, const std::string& after = "") {
    const std::string comment = "!$loki loop-fusion group(g)\n";
    return comment + "do i = 1, n\na(i) = 1\nend do\n" + comment + "do j = 1, n\n" + second + "\nend do\n" + after;
  };
  EXPECT_TRUE(is_proven(fusion("b(j) = a(j)")));
  EXPECT_FALSE(is_proven(fusion("b(j) = a(1)")));
  EXPECT_FALSE(is_proven(fusion("t = a(j)")));
  EXPECT_FALSE(is_proven(fusion("if (a(j) > 0) exit")));
  EXPECT_FALSE(is_proven(fusion("b(j) = a(j)", "t = j")));

  const std::string fission = "do i = 1, n\nt = a(i)\n!$loki loop-fission\nb(i) = t\nend do\n";
  EXPECT_TRUE(is_proven(fission));
  EXPECT_FALSE(is_proven(fission + "a(1) = t"));

  const std::string nest = "!$loki loop-interchange\ndo j = 1, n\ndo i = 1, ";
  EXPECT_TRUE(is_proven(nest + "n\nc(i, j) = 1\nend do\nend do"));
  EXPECT_FALSE(is_proven(nest + "j\nc(i, j) = 1\nend do\nend do"));
  EXPECT_FALSE(is_proven(nest + "n\nc(i, j) = c(j, i)\nend do\nend do"));
}

TEST(FortranText, TidyingDropsAnUnusedDummyFromItsCallsToo) {
  const Outline outline(
      "module m\ncontains\nsubroutine idle()\nend\nsubroutine s(x, y)\nreal :: x, y\ny = 1\nend\n"
      "subroutine kernel(p, q)\nreal :: p, q\ncall s(p, q)\ncall s(y=q, x=p)\nend\nend\n");
  EXPECT_EQ(tidied({outline, "kernel"}).outline.text(),
            "module m\ncontains\n  subroutine s(y)\n    real :: y\n    y = 1\n  end\n"
            "  subroutine kernel(q)\n    real :: q\n    call s(q)\n    call s(y=q)\n  end\nend\n");
}

}  // namespace
}  // namespace plumbline::fuzz::fortran
