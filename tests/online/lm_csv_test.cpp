#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/csv/read_csv.hpp>
#include <mlr/csv/write_csv.hpp>
#include <mlr/online/streams/lm_csv.hpp>

#include "csv/csv_text.hpp"
#include "support/batches.hpp"
#include "support/files.hpp"

namespace mlr::test {
namespace {

/// Enough rows for several batches, most of whose bytes are in a column that no fit reads.
constexpr std::size_t long_csv_rows = 1200;

std::string make_long_csv(const DataFrame& frame) {
  std::ostringstream out;
  write_csv(DataFrame(frame).add("pad", std::vector(frame.rows(), std::string(9000, 'p'))), out);
  return out.str();
}

/// `make_long_csv` of y, x and g, with this text as the last cell of g.
std::string make_long_csv_ending(const std::string& last) {
  std::vector<std::string> g;
  for (std::size_t row = 1; row < long_csv_rows; ++row) g.push_back(std::to_string(row % 3));
  g.push_back(last);
  return make_long_csv(make_irregular_rows(long_csv_rows).select({"y", "x"}).add("g", g));
}

/// Returns the number of passes that reported progress.
std::size_t check_csv_fit(const BatchCase& test_case, const std::string& text,
                          const DataFrame& frame, const CsvOptions& csv = {}) {
  std::istringstream in(text);
  CsvProgress last;
  const LinearFit fit =
      lm_csv(test_case.formula, in, test_case.options, csv, [&](const CsvProgress& progress) {
        last = progress;
        return true;
      });
  check_same_fit(fit, lm(test_case.formula, frame, test_case.options), frame);
  CHECK(last.rows == frame.rows());
  CHECK(last.bytes_read == last.total_bytes);
  return last.pass;
}

/// A frame in batches of `batch_size` rows.
class SlicedFrame : public detail::Batches<double> {
 public:
  SlicedFrame(const DataFrame& frame, std::size_t batch_size) {
    for (std::size_t first = 0; first < frame.rows(); first += batch_size)
      slices_.push_back(slice_rows(frame, first, first + batch_size));
  }

  void for_each(detail::BatchVisitor<double> visit) override {
    for (std::size_t i = 0; i < slices_.size(); ++i) visit({slices_[i], i * slices_[0].rows()});
  }

 private:
  std::vector<DataFrame> slices_;
};

LinearFit fit_in_batches(const BatchCase& test_case, const DataFrame& frame,
                         std::size_t batch_size) {
  SlicedFrame batches(frame, batch_size);
  const detail::Schema schema =
      detail::make_blank_schema<double>(test_case.formula, test_case.options, frame);
  return detail::solve_batches(
      detail::sum_in_passes<double>(test_case.formula, test_case.options, schema, batches),
      batches);
}

}  // namespace

TEST_CASE("lm_csv gives the fit of lm, and reads again only if it must") {
  std::ostringstream out;
  write_csv(make_irregular_rows(240), out);
  const DataFrame frame = read_csv_text(out.str());
  for (const BatchCase& test_case : make_one_pass_cases())
    CHECK(check_csv_fit(test_case, out.str(), frame) == 1);
  for (const BatchCase& test_case : make_multi_pass_cases())
    CHECK(check_csv_fit(test_case, out.str(), frame) > 1);
  check_csv_fit({"y ~ ."}, out.str(), frame.select({"g", "y", "x"}), {.columns = {"g", "y", "x"}});
  const DataFrame longley = read_csv(project_file("tests/fixtures/longley.csv"));
  check_same_fit(lm_csv("Employed ~ .", project_file("tests/fixtures/longley.csv")),
                 lm("Employed ~ .", longley), longley);
}

TEST_CASE("learned transforms and robust errors do not depend on how rows are batched") {
  const DataFrame frame = make_irregular_rows(240);
  for (const BatchCase& test_case : make_multi_pass_cases())
    check_same_fit(fit_in_batches(test_case, frame, 17),
                   lm(test_case.formula, frame, test_case.options), frame);
  const BatchCase unit_leverage{"y ~ x + I(t < 1700000014)", {.covariance = Covariance::hc3}};
  REQUIRE(lm(unit_leverage.formula, frame, unit_leverage.options).warnings().size() == 1);
  check_contains(fit_in_batches(unit_leverage, frame, 3).warnings().at(0).message,
                 {"is 1 in row 5,"});
}

TEST_CASE("lm_csv fits a file of several batches, also from a pipe") {
  const std::string text = make_long_csv(make_irregular_rows(long_csv_rows));
  const DataFrame frame = read_csv_text(text);
  check_csv_fit({"y ~ scale(t) + g", {.cluster = "firm"}}, text, frame);
  CsvPipe pipe(text);
  std::size_t batches = 0;
  const auto count = [&](const CsvProgress&) { return ++batches > 0; };
  check_same_fit(lm_csv("y ~ t + g * h", pipe, {}, {}, count), lm("y ~ t + g * h", frame), frame);
  CHECK(batches > 1);

  const auto from_pipe = [&](const char* formula, const LmOptions& options) {
    CsvPipe fresh_pipe(text);
    lm_csv(formula, fresh_pipe, options);
  };
  check_throws<DataError>([&] { from_pipe("y ~ poly(x, 2)", {}); }, {"pipe", "poly(x, 2)"});
  check_throws<DataError>([&] { from_pipe("y ~ x", {.cluster = "g"}); }, {"pipe", "second pass"});
  std::istringstream in(text);
  check_throws<Cancelled>(
      [&] { lm_csv("y ~ x", in, {}, {}, [](const CsvProgress&) { return false; }); },
      {"cancelled"});
}

TEST_CASE("lm_csv lets the last row of a file change what a column holds") {
  const std::string text = make_long_csv_ending("none");
  const DataFrame frame = read_csv_text(text);
  check_csv_fit({"y ~ x + factor(g)"}, text, frame);
  check_csv_fit({"y ~ x + (factor(g) == \"none\")"}, text, frame);
  std::istringstream in(text);
  check_throws<DataError>([&] { lm_csv("y ~ g", in); }, {"'g' cannot be used", "line 1201"});
  CsvPipe pipe(text);
  check_throws<DataError>([&] { lm_csv("y ~ factor(g)", pipe); }, {"'g'", "pipe"});
}

TEST_CASE("lm_csv counts an invalid row from the top of the file, and names the file") {
  std::istringstream in(make_long_csv_ending("-1"));
  check_throws<DataError>([&] { lm_csv("y ~ sqrt(g)", in); }, {"row 1200, where g = -1"});
  const auto cars = project_file("examples/data/mtcars.csv");
  check_throws<DataError>([&] { lm_csv("mpg ~ log(am)", cars); }, {"mtcars.csv", "row 4"});
  check_throws<FormulaError>([&] { lm_csv("mpg ~ wtt", cars); }, {"'wtt'", "'wt'"});
  std::istringstream header_only("y,x\n");
  check_throws<DataError>([&] { lm_csv("y ~ x", header_only); }, {"no rows"});
}

}  // namespace mlr::test
