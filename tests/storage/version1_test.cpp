#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/json.hpp>

#include "support/batches.hpp"
#include "support/case_data.hpp"
#include "support/files.hpp"

// If one of these fails, users' files no longer open. Change the reader, never the files.
namespace mlr::test {
namespace {

std::filesystem::path get_saved_fixture(const char* name) {
  return project_file("tests/fixtures/saved") / name;
}

template <Scalar T>
void check_predicts_as_r(const BasicLinearFit<T>& fit, const char* values, const char* errors) {
  const DataFrame expected = read_csv(get_saved_fixture("expected.csv"));
  const auto rows =
      read_csv<T>(get_saved_fixture("rows.csv")).filter([](std::size_t row) { return row < 10; });
  const BasicPrediction<T> actual = fit.predict(rows, {});
  check_near(actual.fit, {expected.numbers(values).begin(), expected.numbers(values).end()});
  check_near(actual.std_error, {expected.numbers(errors).begin(), expected.numbers(errors).end()});
  // The cross-products must still mean what they did, since every sub-model comes from them.
  CHECK(detail::Access::statistics(fit).solve(fit.spec().coding()).rss ==
        Near{static_cast<double>(detail::Access::solution(fit).rss)});
}

}  // namespace

TEST_CASE("fits of format version 1 open and predict as R does") {
  const auto bend = [](auto a, auto b) { return a / (1 + b); };
  const LinearFit rich =
      load_fit(get_saved_fixture("rich_v1.json"), Functions().define("bend", bend));
  check_predicts_as_r(rich, "rich", "rich_hc3");
  CHECK(is_missing(rich.coefficient("I(2 * x^3)").estimate));
  check_predicts_as_r(load_fit<long double>(get_saved_fixture("wide_v1.json"),
                                            BasicFunctions<long double>().define("bend", bend)),
                      "rich", "rich_se");
  check_predicts_as_r(load_fit(get_saved_fixture("absorbed_v1.json")), "absorbed", "absorbed_se");
}

TEST_CASE(
    "a file of format version 1 has no time units, and refuses the one that it was not fitted to") {
  const auto as_version_1 = [](const std::string& text) {
    nlohmann::json document = nlohmann::json::parse(text);
    document["version"] = 1;
    document.erase("checksum");
    for (nlohmann::json& column : document.contains("design") ? document["design"]["inputs"]
                                                              : document["schema"]["columns"]) {
      column.erase("time_unit");
      column.erase("first_value");
    }
    return document.dump();
  };
  const DataFrame dates = frame_of("y,d;1,2020-01-01;3,2020-01-02;2,2020-01-03;5,2020-01-04");
  const DataFrame timestamp = frame_of("y,d;2,2020-01-03 00:00:00");
  const LinearFit fit = fit_from_json(as_version_1(to_json(lm_fit("y ~ d", dates))));
  check_near(fit.predict(dates.take({2})), {3.3}, 1e-9);
  check_throws<DataError>([&] { fit.predict(timestamp); }, {"'d' holds timestamps", "18265"});
  StreamingLm stream = stream_from_json(as_version_1(to_json(StreamingLm("y ~ d").add(dates))));
  check_throws<DataError>([&] { stream.add(timestamp); }, {"'d' holds timestamps", "18265"});
  CHECK(stream.add(dates).fit().coefficients()[1] == Near{1.1});
}

// The design is balanced, so a prediction is its cell's mean plus or minus half the effect of zip.
TEST_CASE("a stream of format version 1 resumes with long identifiers and leading zeros") {
  const DataFrame rows = read_csv(get_saved_fixture("codes.csv"));
  StreamingLm stream = load_stream(get_saved_fixture("codes_stream_v1.json"));
  check_near(stream.fit().predict(rows.take({0, 3})), {2 - 1.375, 3.5 + 1.375});
  check_throws<DataError>([&] { stream.merge(StreamingLm(stream.formula()).add(rows)); },
                          {"format version 1", "add the rows"});
  stream = stream_from_json(to_json(stream.add(rows.take({8}))));
  stream.add_row({{"y", 4}, {"zip", 80331}, {"id", std::int64_t{1234567890123456001}}, {"g", "a"}});
  const LinearFit fit = fit_from_json(to_json(stream.fit()));
  CHECK(fit.rank() == 5);
  check_near(fit.predict(rows.take({0, 3})), {2.75 - 1.2, 3.5 + 1.2});
}

TEST_CASE("a stream of format version 1 resumes and predicts as R does") {
  StreamingLm stream = load_stream(get_saved_fixture("stream_v1.json"));
  REQUIRE(stream.rows() == 350);
  stream.add(slice_rows(read_csv(get_saved_fixture("rows.csv")), 350, 400));
  check_predicts_as_r(stream.fit(), "absorbed", "absorbed_se");
}

TEST_CASE("a stream of format version 1 resumes with the identifiers that it merged") {
  StreamingLm stream = load_stream(get_saved_fixture("merged_stream_v1.json"));
  const DataFrame rows = frame_of("y,id;8,1000000000000002;6,1000000000000003;1,1000000000000001");
  check_near(stream.fit().coefficients(), {3.5, 2 - 3.5});
  check_throws<DataError>([&] { stream.merge(StreamingLm(stream.formula()).add(rows)); },
                          {"format version 1"});
  stream = stream_from_json(to_json(stream.add(rows.head(2))));
  check_near(fit_from_json(to_json(stream.fit())).predict(rows), {4, 6, 4});
}

}  // namespace mlr::test
