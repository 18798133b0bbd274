// From a CSV file to a printed summary beside fread and fixest; lm_csv's memory; and the cost of
// adding one row to a stream.

#include <array>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/lm.hpp>
#include <mlr/online/streams/lm_csv.hpp>
#include <mlr/online/streams/streaming_lm.hpp>

#include "harness.hpp"
#include "memory.hpp"
#include "script_peers.hpp"

namespace bench::streams {

/// Writes a problem's rows, `copies` times over.
inline void write_problem(const Problem& problem, const std::filesystem::path& path, int copies) {
  std::string rows;
  for (mlr::Index i = 0; i < problem.x.rows(); ++i) {
    for (mlr::Index j = 0; j < problem.x.cols(); ++j) {
      std::array<char, 32> text{};
      const double value = j == 0 ? problem.y[i] : problem.x(i, j);
      char* const first = text.data();
      rows.append(
          first, std::to_chars(first, first + text.size(), value, std::chars_format::fixed, 6).ptr);
      rows += j + 1 < problem.x.cols() ? ',' : '\n';
    }
  }
  std::ofstream out(path, std::ios::binary);
  out << 'y';
  for (mlr::Index j = 1; j < problem.x.cols(); ++j) out << ",x" << j;
  out << '\n';
  for (int copy = 0; copy < copies; ++copy) out << rows;
}

template <class Fit>
double print_summary(const Fit& fit) {
  std::ostringstream out;
  out << fit.summary();
  do_not_optimize(out);
  return fit.std_errors()[1];
}

inline void time_file_to_summary() {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path() / "data.csv";
  const Problem problem(1'000'000, 20);
  write_problem(problem, file, 1);
  const Job streamed = [&] { return print_summary(mlr::lm_csv("y ~ .", file)); };
  const std::vector<Timing> own =
      time_jobs({streamed, [&] { return print_summary(mlr::lm("y ~ .", mlr::read_csv(file))); }});
  const std::string threads = std::to_string(mlr::detail::count_available_cores());
  const Timing peer =
      ScriptPeers().r("library(data.table); library(fixest); setDTthreads(" + threads +
                          "); setFixest_nthreads(" + threads + ")",
                      "{ m <- feols(y ~ " + problem.terms() + ", fread('" + file.string() +
                          "', showProgress = FALSE)); capture.output(summary(m)); se(m)[[2]] }",
                      3);
  const std::string name = std::to_string(std::filesystem::file_size(file) / 1'000'000) +
                           " MB file to a printed summary, ";
  report_ratio(name + "lm_csv", "fread and fixest", peer, own[0], 3);
  report_ratio(name + "read_csv and lm", "fread and fixest", peer, own[1], 3);

  if (!quick) write_problem(problem, file, 10);
  constexpr double max_megabytes = 64;
  const double megabytes = measure_peak_megabytes(streamed);
  std::printf("| lm_csv's memory, %.1f GB file | | | %.1f MB | | under %.0f MB%s |\n",
              static_cast<double>(std::filesystem::file_size(file)) / 1e9, megabytes, max_megabytes,
              megabytes < max_megabytes ? "" : " (short)");
}

inline void time_single_rows() {
  constexpr int rows = 1'000'000;
  const Problem problem(rows, 3);
  const std::array<const char*, 5> labels = {"north", "south", "east", "west", "centre"};
  for (const char* formula : {"y ~ a + b + c", "y ~ log(a + 2) + b * g + I(c^2)"}) {
    const Job add = [&] {
      mlr::StreamingLm stream(formula);
      for (int i = 0; i < rows; ++i) {
        stream.add_row({{"y", problem.y[i]},
                        {"a", problem.x(i, 1)},
                        {"b", problem.x(i, 2)},
                        {"c", problem.x(i, 3)},
                        {"g", labels[static_cast<std::size_t>(i) % labels.size()]}});
      }
      return stream.fit().sigma();
    };
    std::printf("| StreamingLm::add_row, %s | | | %s | | |\n", formula,
                format_duration(time_jobs({add}, 3)[0].seconds / rows).c_str());
  }
}

inline const Suite suite("lm_csv", [] {
  time_file_to_summary();
  time_single_rows();
});

}  // namespace bench::streams
