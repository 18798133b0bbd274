#include <chrono>
#include <string>

#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// Times beside plain numbers, in single rows and in sentences. Expected values are exact.
namespace mlr::test {
namespace {

DataFrame make_date_frame() {
  return frame_of(
      "y,d,t;1,2020-01-01,2020-01-01 10:00;3,2020-01-02,2020-01-01 11:00;"
      "2,2020-01-03,2020-01-04 12:00;5,2020-01-04,2020-01-04 13:00");
}

}  // namespace

TEST_CASE("a fit of times refuses plain numbers that count the other unit") {
  const LinearModel model = lm("y ~ d", make_date_frame());
  check_near(model.predict(frame_of("d;18264")), {3.3}, 1e-9);
  check_throws<DataError>([&] { model.predict(frame_of("d;1578009600")); },
                          {"'d' holds dates", "not days"});
  check_throws<DataError>([&] { lm("y ~ t", make_date_frame()).predict(frame_of("t;18264")); },
                          {"'t' holds timestamps", "not seconds"});
}

TEST_CASE("a date without separators is an error beside a time") {
  for (const char* subset : {"d >= 20200103", "20200103 < t", "d %in% c(18262, 20200103)"}) {
    check_throws<FormulaError>([&] { lm("y ~ 1", make_date_frame(), {.subset = subset}); },
                               {"\"2020-01-03\""});
  }
  CHECK(lm("y ~ 1", make_date_frame(), {.subset = "d >= 18264"}).nobs() == 2);
}

TEST_CASE("a rounded time keeps its unit") {
  CHECK(lm("y ~ 1", make_date_frame(), {.subset = "floor(d) > t"}).nobs() == 1);
  CHECK(lm("y ~ 1", make_date_frame(), {.subset = "round(d) > '2020-01-01'"}).nobs() == 3);
}

TEST_CASE("single rows of floats keep fractions of a second") {
  namespace chrono = std::chrono;
  const chrono::sys_days day = chrono::year(2020) / 1 / 1;
  BasicStreamingLm<float> stream("y ~ factor(t)");
  for (int i = 0; i < 6; ++i)
    stream.add_row({{"y", i}, {"t", day + chrono::milliseconds(250 * i)}});
  check_near(stream.fit().coefficients().tail(2).eval(), {4, 5}, 1e-6);
  CHECK(stream.fit().coefficient_names()[1] == "factor(t)2020-01-01 00:00:00.25");
}

TEST_CASE("timestamps are exact in a model of floats, or refused") {
  const auto frame = read_rows<float>(
      "y,g,t;1,a,2020-01-01 00:00:01;3,a,2020-01-01 10:00:01;5,b,2020-01-01 00:00:01;"
      "7,b,2020-01-01 10:00:01");
  CHECK(adjusted_means(lm("y ~ t + g", frame), "g").rows[0].estimate == Near{2, 1e-6});
  const BasicBoundPredictor<float> predict(lm("y ~ factor(t)", frame), {"t"});
  check_throws<DataError>([&] { predict.code("t", "2020-01-01 00:00:01"); }, {"rounded"});
  CHECK(read_rows<float>("t;1970-01-01 10:00:00.001")["t"].text(0) == "1970-01-01 10:00:00.001");
}

TEST_CASE("streams of times and of plain numbers merge only where the unit has no effect") {
  const DataFrame times = make_date_frame();
  DataFrame numbers = times;
  for (const char* name : {"d", "t"}) numbers.set(name, times[name].with_time_unit(TimeUnit::none));
  const auto merge_both = [&](const char* formula) {
    return StreamingLm(formula).add(numbers).merge(StreamingLm(formula).add(times)).fit();
  };
  CHECK(merge_both("y ~ d").coefficients()[1] == Near{1.1});
  for (const char* formula : {"y ~ I(t - d)", "y ~ factor(d)"})
    check_throws<DataError>([&] { merge_both(formula); }, {"'d' holds numbers", "dates"});
}

TEST_CASE("a sentence gives the unit and the origin of a time") {
  const Interpretation meaning = lm("y ~ d", make_date_frame()).interpret();
  check_contains(meaning.rows[0].sentence, {"d = 0 (1970-01-01)"});
  check_contains(meaning.rows[1].sentence, {"increase of 1 in d (one day)"});
  check_contains(lm("y ~ t", make_date_frame()).interpret().rows[1].sentence, {"(one second)"});
}

}  // namespace mlr::test
