#include <vector>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

// Expected values are from R's predict.lm.
namespace mlr::test {

TEST_CASE("prediction from a factor of many levels") {
  DataFrame car;
  car.add("drat", {3.9}).add("qsec", {17}).add("carb", {4});
  CHECK(lm("mpg ~ drat + qsec + as.factor(carb)", mtcars()).predict(car)[0] ==
        Near{17.96299, 1e-6});
}

TEST_CASE("learned constants are frozen") {
  const DataFrame row = frame_of("x;2.5");
  CHECK(lm("y ~ poly(x, 2)", frame_a()).predict(row)[0] == Near{2.466964, 1e-6});
  CHECK(lm("y ~ scale(x)", frame_a()).predict(row)[0] == Near{2.638095, 1e-6});
  CHECK(lm("y ~ I(x - mean(x))", frame_a()).predict(row)[0] == Near{2.638095, 1e-6});
}

TEST_CASE("an unseen level is an error, and a single known level keeps its meaning") {
  const LinearModel m = lm("y ~ x + g", frame_a());
  CHECK(m.predict(frame_of("x,g;2,c"))[0] == Near{2});
  check_throws<DataError>([&] { m.predict(frame_of("x,g;2,a;2,q")); }, {"'g'", "'q'", "row 2"});
  check_throws<DataError>([&] { m.predict(frame_of("g;a")); }, {"'x'"});
}

TEST_CASE("each new row has a status, and a missing input affects only its own row") {
  const LinearModel m = lm("y ~ x", frame_a());
  DataFrame rows;
  rows.add("x", {1.0, na, 3.0, 7.0});
  check_near(m.predict(rows), {1.095238, na, 3.152381, 7.266667}, 1e-6);
  const Prediction band = m.predict(rows, {.interval = Interval::confidence, .level = 0.9});
  check_near(band.std_error, {0.794396475, na, 0.466909558, 1.02182532}, 1e-6);
  check_near(band.lower, {-0.598293477, na, 2.157001312, 5.088291643}, 1e-6);
  CHECK(band.status ==
        std::vector{RowStatus::ok, RowStatus::missing, RowStatus::ok, RowStatus::outside_range});
  rows.set("x", {1.0, detail::infinity<double>});
  check_throws<DataError>([&] { m.predict(rows); }, {"infinite", "row 2"});
  CHECK(m.predict(rows.head(0), {}).fit.size() == 0);
}

TEST_CASE("a row that a rank-deficient fit cannot estimate is NaN in either term order") {
  const DataFrame data = frame_of("y,x,u;1,1,2;3,2,4;2,3,6;5,4,8;4,5,10;7,6,12");
  const DataFrame rows = frame_of("x,u;3,6;3,6.01;1e9,2e9");
  for (const char* formula : {"y ~ x + u", "y ~ u + x"}) {
    check_near(lm(formula, data).predict(rows), {3.152381, na, 1028571428.6}, 1e-6);
    CHECK(lm(formula, data).predict(rows, {}).status[1] == RowStatus::not_estimable);
  }
  const LinearModel cells = lm("mpg ~ factor(cyl) * factor(gear)", mtcars());
  check_near(cells.predict(frame_of("cyl,gear;8,4;8,5")), {na, 15.4});
}

TEST_CASE("a weighted fit's prediction interval takes each new row's weight") {
  const LinearModel m = lm("y ~ x", frame_a(), {.weights = "z"});
  const PredictOptions options{.interval = Interval::prediction};
  check_near(m.predict(frame_of("x,z;3,1;3,4"), options).upper, {9.06266049, 6.17515353}, 1e-6);
  check_throws<DataError>([&] { m.predict(frame_of("x;3"), options); }, {"weight", "'z'"});
  check_throws<DataError>([&] { m.predict(frame_of("x,z;3,-1"), options); }, {"'z'", "row 1"});
}

TEST_CASE("long frames of plain columns predict row by row, whatever is missing from them") {
  DataFrame line;
  line.add("x", {0.0, 1.0, 2.0}).add("y", {1.0, 3.0, 5.0});
  const LinearModel m = lm("y ~ x", line);
  Vector<double> x = Vector<double>::LinSpaced(1001, 0, 1000);
  for (const bool gap : {false, true}) {
    if (gap) x[700] = na;
    const Vector<double> expected = 2 * x.array() + 1;
    check_near(m.predict(DataFrame().add("x", x)), {expected.begin(), expected.end()});
  }
  const std::vector<std::optional<std::string>> no_text(1001);
  check_near(m.predict(DataFrame().add("x", no_text)), std::vector<double>(1001, na));
}

}  // namespace mlr::test
