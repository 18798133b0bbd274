#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <mlr/lm.hpp>

#include "support/generated_data.hpp"
#include "support/model_records.hpp"

namespace mlr::test {
namespace {

constexpr double r_tolerance = 1e-8;

// -ffast-math flushes subnormal numbers to zero, also within the sum that gives a tail.
#ifdef __FAST_MATH__
constexpr double p_value_floor = 1e-290;
#else
constexpr double p_value_floor = 1e-300;
#endif

/// A value that should be 0 is rounding noise in R, so 1e-12 of the largest is allowed.
template <class Values>
void check_as_in_r(const Values& actual, const ModelRecord& record, const std::string& key) {
  INFO(key);
  const std::vector<double> expected = record.numbers(key);
  double largest = 0;
  for (const double value : expected) {
    if (!is_missing(value)) largest = std::max(largest, std::abs(value));
  }
  check_near(actual, expected, r_tolerance,
             key.ends_with("p_values") ? p_value_floor : 1e-4 * largest);
}

void check_anova_as_in_r(const LinearModel& m, const ModelRecord& record) {
  const std::vector<AnovaRow> rows = anova(m).rows;
  CHECK(detail::extract_field(rows, &AnovaRow::term) == record.fields.at("anova_terms"));
  const std::vector<Index> df = detail::extract_field(rows, &AnovaRow::df);
  check_near(std::vector<double>(df.begin(), df.end()), record.numbers("anova_df"), 0);
  check_as_in_r(detail::extract_field(rows, &AnovaRow::sum_sq), record, "anova_squares");
  check_as_in_r(detail::extract_field(rows, &AnovaRow::p_value), record, "anova_p_values");
}

void check_predictions_as_in_r(const LinearModel& m, const ModelRecord& record) {
  std::vector<std::size_t> seen;
  for (const double row : record.numbers("seen")) seen.push_back(static_cast<std::size_t>(row));
  for (std::size_t row = 0; row < record.new_rows.rows(); ++row) {
    if (std::ranges::find(seen, row) != seen.end()) continue;
    try {  // An unseen level is an error, unless its row lacks an input anyway.
      CHECK(m.predict(record.new_rows.take({row}), {}).status[0] == RowStatus::missing);
    } catch (const DataError& error) {
      check_contains(error.what(), {"level"});
    }
  }
  const Prediction prediction = m.predict(record.new_rows.take(seen), {});
  check_as_in_r(prediction.fit, record, "predictions");
  check_as_in_r(prediction.std_error, record, "prediction_errors");
}

/// The residuals, the coefficients and the footer.
std::vector<std::string> split_summary_blocks(const std::string& text, std::size_t first) {
  std::vector<std::string> blocks;
  while (blocks.size() < 3) {
    const std::size_t end = std::min(text.find("\n\n", first), text.size() - 1);
    blocks.push_back(text.substr(first, end - first));
    first = std::min(end + 2, text.size());
  }
  return blocks;
}

/// Returns whether a block was skipped, because it differs where R prints noise or a tie.
bool check_summary_as_in_r(const LinearModel& m, const ModelRecord& record) {
  const Summary summary = m.summary();
  const ResidualSummary<double> residuals = summary.residuals.value_or(ResidualSummary<double>{});
  // What an skipped block shows is still checked, as numbers.
  if (residuals.values.empty()) {
    check_as_in_r(residuals.quartiles, record, "residuals");
  } else {
    check_as_in_r(residuals.values, record, "residuals");
  }
  const std::string text = printed(summary);
  const std::vector<std::string> actual = split_summary_blocks(text, text.find("\n\n") + 2);
  const std::vector<std::string> expected = split_summary_blocks(record.summary, 0);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (record.fields.at("fragile").at(i) == "0") CHECK(actual[i] == expected[i]);
  }
  return actual != expected;
}

/// Returns whether a block of the summary was skipped.
bool check_model_as_in_r(const LinearModel& m, const ModelRecord& record) {
  CHECK(m.coefficient_names() == record.fields.at("names"));
  check_as_in_r(m.coefficients(), record, "estimates");
  check_as_in_r(m.std_errors(), record, "errors");
  check_as_in_r(m.p_values(), record, "p_values");
  check_anova_as_in_r(m, record);
  check_predictions_as_in_r(m, record);
  return check_summary_as_in_r(m, record);
}

void check_models_as_in_r(const std::filesystem::path& path, std::size_t min_count) {
  const std::vector<ModelRecord> records = read_model_records(path);
  CHECK(records.size() >= min_count);
  std::size_t skipped = 0;
  for (const ModelRecord& record : records) {
    const std::string& weights = record.fields.at("weights").at(0);
    INFO("model ", &record - records.data(), ": ", record.formula, ", weights ", weights);
    try {
      const LinearModel m = lm(record.formula, record.data, {.weights = weights});
      if (check_model_as_in_r(m, record)) ++skipped;
    } catch (const Error& error) {
      FAIL_CHECK(std::string(error.what()));
    }
  }
  MESSAGE(skipped, " of ", records.size(), " summaries differ where R prints noise or a tie");
}

/// The fixture, or the file that the environment `variable` names instead.
std::filesystem::path find_model_file(const char* variable, const char* fixture) {
  const char* const path = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  return path != nullptr ? path : project_file("tests/fixtures") / fixture;
}

/// Fills in the rows that R generated.
void generate_record_rows(ModelRecord& record) {
  const auto get_size = [&](const char* key) { return std::stoull(record.fields.at(key).at(0)); };
  GeneratedShape shape{get_size("seed"), get_size("rows"), get_size("group_count"),
                       get_size("extra_columns")};
  record.data = generate_frame(shape, record.fields.at("columns"));
  ++shape.seed;
  shape.row_count = 8;
  record.new_rows = generate_frame(shape, record.fields.at("columns"));
}

/// Fits on three threads. A formula that calls spy(x), which returns x, reveals whether a worker
/// read any rows. The caller may take every chunk before a worker starts, so that is retried.
LinearModel fit_on_threads(const ModelRecord& record, std::map<std::string, int>& path_counts) {
  constexpr int max_attempts = 100;
  const auto worker_ran = std::make_shared<std::atomic<bool>>(false);
  Formula formula(record.formula);
  formula.define("spy", [worker_ran, caller = std::this_thread::get_id()](double x) {
    if (std::this_thread::get_id() != caller) *worker_ran = true;
    return x;
  });
  const bool has_spy = record.formula.find("spy(") != std::string::npos;
  for (int attempt = 1;; ++attempt) {
    LinearModel m =
        lm(formula, record.data, {.weights = record.fields.at("weights").at(0), .threads = 3});
    if (*worker_ran) ++path_counts["threaded"];
    if (*worker_ran || !has_spy || attempt == max_attempts) return m;
  }
}

/// R cannot hold the indicators of so many levels, so it fitted columns centred within them.
void check_within_fit_as_in_r(const LinearModel& m, const ModelRecord& record) {
  std::vector<double> estimates;
  std::vector<double> errors;
  for (const std::string& name : record.fields.at("slope_names")) {
    estimates.push_back(m.coefficient(name).estimate);
    errors.push_back(m.coefficient(name).std_error);
  }
  check_as_in_r(estimates, record, "estimates");
  check_as_in_r(errors, record, "errors");
  check_anova_as_in_r(m, record);
  check_as_in_r(m.predict(record.new_rows), record, "predictions");
}

void check_robust_errors_as_in_r(const ModelRecord& record) {
  LmOptions options = robust_options(record);
  options.threads = 3;
  const LinearModel m = lm(record.formula, record.data, options);
  check_as_in_r(m.coefficients(), record, "estimates");
  check_as_in_r(m.std_errors(), record, "robust_errors");
}

}  // namespace

TEST_CASE("large models agree with R on every path of the solver") {
  const std::map<Arithmetic, std::string> arithmetic_names{{Arithmetic::working, "working"},
                                                           {Arithmetic::refined, "refined"},
                                                           {Arithmetic::twice, "double-word"}};
  std::map<std::string, int> path_counts;
  const auto records =
      read_model_records(find_model_file("MLR_LARGE_MODELS", "agreement_large.txt"));
  for (std::size_t i = 0; i < records.size(); ++i) {
    ModelRecord record = records[i];
    INFO("model ", i, ": ", record.formula, ", rows ", record.fields.at("rows").at(0));
    generate_record_rows(record);
    try {
      const LinearModel m = fit_on_threads(record, path_counts);
      ++path_counts[detail::Access::solution(m).absorbed ? "absorbed"
                                                         : arithmetic_names.at(m.arithmetic())];
      if (record.fields.contains("slope_names")) {
        check_within_fit_as_in_r(m, record);
      } else {
        check_model_as_in_r(m, record);
      }
      if (record.fields.contains("covariance")) check_robust_errors_as_in_r(record);
    } catch (const Error& error) {
      FAIL_CHECK(std::string(error.what()));
    }
  }
  std::string counts;
  for (const std::string path : {"working", "refined", "double-word", "absorbed", "threaded"}) {
    CHECK_MESSAGE(path_counts[path] > 0, "no model took the ", path, " path");
    counts += ", " + path + ' ' + std::to_string(path_counts[path]);
  }
  MESSAGE(records.size(), " large models", counts);
}

TEST_CASE("random models agree with R") {
  check_models_as_in_r(find_model_file("MLR_RANDOM_MODELS", "agreement_random.txt"), 300);
}

TEST_CASE("textbook models agree with R") {
  check_models_as_in_r(project_file("tests/fixtures/agreement_real.txt"), 25);
}

}  // namespace mlr::test
