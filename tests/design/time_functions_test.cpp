#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// In `date_rows` y rises by 1.1 a day, and its fitted value on 2020-01-03 is 3.3.
namespace mlr::test {
namespace {

const std::string date_rows = "y,d;1,2020-01-01;3,2020-01-02;2,2020-01-03;5,2020-01-04";
const std::string timestamp_rows =
    "y,d;1,2020-01-01 00:00:00;3,2020-01-02 00:00:00;2,2020-01-03 00:00:00;5,2020-01-04 00:00:00";

void check_predicts_in_either_unit(const LinearFit& fit) {
  check_near(fit.predict(frame_of("d;2020-01-03")), {3.3}, 1e-9);
  check_near(fit.predict(frame_of("d;2020-01-03 00:00:00;2020-01-03 12:00:00")), {3.3, 3.85}, 1e-9);
  CHECK(fit.predict(frame_of("d;2020-01-03 06:00:00;2020-01-04 06:00:00"), {}).status ==
        std::vector{RowStatus::ok, RowStatus::outside_range});
  CHECK(fit.predict(frame_of("d;2020-01-03;2020-01-05"), {}).status ==
        std::vector{RowStatus::ok, RowStatus::outside_range});
}

}  // namespace

TEST_CASE("new rows are converted to the time unit of the fit") {
  for (const std::string& text : {date_rows, timestamp_rows}) {
    const LinearFit fit = lm_fit("y ~ d", frame_of(text));
    check_predicts_in_either_unit(fit);
    check_predicts_in_either_unit(fit_from_json(to_json(fit)));
    check_predicts_in_either_unit(fit_csv_rows("y ~ d", text));
    check_near(fit.predict(DataFrame().add("d", {"2020-01-03"})), {3.3}, 1e-9);
    BoundPredictor predict(fit, {"d"});
    CHECK(predict(predict.code("d", "2020-01-03 12:00")) == Near{3.85, 1e-9});
  }
  const LinearFit by_day = lm_fit("y ~ d", frame_of(date_rows));
  CHECK(lm_fit(by_day, frame_of(timestamp_rows)).coefficients()[1] == Near{1.1});
  check_near(by_day.predict(DataFrame().add("d", {18264})), {3.3}, 1e-9);
}

TEST_CASE("batches of dates and of timestamps make one fit") {
  const DataFrame dates = frame_of(date_rows).take({0, 1});
  const DataFrame timestamps = frame_of(timestamp_rows).take({2, 3});
  check_predicts_in_either_unit(StreamingLm("y ~ d").add(dates).add(timestamps).fit());
  check_predicts_in_either_unit(fit_in_batches("y ~ d", {timestamps, dates}));
  StreamingLm saved = stream_from_json(to_json(StreamingLm("y ~ d").add(timestamps)));
  check_throws<DataError>([&] { saved.merge(StreamingLm("y ~ d").add(dates)); },
                          {"'d'", "timestamps in one stream and dates in the other"});
  check_predicts_in_either_unit(saved.add(dates).fit());
}

TEST_CASE("a fit without a time unit rejects times on the other scale") {
  DataFrame plain = frame_of(date_rows);
  plain.set("d", {18262, 18263, 18264, 18265});
  const LinearFit fit = lm_fit("y ~ d", plain);
  check_near(fit.predict(frame_of("d;2020-01-03")), {3.3}, 1e-9);
  const auto check_refused = [](auto action) {
    check_throws<DataError>(action, {"'d' holds timestamps", "not seconds since 1970"});
  };
  check_refused([&] { fit.predict(frame_of("d;2020-01-03 00:00:00")); });
  check_refused([&] { StreamingLm("y ~ d").add(plain).add(frame_of(timestamp_rows)); });
  CHECK(StreamingLm("y ~ d").add(plain).add(frame_of(date_rows)).fit().coefficients()[1] ==
        Near{1.1});
}

TEST_CASE("an unquoted date is an error that shows the quoted form") {
  const DataFrame frame = frame_of(date_rows);
  for (const char* subset :
       {"d >= 2020-01-03", "2020-01-03 <= d", "d >= (2020/01/03)", "d %in% c(2020-01-03, 18263)",
        "d - 2020-01-03 > 0", "d >= as.Date(2020-01-03)", "d + 1 >= 03/01/2020"}) {
    CAPTURE(subset);
    check_throws<FormulaError>([&] { lm("y ~ 1", frame, {.subset = subset}); }, {"\"2020-01-03\""});
  }
  check_throws<FormulaError>([&] { fit_csv_rows("y ~ I(d > 2020-01)", date_rows); },
                             {"\"2020-01-01\""});
  check_throws<FormulaError>([&] { lm("y ~ I(d > '01/02/2020')", frame); }, {"is not a date"});
  check_throws<FormulaError>([&] { lm("y ~ I(y > as.Date('2020-01-03'))", frame); },
                             {"plain numbers"});
  CHECK(lm("y ~ 0 + I(y - min(d) + 18262)", frame).coefficients()[0] == Near{1});
  CHECK(lm("y ~ 1", frame, {.subset = "d >= 18265 - 1"}).nobs() == 2);
}

TEST_CASE_TEMPLATE("times compare with date literals", T, float, double, long double) {
  const std::string last_second =
      "y,d;1,2020-01-01 00:00:00;3,2020-01-02 23:59:59;2,2020-01-03 00:00:00;5,2020-01-03 00:00:01";
  for (const std::string& text : {date_rows, timestamp_rows, last_second}) {
    const BasicDataFrame<T> frame = read_rows<T>(text);
    for (const std::string test :
         {R"(d >= "2020-01-03")", R"(d >= as.Date("2020-01-03"))", R"("2020-01-02 23:59:59" < d)",
          R"(as.Date(d) %in% c("2020-01-03", "4 Jan 2020"))",
          R"(d - as.POSIXct("2020-01-03") >= 0)", R"(pmin(d, "2020-01-03") == "2020-01-03")"}) {
      CAPTURE(test);
      check_near(lm("y ~ I(" + test + ")", frame).coefficients(), {2, 1.5}, 1e-6);
    }
    CHECK(lm("y ~ factor(d)", frame).rank() == 4);
    CHECK(lm_by("y ~ 1", frame, "d").groups.rows() == 4);
    CHECK(write_rows(frame) == "\"y\",\"d\"" + text.substr(3) + ';');
  }
}

TEST_CASE("a date column and a timestamp column are compared in seconds") {
  const DataFrame frame = frame_of(
      "y,d,t;1,2020-01-01,2020-01-01 00:00:01;2,2020-01-02,2020-01-02 00:00:02;"
      "-3,2020-01-03,2020-01-02 23:59:57");
  CHECK(lm("y ~ 0 + I(t - d)", frame).coefficients()[0] == Near{1});
  CHECK(lm("y ~ 1", frame, {.subset = "t > d"}).nobs() == 2);
}

TEST_CASE("dates label levels and print as dates") {
  const DataFrame frame = frame_of(date_rows);
  const auto get_last_name = [&](const char* formula) {
    return lm(formula, frame).coefficient_names().back();
  };
  CHECK(get_last_name("y ~ factor(d)") == "factor(d)2020-01-04");
  CHECK(get_last_name("y ~ factor(d + 1)") == "factor(d + 1)2020-01-05");
  CHECK(get_last_name("y ~ factor(as.numeric(d))") == "factor(as.numeric(d))18265");
  CHECK(get_last_name("y ~ cut(d, 2)") == "cut(d, 2)(2020-01-02,2020-01-04]");
  check_contains(
      get_last_name("y ~ cut(d, c('2020-01-01', '2020-01-03', '2021-01-01'), right = F)"),
      {"[2020-01-03,2021-01-01)"});
  check_near(lm("y ~ factor(d)", frame).predict(frame_of("d;2020-01-02 00:00:00")), {3});
  check_contains(to_string(frame), {"2020-01-04"});
  check_contains(to_string(lm_by("y ~ 1", frame, "d").to_frame()), {"2020-01-04"});
  const std::string fractions = "\"t\";1969-12-31 23:59:59.25;2020-01-03 13:30:00.001;NA;";
  CHECK(write_rows(frame_of(fractions)) == fractions);
}

TEST_CASE("as.Date parses a column of text") {
  DataFrame frame = frame_of(date_rows);
  frame.set("d", {"2020-01-01", "2020-01-02", "2020-01-03", "2020-01-04"});
  const LinearFit fit = fit_from_json(to_json(lm_fit("y ~ as.Date(d)", frame)));
  check_near(fit.predict(frame_of("d;2020-01-03;2020-01-05")), {3.3, 5.5}, 1e-9);
  check_throws<DataError>([] { lm("y ~ as.Date(g)", frame_a()); }, {"'a', which is not a date"});
}

}  // namespace mlr::test
