#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/csv/read_csv.hpp>
#include <mlr/online/streams/streaming_lm.hpp>

#include "support/batches.hpp"
#include "support/files.hpp"

namespace mlr::test {
namespace {

void add_row_by_row(StreamingLm& stream, const DataFrame& frame) {
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    std::vector<Cell> cells;
    for (const std::string& name : frame.names()) {
      const Column& column = frame[name];
      if (column.is_missing(row) || column.is_numeric()) {
        cells.emplace_back(name, column.is_numeric() ? column.values()[row] : na);
      } else if (column.type() == ColumnType::logical) {
        cells.emplace_back(name, column.codes()[row] == 1);
      } else {
        cells.emplace_back(name, column.label(row));
      }
    }
    stream.add_row(cells);
  }
}

/// As frames of `batch_size` rows, as streams of them merged from the last to the first, and as
/// rows.
void check_stream_routes(const BatchCase& test_case, const DataFrame& frame,
                         std::size_t batch_size) {
  const LinearModel model = lm(test_case.formula, frame, test_case.options);
  StreamingLm frames(test_case.formula, test_case.options);
  StreamingLm merged = frames;
  StreamingLm rows = frames;
  for (std::size_t first = 0; first < frame.rows(); first += batch_size) {
    const DataFrame batch = slice_rows(frame, first, first + batch_size);
    frames.add(batch);
    merged = StreamingLm(test_case.formula, test_case.options).add(batch).merge(merged);
  }
  add_row_by_row(rows.add(slice_rows(frame, 0, 3)), slice_rows(frame, 3, frame.rows()));
  for (const StreamingLm* stream : {&frames, &merged, &rows}) {
    CHECK(stream->rows() == frame.rows());
    check_same_fit(stream->fit(), model, frame);
  }
}

}  // namespace

TEST_CASE("streams of frames, of rows and of other streams give the fit of lm") {
  const DataFrame frame = make_irregular_rows(240);
  for (const BatchCase& test_case : make_one_pass_cases()) {
    for (const std::size_t batch_size : {4U, 100U})
      check_stream_routes(test_case, frame, batch_size);
  }
  check_stream_routes({"y ~ t + log(z) + g + factor(k)"}, make_irregular_rows(9000), 2500);
}

TEST_CASE("a stream fits Longley's data as lm does") {
  const DataFrame longley = read_csv(project_file("tests/fixtures/longley.csv"));
  for (const std::size_t batch_size : {1U, 5U})
    check_stream_routes({"Employed ~ ."}, longley, batch_size);
}

TEST_CASE("a stream rescales batches of very different magnitudes") {
  const DataFrame frame = make_irregular_rows(120);
  const auto scale_column = [&](const char* name, double early, double late) {
    Vector<double> values = frame.numbers(name);
    values.head(60) *= early;
    values.tail(60) *= late;
    return DataFrame(frame).set(name, values);
  };
  check_stream_routes({"y ~ x:g + t"}, scale_column("x", 1e200, 1e190), 30);
  check_stream_routes({"y ~ x + t"}, scale_column("x", 0, 1e-200), 30);
  check_stream_routes({"y ~ x + t"}, scale_column("t", 1, -1e-3), 30);
  check_stream_routes({"y ~ x + t", {.weights = "w"}}, scale_column("w", 1e-30, 1e30), 30);
}

TEST_CASE("a stream keeps a factor of many levels as a diagonal block") {
  DataFrame frame = make_irregular_rows(1500);
  std::vector<std::string> ids(frame.rows());
  for (std::size_t row = 0; row < frame.rows(); ++row) ids[row] = std::to_string(row / 5);
  frame.add("id", ids);
  check_stream_routes({"y ~ x + id + h"}, frame, 700);
  CHECK(detail::copy_stream_data(StreamingLm("y ~ x + id").add(frame).state())
            .sums.gram.diagonal()
            .count == 300);
}

TEST_CASE("a stream keeps a declared order of levels") {
  DataFrame declared;
  declared.add("y", {1, 2, 4}).add("g", Column::factor({1, 1, 2}, {"low", "mid", "high"}));
  StreamingLm stream("y ~ g");
  stream.add_row({{"y", 7}, {"g", "high"}}).add(declared).add_row({{"g", "low"}, {"y", 0.5}});
  CHECK(stream.fit().coefficient_names() ==
        std::vector<std::string>{"(Intercept)", "gmid", "ghigh"});
  check_near(stream.fit().coefficients(), {0.5, 1, 5});

  declared.set("g", Column::factor({0, 0, 1}, {"b", "c"}, /*ordered=*/true));
  StreamingLm scored("y ~ as.numeric(g)");
  scored.add(declared).add_row({{"y", 6.5}, {"g", "a"}});
  check_near(scored.fit().coefficients(), {-1, 2.5});
}

TEST_CASE("a stream can be fitted, copied and resumed at any time") {
  const DataFrame frame = make_irregular_rows(200);
  const DataFrame early = slice_rows(frame, 0, 120);
  StreamingLm stream("y ~ x + g + factor(k)");
  add_row_by_row(stream, early);
  const LinearFit before = stream.fit();
  StreamingLm resumed(stream.formula(), stream.options(), stream.state());
  StreamingLm copy = stream;
  for (StreamingLm* extended : {&stream, &resumed, &copy}) {
    add_row_by_row(*extended, slice_rows(frame, 120, 200));
    check_same_fit(extended->fit(), lm(stream.formula(), frame), frame);
  }
  check_same_fit(before, lm(stream.formula(), early), early);
  check_throws<DataError>([&] { StreamingLm("y ~ I(x) + g + factor(k)", {}, copy.state()); },
                          {"not that of"});
  detail::StreamData<double> damaged = detail::copy_stream_data(copy.state());
  damaged.sums.levels.back().pop_back();
  check_throws<DataError>(
      [&] { StreamingLm(copy.formula(), {}, detail::make_stream_state(damaged)); }, {"damaged"});
  CHECK(stream.merge(stream).fit().nobs() == 2 * copy.fit().nobs());
}

TEST_CASE("a call that fails leaves a stream as it was") {
  StreamingLm stream("y ~ log(x) * z + g", {.weights = "w"});
  const auto add = [&](double y, double x, double z, const auto& g, double w) {
    stream.add_row({{"y", y}, {"x", x}, {"z", z}, {"g", g}, {"w", w}});
  };
  for (int i = 1; i <= 9; ++i) add(i * i % 7, i, i % 4, i % 2 == 0 ? "a" : "b", 1);
  const LinearFit before = stream.fit();
  check_throws<DataError>([&] { add(1, -1, 1, "c", 1); }, {"log(x)", "row 10", "x = -1"});
  check_throws<DataError>([&] { add(detail::infinity<double>, 1, 1, "c", 1); },
                          {"'y' is infinite"});
  check_throws<DataError>([&] { add(1, 1, 1, "c", -1); }, {"cannot be negative"});
  check_throws<DataError>([&] { add(1, 1e300, 1e308, "c", 1); }, {"too large"});
  check_throws<DataError>([&] { add(1, 1, 1, 3, 1); }, {"'g' holds numbers here, but labels"});
  check_throws<DataError>([&] { stream.add_row({{"y", 1}}); }, {"no column 'x'"});
  DataFrame invalid;
  invalid.add("y", {1, 2}).add("x", {1, 0}).add("z", {1, 1}).add("g", {"c", "d"}).add("w", {1, 1});
  check_throws<DataError>([&] { stream.add(invalid); }, {"log(x)", "row 2"});
  check_throws<FitError>([&] { stream.merge(StreamingLm("y ~ x")); }, {"different formulas"});
  check_throws<FitError>([&] { stream.merge(StreamingLm(stream.formula())); }, {"weights"});
  CHECK(stream.rows() == 9);
  check_same_numbers(stream.fit().coefficients(), before.coefficients());
  add(1, na, 1, std::optional<std::string>(), 1);
  CHECK(stream.fit().dropped_as_missing() == 1);
}

TEST_CASE("a stream rejects transforms and options that need all rows at once") {
  const DataFrame frame = make_irregular_rows(50);
  for (const std::string term :
       {"poly(x, 2)", "scale(x)", "mean(x)", "median(x)", "cut(x, 3)", "ns(x, knots = 0)",
        "bs(x, df = 5, Boundary.knots = c(-4, 4))", "as.numeric(g)", "factor(k, labels = \"k\")"}) {
    check_throws<FitError>([&] { StreamingLm("y ~ " + term).add(frame); },
                           {term.substr(0, 8), "must learn from all rows"});
  }
  check_throws<FitError>([&] { StreamingLm("y ~ I(ordered(k) > 7)").add(frame); },
                         {"list the levels"});
  check_throws<FitError>([] { StreamingLm("y ~ x", {.cluster = "g"}); }, {"second pass"});
  check_throws<FitError>([] { StreamingLm("y ~ x", {.method = Method::qr}); }, {"automatic"});
  check_throws<FormulaError>([] { StreamingLm("~ x"); }, {"no response"});
  check_throws<FormulaError>([&] { StreamingLm("y ~ flg").add(frame); }, {"'flg'", "flag"});
  check_throws<DataError>([] { StreamingLm("y ~ x").fit(); }, {"no rows"});
  check_throws<DataError>([&] { StreamingLm("y ~ x").add(frame.head(3)).fit(); },
                          {"3 are incomplete"});
  check_throws<DataError>([&] { StreamingLm("y ~ h").add(frame.head(9)).fit(); },
                          {"only the level"});
}

TEST_CASE("streams work in float and long double") {
  const auto fit_slope = []<Scalar T>(T) {
    BasicStreamingLm<T> stream("y ~ sqrt(x) + g");
    for (int i = 0; i < 8; ++i)
      stream.add_row({{"y", 3 * i + i % 2}, {"x", i * i}, {"g", i % 2 == 1}});
    return stream.fit().coefficients()[1];
  };
  CHECK(fit_slope(0.0F) == Near{3, 1e-6});
  CHECK(fit_slope(0.0L) == Near{3, 1e-15});
}

}  // namespace mlr::test
