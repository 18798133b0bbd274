#include <array>
#include <vector>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a bound predictor takes its inputs in the order that they were named") {
  BoundPredictor plain(lm("y ~ x + z", frame_a()), {"z", "unused", "x"});
  CHECK(plain(5, 0, 3) == Near{2.3755060728744939});
  CHECK(plain(std::array{5.0, na, 3.0}) == Near{2.3755060728744939});
  CHECK(is_missing(plain(5, 0, na)));
  check_throws<DataError>([&] { plain(5, 0, detail::infinity<double>); }, {"'x' is infinite"});
  check_throws<DataError>([&] { plain(5, 3); }, {"3 inputs", "2 values"});
  check_throws<DataError>([] { BoundPredictor(lm("y ~ x + z", frame_a()), {"x"}); }, {"'z'"});
  CHECK(BoundPredictor(lm("y ~ 1", frame_a()), std::vector<std::string>())() == Near{22.0 / 6});
}

TEST_CASE("a bound predictor does not cancel a large mean") {
  DataFrame data = frame_a();
  data.add("t", data.numbers("x").array() + 1.7e12);
  CHECK(BoundPredictor(lm("y ~ t", data), {"t"})(1.7e12 + 3) == Near{331.0 / 105, 1e-14});
}

TEST_CASE("a bound predictor applies factors, transforms and offsets as predict does") {
  const LinearModel cars = lm("mpg ~ wt + hp + as.factor(cyl)", mtcars());
  BoundPredictor by_number(cars, {"wt", "hp", "cyl"});
  CHECK(by_number(3, 150, 6) == Near{19.47479, 1e-6});
  check_throws<DataError>([&] { by_number(3, 150, 5); }, {"cyl = 5"});

  const LinearModel m = lm("y ~ g + log(x):I(g == 'b') + offset(z / 2)", frame_a());
  BoundPredictor original(m, {"g", "x", "z"});
  BoundPredictor copy = original;
  const Vector<double> expected = m.predict(frame_of("g,x,z;c,2.5,1;b,7,2"));
  CHECK(original(original.code("g", "c"), 2.5, 1) == Near{expected[0]});
  CHECK(copy(copy.code("g", "b"), 7, 2) == Near{expected[1]});
  CHECK(is_missing(copy(na, 7, 2)));
  check_throws<DataError>([&] { copy(3, 7, 2); }, {"not a code of 'g'"});
  check_throws<DataError>([&] { copy.code("g", "q"); }, {"'g'", "'q'"});

  BoundPredictor deficient(lm("y ~ x + u", frame_of("y,x,u;1,1,2;3,2,4;2,3,6")), {"x", "u"});
  CHECK(deficient(2, 4) == Near{2});
  CHECK(is_missing(deficient(2, 5)));
}

TEST_CASE("a fit without rows reads borrowed memory in place, and keeps no reference to it") {
  std::vector<double> x{1, 2, 3, 4, 5, 6};
  DataFrame data = frame_a();
  data.borrow("lent", x);
  const LinearFit first = lm_fit("y ~ scale(lent)", data);
  for (double& value : x) value *= 2;
  const LinearFit second = lm_fit(first, data);
  CHECK(second.coefficients()[1] == Near{first.coefficients()[1] / 2});
  const DataFrame row = frame_of("lent;8");
  CHECK(first.predict(row, {}).status[0] == RowStatus::outside_range);
  CHECK(second.predict(row, {}).status[0] == RowStatus::ok);
}

}  // namespace mlr::test
