// Tries every limit, and large inputs below the limits, each in a process that may use 1 GB and 2
// seconds of processor time. Then measures how costs grow at ten times the size. For Linux.

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <mlr/json.hpp>
#include <mlr/online.hpp>
#include <mlr/selection.hpp>

namespace {

using mlr::DataFrame;
using std::size_t;

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

/// `y`, the numbers x1, x2, ..., and the factors `f` and `g` if they are given levels.
DataFrame frame(size_t rows, size_t columns, size_t levels = 0) {
  std::mt19937_64 random(rows);
  std::vector<std::string> names;
  std::vector<DataFrame::Column> numbers;
  for (size_t j = 0; j <= columns; ++j) {
    std::vector<double> values(rows);
    for (double& value : values) value = static_cast<double>(random() >> 11) * 0x1p-53;
    names.push_back(j == 0 ? "y" : 'x' + std::to_string(j));
    numbers.push_back(DataFrame::Column::numeric(std::move(values)));
  }
  DataFrame data(std::move(names), std::move(numbers));
  if (levels == 0) return data;
  for (const size_t step : {size_t{1}, size_t{7}}) {
    std::vector<std::string> labels(rows);
    for (size_t i = 0; i < rows; ++i) labels[i] = std::to_string((i * step + i / levels) % levels);
    data.add(step == 1 ? "f" : "g", labels);
  }
  return data;
}

void read(const std::string& text) {
  std::istringstream in(text);
  mlr::read_csv(in);
}

struct Usage {
  bool passed;
  double seconds;
  double megabytes;
};

/// Runs `action` in a capped process. It must throw an error that holds `refusal`, or, if that is
/// empty, succeed.
Usage run_capped(const std::function<void()>& action, const std::string& refusal) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit memory{1 << 30, 1 << 30};
    const rlimit time{2, 2};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CPU, &time);
    try {
      action();
    } catch (const std::exception& error) {
      if (!refusal.empty() && std::string(error.what()).find(refusal) != std::string::npos)
        _exit(0);
      std::fprintf(stderr, "%.300s\n", error.what());
      _exit(1);
    }
    _exit(refusal.empty() ? 0 : 1);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {status == 0, seconds(usage.ru_utime) + seconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

class Checks {
 public:
  bool passed() const { return passed_; }

  void call(const std::string& name, const std::string& refusal,
            const std::function<void()>& action) {
    const Usage usage = run_capped(action, refusal);
    passed_ = passed_ && usage.passed;
    const char* const outcome = refusal.empty() ? "done" : "refused";
    std::printf("%-56.56s %-8s %5.2f s %5.0f MB\n", name.c_str(), usage.passed ? outcome : "FAILED",
                usage.seconds, usage.megabytes);
  }

  void fit(const std::string& formula, const std::string& refusal, size_t rows, size_t columns,
           size_t levels = 0, const mlr::LmOptions& options = {}) {
    const std::string name = formula.substr(0, 28) + ", " + std::to_string(rows) + " x " +
                             std::to_string(columns) + ", " + std::to_string(levels) + " levels";
    call(name, refusal,
         [&] { to_string(mlr::lm(formula, frame(rows, columns, levels), options).summary()); });
  }

 private:
  bool passed_ = true;
};

void check_formulas(Checks& checks) {
  checks.fit("y ~ x1" + repeated("+x1", 400'000), "bytes long", 9, 1);
  checks.fit("y ~ x1" + repeated(" + x1", 190'000), "", 9, 1);
  checks.fit("y ~ " + repeated("(", 500'000), "levels deep", 9, 1);
  checks.fit("y ~ I(x1" + repeated("+x1", 300'000) + ")", "1000", 9, 1);
  checks.fit("y ~ .^20", "expands to more", 9, 30);
  checks.fit("y ~ .^2", "expands to more", 9, 5000);
  checks.fit("y ~ .^14" + repeated("+.^14", 1000), "expand", 9, 14);
  checks.fit("y ~ .^16", "too large to expand", 9, 16);
  checks.fit("y ~ .", "max_numeric_columns", 9, 50'000);
  checks.fit("y ~ poly(x1, 1e9)", "200", 1000, 1);
  checks.fit("y ~ poly(x1, x2, x3, degree = 150)", "200", 1000, 3);
  checks.fit("y ~ bs(x1, df = 1e9)", "200", 1000, 1);
  checks.fit("y ~ bs(x1, degree = 11)", "10", 1000, 1);
  checks.fit("y ~ cut(x1, seq(0, 1, 1e-12))", "100000", 1000, 1);
  checks.fit("y ~ cut(x1, 1e9)", "100000", 1000, 1);
  checks.fit("y ~ cut(x1, 1e5)", "", 1000, 1);
  checks.fit("y ~ bs(x1, df = 200):bs(x2, df = 200)", "max_numeric_columns", 1000, 2);
}

void check_factors(Checks& checks) {
  checks.fit("y ~ f:g", "max_design_columns", 600'000, 1, 600'000);
  checks.fit("y ~ factor(x1)", "max_design_columns", 1'000'000, 1);
  checks.fit("y ~ f * g", "max_design_columns", 200'000, 1, 100'000);
  checks.fit("y ~ interaction(f, g)", "max_design_columns", 200'000, 1, 100'000);
  checks.fit("y ~ f + g", "max_dense_columns", 200'000, 1, 100'000);
  checks.fit("y ~ f * x1", "max_dense_columns", 200'000, 1, 100'000);
  checks.fit("y ~ f * g", "max_matrix_cells", 200'000, 1, 700);
  checks.fit("y ~ f + x1", "", 200'000, 1, 100'000);
  checks.fit("y ~ f + x1", "", 100'000, 1, 100'000);
  checks.fit("y ~ f", "max_dense_columns", 200'000, 1, 100'000, {.method = mlr::Method::qr});
  checks.fit("y ~ f", "max_dense_columns", 200'000, 1, 100'000, {.cluster = "g"});
  checks.fit("y ~ x1", "", 200'000, 1, 100'000, {.cluster = "f", .second_cluster = "g"});
  checks.fit("y ~ C(f, contr.helmert)", "max_contrast_weights", 200'000, 1, 100'000);
  checks.fit("y ~ ordered(f)", "polynomial", 200'000, 1, 100'000);
}

void check_uses(Checks& checks) {
  const auto many_levels = [] { return mlr::lm("y ~ f + x1", frame(200'000, 1, 100'000)); };
  checks.call("vcov of 100,000 levels", "max_matrix_cells", [&] { many_levels().vcov(); });
  checks.call("anova of 100,000 levels", "", [&] { anova(many_levels()); });
  checks.call("drop1 of 100,000 levels", "", [&] { drop1(many_levels()); });
  checks.call("pairs of 100,000 levels", "max_compared_levels",
              [&] { pairwise_differences(many_levels(), "f"); });
  checks.call("design matrix of 100,000 levels", "max_design_matrix_cells",
              [] { mlr::DesignMatrix("y ~ f", frame(200'000, 1, 100'000)); });
  checks.call("nested hypothesis", "max_hypothesis_depth",
              [] { linear_hypothesis(mlr::lm("y ~ x1", frame(9, 1)), repeated("(", 500'000)); });
  checks.call("best subsets of 2,000 levels", "max_subset_columns",
              [] { mlr::best_subsets("y ~ f + x1", frame(4000, 1, 2000)); });
  checks.call("best subsets of 100 terms", "max_unbounded_subset_terms",
              [] { mlr::best_subsets("y ~ .", frame(1000, 100)); });
  checks.call("2e9 replicates", "max_result_cells",
              [] { bootstrap(mlr::lm("y ~ x1", frame(9, 1)), {.replicates = 2'000'000'000}); });
  checks.call("100,000 groups of 100,000 levels", "exceeds max_",
              [] { mlr::lm_by("y ~ f", frame(200'000, 1, 100'000), "g"); });
  checks.call("windows of 5,000 levels", "max_window_bytes",
              [] { mlr::rolling_lm("y ~ f", frame(20'000, 1, 5000), {.window = 10'000}); });
  checks.call("a stream of two factors of 100,000 levels", "max_dense_columns",
              [] { mlr::StreamingLm("y ~ f + g").add(frame(200'000, 1, 100'000)); });
  checks.call("CSV of 5e6 columns", "columns", [] { read(repeated("a,", 5'000'000) + "\n"); });
  checks.call("CSV with a cell of 100 MB", "longer than",
              [] { read("a,b\n1,2\n3,\"" + std::string(100 << 20, 'x')); });
  checks.call("CSV of 100,000 columns", "", [] {
    read(repeated("a,", 99'999) + "a\n" + repeated(repeated("1,", 99'999) + "1\n", 5));
  });
}

void check_saved_files(Checks& checks) {
  const auto path = std::filesystem::temp_directory_path() / ("mlr-" + std::to_string(getpid()));
  std::ofstream(path) << '{';
  std::filesystem::resize_file(path, mlr::max_saved_bytes + 1);  // It is sparse.
  checks.call("saved file of 4 GB", "max_saved_bytes", [&] { mlr::load_fit(path); });
  std::filesystem::remove(path);
  checks.call("nested saved file", "max_saved_nesting",
              [] { mlr::fit_from_json(repeated("[", 5'000'000)); });
}

/// Times include making the data, which is also what takes the memory.
void check_growth(Checks& checks) {
  for (const size_t factor : {size_t{1}, size_t{10}}) {
    checks.fit("y ~ .", "", 300'000 * factor, 10);
    checks.fit("y ~ .", "", 20'000, 50 * factor);
    checks.fit("y ~ f + x1", "", 400'000, 1, 20'000 * factor);
    checks.call(std::to_string(9000 * factor) + " terms expanded", "",
                [&] { mlr::Formula("y ~ .").terms(frame(1, 9000 * factor).names()); });
  }
}

}  // namespace

int main() {
  Checks checks;
  check_formulas(checks);
  check_factors(checks);
  check_uses(checks);
  check_saved_files(checks);
  check_growth(checks);
  return checks.passed() ? 0 : 1;
}
