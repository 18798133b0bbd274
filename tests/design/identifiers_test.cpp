#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// Clustered errors are those of R's sandwich::vcovCL. Other expected values are group means.
namespace mlr::test {
namespace {

using Keys = std::vector<std::string>;

const Keys long_ids = {"1234567890123456001", "1234567890123456002", "2234567890123456001"};
const std::vector<double> id_cluster_errors = {0.599606825071, 0.114410767345};

/// `ids` ascend, and are the keys of `frame` as in `make_keyed_rows`.
template <Scalar T>
void check_identifiers_distinct(const BasicDataFrame<T>& frame, const Keys& ids) {
  CAPTURE(ids[0]);
  constexpr double tolerance = 1e-6;
  check_near(lm("y ~ x", frame, {.cluster = "id"}).std_errors(), id_cluster_errors, tolerance);
  const auto model = lm("y ~ factor(id)", frame);
  CHECK(model.coefficient_names() ==
        Keys{"(Intercept)", "factor(id)" + ids[1], "factor(id)" + ids[2]});
  check_near(model.predict(frame.take({2, 1, 5})), {3.5, 2, 5.5}, tolerance);
  check_near(lm("y ~ 0 + interaction(id, x > 0)", frame).coefficients(), {2, 3.5, 5.5}, tolerance);
  for (const std::string& test : {"id == " + ids[1], "id %in% c(0, " + ids[1] + ")",
                                  "id > " + ids[0] + " & '" + ids[2] + "' > id"}) {
    CAPTURE(test);
    CHECK(lm("y ~ 1", frame, {.subset = test}).row_indices() == std::vector<std::size_t>{2, 3});
  }
  const auto groups = lm_by("y ~ 1", frame.take({5, 4, 3, 2, 1, 0}), "id");
  // This frame repeats each key, so it is longer than the column that it takes them from.
  CHECK(lm_by("y ~ x", frame, "id").to_frame()["id"].text(5) == frame["id"].text(5));
  check_near(Vector<T>(groups.coefficients.col(0)), {2, 3.5, 5.5}, tolerance);
  CHECK(write_rows(groups.groups) == "\"id\";" + ids[0] + ';' + ids[1] + ';' + ids[2] + ';');
  check_contains(to_string(frame), {ids[0], ids[1]});
  CHECK(BasicDataFrame<T>(frame).set_row_names("id").row_name(2) == ids[1]);
}

template <class Integer>
std::vector<Integer> repeat_each_twice(Integer a, Integer b, Integer c) {
  return {a, a, b, b, c, c};
}

}  // namespace

TEST_CASE_TEMPLATE("identifiers from a file stay exact", T, float, double, long double) {
  const std::string digits(44, '7');
  for (const Keys& ids : {long_ids, Keys{"123456789", "123456790", "123456792"},
                          Keys{"1000000000000001", "1000000000000002", "9007199254740993"},
                          Keys{"-9007199254740993", "-9007199254740992", "12"},
                          Keys{"007", "01067", "80331"}, Keys{"5", digits + "1", digits + "2"}}) {
    check_identifiers_distinct(read_rows<T>(make_keyed_rows(ids)), ids);
  }
}

TEST_CASE_TEMPLATE("identifiers from integer types stay exact", T, float, double, long double) {
  BasicDataFrame<T> frame = read_rows<T>(make_keyed_rows({"1", "2", "3"}));
  constexpr std::int64_t lowest = (std::numeric_limits<std::int64_t>::min)();
  frame.set("id",
            repeat_each_twice<std::int64_t>(lowest, 1234567890123456001, 1234567890123456002));
  check_identifiers_distinct(frame, {"-9223372036854775808", long_ids[0], long_ids[1]});
  constexpr std::uint64_t highest = (std::numeric_limits<std::uint64_t>::max)();
  frame.set("id", repeat_each_twice<std::uint64_t>(3, highest - 1, highest));
  check_identifiers_distinct(frame, {"3", "18446744073709551614", "18446744073709551615"});
  frame.set("id", repeat_each_twice(123456789, 123456790, 123456791));
  check_identifiers_distinct(frame, {"123456789", "123456790", "123456791"});
  frame.set("id", repeat_each_twice(1000000000000001.0, 1000000000000002.0, 1000000000000003.0));
  check_identifiers_distinct(frame, {"1000000000000001", "1000000000000002", "1000000000000003"});
}

TEST_CASE("an identifier is still a number") {
  const DataFrame frame =
      frame_of("y,id;1,1000000000000000000;2,2000000000000000000;3,03000000000000000000");
  CHECK(frame["id"].type() == ColumnType::numeric);
  CHECK(lm("y ~ 0 + id", frame).coefficients()[0] == Near{1e-18});
  CHECK(lm("y ~ x + id", frame_of("y,x,id;1,1,01;2,5,1;3,2,2;5,7,3")).rank() == 3);
}

TEST_CASE("identifiers that round alike are different in formulas and new rows") {
  const DataFrame frame = frame_of(make_keyed_rows(long_ids));
  const std::string formula = "y ~ I(id == " + long_ids[0] + ") + I(id == " + long_ids[1] + ")";
  check_near(lm(formula, frame).coefficients(), {5.5, -3.5, -2});
  check_near(lm("y ~ relevel(factor(id), '" + long_ids[1] + "')", frame).coefficients(),
             {3.5, -1.5, 2});
  const DataFrame pairs = frame_of("y,a,b;1," + long_ids[0] + ',' + long_ids[1] + ";2," +
                                   long_ids[1] + ',' + long_ids[1]);
  CHECK(lm("y ~ 1", pairs, {.subset = "a == b"}).nobs() == 1);

  const LinearFit fit = fit_from_json(to_json(lm_fit("y ~ factor(id)", frame)));
  check_near(fit.predict(frame.take({2, 0})), {3.5, 2});
  check_throws<DataError>([&] { fit.predict(frame_of("id;1234567890123456003")); },
                          {"id = 1234567890123456003"});
  BoundPredictor predict(fit, {"id"});
  CHECK(predict(predict.code("id", long_ids[1])) == Near{3.5});
  CHECK(predict(2234567890123456001.0) == Near{5.5});
  check_throws<DataError>([&] { predict(1234567890123456001.0); },
                          {"several identifiers", "code()"});
}

TEST_CASE("the digits of an identifier are exact under %% and %/%") {
  const DataFrame frame =
      frame_of("id;1234567890123456999;-1234567890123456001;-1234567890123456000;17");
  const Matrix<double> x = DesignMatrix("~ 0 + I(id %% 1000) + I(id %/% 1000)", frame).X();
  check_near(Vector<double>(x.col(0)), {999, 999, 0, 17}, 0);
  check_near(Vector<double>(x.col(1)), {1234567890123456, -1234567890123457, -1234567890123456, 0},
             0);
}

TEST_CASE("identifiers stay exact across batches") {
  const std::string text = make_keyed_rows({"7", long_ids[0], long_ids[1]});
  const DataFrame frame = frame_of(text);
  const std::vector<DataFrame> batches = {frame.take({0, 1}), frame.take({4, 2}),
                                          frame.take({3, 5})};
  check_near(fit_csv_rows("y ~ x", text, {.cluster = "id"}).std_errors(), id_cluster_errors);
  check_near(fit_in_batches("y ~ x", batches, {.cluster = "id"}).std_errors(), id_cluster_errors);
  check_near(fit_csv_rows("y ~ factor(id)", text).coefficients(), {2, 1.5, 3.5});
  check_near(fit_in_batches("y ~ factor(id)", batches).coefficients(), {2, 1.5, 3.5});

  StreamingLm stream("y ~ factor(id)");
  StreamingLm other = stream;
  stream = stream_from_json(to_json(stream.add(batches[0]).add(batches[1])));
  other.add_row({{"y", 5}, {"id", std::int64_t{1234567890123456001}}});
  other.add_row({{"y", 7}, {"id", std::uint64_t{1234567890123456002}}});
  check_near(stream.merge(other).fit().coefficients(), {2, 1.5, 3.5});
}

TEST_CASE("one code in two spellings is an error as a factor or a key") {
  const std::string text = make_keyed_rows({"01067", "1067", "80331"});
  const DataFrame frame = frame_of(text);
  const std::vector<DataFrame> batches = {frame_of("y,x,id;1,1,01067;3,2,80331"),
                                          frame_of("y,x,id;2,3,1067;5,4,80331")};
  const auto check_refused = [](auto action) {
    check_throws<DataError>(action, {"'id'", "'01067'", "'1067'"});
  };
  check_refused([&] { lm("y ~ factor(id)", frame); });
  check_refused([&] { lm("y ~ x", frame, {.cluster = "id"}); });
  check_refused([&] { lm_by("y ~ x", frame, "id"); });
  check_refused([&] { fit_csv_rows("y ~ factor(id)", text); });
  check_refused([&] { fit_in_batches("y ~ factor(id)", batches); });
  check_refused([&] { fit_in_batches("y ~ x", batches, {.cluster = "id"}); });
  StreamingLm stream("y ~ factor(id)");
  stream.add(batches[0]).add_row({{"y", 1}, {"id", 80331}});
  check_refused([&] { stream.add_row({{"y", 1}, {"id", 1067}}); });
  check_refused([&] { stream.add(batches[1]); });
  CHECK(stream.fit().nobs() == 3);
  CHECK(lm("y ~ id", read_rows<double>(text, {.types = {{"id", CsvType::factor}}})).rank() == 3);
}

TEST_CASE("levels with leading zeros match their numbers") {
  const DataFrame frame = frame_of(make_keyed_rows({"01", "02", "10"}));
  check_near(lm("y ~ factor(id, levels = c(2, 1, 10))", frame).coefficients(), {3.5, -1.5, 2});
  check_near(lm("y ~ relevel(factor(id), '2')", frame).coefficients(), {3.5, -1.5, 2});
  check_near(lm("y ~ I(factor(id) == 2)", frame).coefficients(), {3.75, -0.25});
  check_near(lm("y ~ factor(id)", frame).predict(frame_of("id;2;1")), {3.5, 2});
}

}  // namespace mlr::test
