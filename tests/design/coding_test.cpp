#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/design/design_matrix.hpp>

#include "support/checks.hpp"

namespace mlr::test {
namespace {

DataFrame make_coding_frame() {
  DataFrame data;
  data.add("y", {1, 3, 2, 5, 4, 7}).add("x", {1, 2, 3, 4, 5, 6}).add("z", {2, 1, 5, 3, 8, 4});
  return data.add("g", {"a", "b", "c", "a", "b", "c"}).add("h", {"p", "q", "r", "s", "p", "q"});
}

DesignMatrix encode_with_contrast(const Contrast& contrast) {
  return {"y ~ g", make_coding_frame(), {.contrasts = {{"g", contrast}}}};
}

DataFrame make_identifier_frame(std::size_t rows) {
  std::vector<double> ids(rows);
  std::iota(ids.begin(), ids.end(), 0.0);
  DataFrame data;
  return data.add("a", ids).add("b", ids);
}

}  // namespace

TEST_CASE("contrasts can be chosen in the options") {
  CHECK(detail::join(encode_with_contrast(Contrast::treatment("b")).column_names(), " ") ==
        "(Intercept) ga gc");
  check_near(encode_with_contrast(Contrast::sum()).X().col(1), {1, 0, -1, 1, 0, -1});
  check_near(encode_with_contrast(Contrast::helmert()).X().col(2), {-1, -1, 2, -1, -1, 2});
  CHECK(encode_with_contrast(Contrast::polynomial()).X()(1, 2) == Near{-0.816496580927726});
  Matrix<double> doses(3, 1);
  doses << 0, 2, 5;
  const DesignMatrix custom = encode_with_contrast(Contrast::custom(doses, {"dose"}));
  CHECK(custom.column_names().back() == "gdose");
  check_near(custom.X().col(1), {0, 2, 5, 0, 2, 5});

  check_throws<FitError>([] { encode_with_contrast(Contrast::treatment("d")); },
                         {"'g'", "baseline 'd'"});
  check_throws<FitError>([] { encode_with_contrast(Contrast::custom(Matrix<double>(2, 1))); },
                         {"3 rows"});
  check_throws<FormulaError>(
      [] {
        DesignMatrix("y ~ x + g", make_coding_frame(), {.contrasts = {{"x", Contrast::sum()}}});
      },
      {"'x'", "not a factor"});
}

TEST_CASE("x:z does not span x, so x:g keeps every level") {
  CHECK(detail::join(DesignMatrix("y ~ x:z + x:g", make_coding_frame()).column_names(), " ") ==
        "(Intercept) x:z x:ga x:gb x:gc");
}

TEST_CASE("a coding describes each coefficient") {
  const DesignMatrix design("y ~ x * g + I(z^2)", make_coding_frame());
  const Coding<double>& coding = design.spec().coding();
  CHECK(coding.straight == std::vector{false, true, false, false, false, false, false});
  REQUIRE(coding.names[6] == "x:gc");
  REQUIRE(coding.parts[6].size() == 2);
  CHECK(coding.parts[6][0].levels.empty());
  const CoefficientPart<double>& dummy = coding.parts[6][1];
  CHECK(design.spec().variables()[dummy.variable].name == "g");
  CHECK(dummy.levels.at(0).level == 2);
  CHECK(dummy.baseline == 0);
}

TEST_CASE("some of the terms are coded as a new fit would code them") {
  const DesignMatrix design("y ~ x * h", make_coding_frame());
  const Coding<double> without_x = design.spec().coding(std::vector<std::size_t>{2, 1});
  CHECK(detail::join(without_x.names, " ") == "(Intercept) hq hr hs x:hp x:hq x:hr x:hs");
  // The raw columns are 1, x, y, the four levels, and x at each level.
  CHECK(detail::Access::column_map(without_x)[4][0].source == 7);
  CHECK(detail::Access::column_map(without_x)[8][0].source == 2);
  CHECK(detail::Access::design_layout(design.spec()).groupings.size() == 1);

  const Coding<double> summed =
      design.spec().coding(std::vector<std::size_t>{1}, ContrastChoice::sum_to_zero);
  REQUIRE(detail::Access::column_map(summed)[1].size() == 2);
  CHECK(detail::Access::column_map(summed)[1][1].source == 6);
  CHECK(detail::Access::column_map(summed)[1][1].weight == -1);
}

TEST_CASE("a reduced contrast is centered, not enlarged, for sums to zero") {
  const DesignMatrix design("y ~ C(h, treatment, 1)", make_coding_frame());
  const Coding<double> coding =
      design.spec().coding(std::vector<std::size_t>{0}, ContrastChoice::sum_to_zero);
  REQUIRE(coding.size() == 2);
  CHECK(detail::Access::column_map(coding)[1][0].weight == -0.25);
  CHECK(detail::Access::column_map(coding)[1][1].weight == 0.75);
}

TEST_CASE("polynomial contrasts stay accurate at many levels") {
  // The last is the alternating binomial coefficients, over the root of choose(78, 39).
  const DesignMatrix design("~ ordered(a)", make_identifier_frame(40));
  CHECK(design.X()(20, 39) == Near{-68923264410 / std::sqrt(27217014869199032015600.0), 1e-12});
}

TEST_CASE("designs that exceed a limit are rejected") {
  const DataFrame data = make_identifier_frame(5000);
  check_throws<FitError>([&] { DesignMatrix("~ factor(a):factor(b)", data); },
                         {"max_design_columns"});
  check_throws<DataError>([&] { DesignMatrix("~ interaction(a, b)", data); },
                          {"max_design_columns"});
  check_throws<FitError>([&] { DesignMatrix("~ C(factor(a), helmert)", data); },
                         {"max_contrast_weights"});
  check_throws<FitError>(
      [] {
        DesignMatrix("~ poly(a, 101, raw = TRUE):poly(b, 101, raw = TRUE)",
                     make_identifier_frame(3));
      },
      {"max_numeric_columns"});
}

}  // namespace mlr::test
