#include <chrono>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <sstream>
#include <vector>

#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

namespace mlr::test {

TEST_CASE_TEMPLATE("time points make date and timestamp columns", T, float, double) {
  namespace chrono = std::chrono;
  const chrono::sys_days day = chrono::year(2020) / 1 / 3;
  const auto instant = day + chrono::milliseconds(61'250);
  BasicDataFrame<T> frame;
  frame.add("d", std::vector<std::optional<chrono::sys_days>>{std::nullopt, day});
  frame.add("t", {instant, instant + chrono::seconds(1)});
  CHECK(frame["d"].time_unit() == TimeUnit::days);
  CHECK(frame["d"].values()[1] == 18264);
  CHECK(frame["d"].text(0) == "NA");
  CHECK(frame.take({1})["t"].time_unit() == TimeUnit::seconds);
  CHECK(write_rows(frame.take({1})) == "\"d\",\"t\";2020-01-03,2020-01-03 00:01:02.25;");
  CHECK(frame["d"].with_time_unit(TimeUnit::none).text(1) == "18264");
  CHECK(BasicColumn<T>::numeric({0.5}).with_time_unit(TimeUnit::days).text(0) ==
        "1970-01-01 12:00:00");
}

TEST_CASE("single rows carry their time unit") {
  namespace chrono = std::chrono;
  const chrono::sys_days first = chrono::year(2020) / 1 / 1;
  StreamingLm stream("y ~ d", {.subset = "d >= '2020-01-01'"});
  stream.add_row({{"y", 1}, {"d", first}}).add_row({{"y", 3}, {"d", first + chrono::days(1)}});
  stream.add_row({{"y", 2}, {"d", first + chrono::hours(48)}}).add_row({{"y", 5}, {"d", 18265}});
  stream.add_row({{"y", 99}, {"d", first - chrono::seconds(1)}});
  CHECK(stream.fit().coefficients()[1] == Near{1.1});
}

TEST_CASE("a long double is written with the digits that read back exactly") {
  std::mt19937_64 random(1);
  std::vector<long double> values = {0.1L, 1 + std::numeric_limits<long double>::epsilon(),
                                     (std::numeric_limits<long double>::max)(),
                                     -(std::numeric_limits<long double>::min)()};
  for (int exponent = -300; exponent < 300; exponent += 3)
    values.push_back(std::ldexp(static_cast<long double>(random()), exponent));
  const std::string text = write_rows(BasicDataFrame<long double>().add("x", values));
  CHECK(text.starts_with("\"x\";0.1;"));
  CHECK(std::ranges::equal(read_rows<long double>(text)["x"].values(), values));
}

TEST_CASE("an unusable column is rejected wherever it is read") {
  DataFrame frame = frame_a();
  const LinearFit fit = lm_fit("y ~ g", frame);
  frame.set(
      "g",
      frame["g"].as_unusable("it is not UTF-8").take(std::vector<std::size_t>{0, 1, 2, 3, 4, 5}));
  const auto check_refused = [](auto action) {
    check_throws<DataError>(action, {"column 'g' cannot be used: it is not UTF-8"});
  };
  check_refused([&] { lm("y ~ factor(g)", frame); });
  check_refused([&] { lm("y ~ x", frame, {.cluster = "factor(g)"}); });
  check_refused([&] { lm_by("y ~ x", frame, "g"); });
  check_refused([&] { fit.predict(frame); });
  check_refused([&] { StreamingLm("y ~ g").add(frame); });
  check_refused([&] { write_rows(frame); });
  CHECK(lm("y ~ x", frame).nobs() == 6);
}

}  // namespace mlr::test
