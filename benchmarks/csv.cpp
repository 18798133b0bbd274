// read_csv beside data.table's fread, on the same files and with the same number of threads.

#include <array>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <mlr/csv/read_csv.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::csv {

namespace fs = std::filesystem;
using Random = std::mt19937_64;
using CellGenerator = std::function<std::string(Random&)>;

std::string random_number(Random& random) {
  std::array<char, 32> text{};
  const double value = std::normal_distribution<double>()(random);
  char* const first = text.data();
  return {first, std::to_chars(first, first + text.size(), value, std::chars_format::fixed, 6).ptr};
}

std::string random_count(Random& random) { return std::to_string(random() % 100'000); }

std::string random_date(Random& random) {
  const std::size_t day = random();
  return std::to_string(1990 + day % 35) + "-0" + std::to_string(1 + day / 35 % 9) + '-' +
         std::to_string(10 + day / 315 % 19);
}

CellGenerator random_label(const std::string& prefix, std::size_t levels,
                           const std::string& suffix = "") {
  return [=](Random& random) { return prefix + std::to_string(random() % levels) + suffix; };
}

struct Workload {
  const char* name;
  std::vector<CellGenerator> columns;
};

std::vector<Workload> make_workloads(std::size_t rows) {
  const CellGenerator quoted_number = [](Random& random) {
    return '"' + random_number(random) + '"';
  };
  return {{"21 numbers", std::vector<CellGenerator>(21, random_number)},
          {"numbers, counts and text",
           {random_number, random_label("group_", 5), random_number, random_count,
            random_label("region_", 50), random_number, random_label("product_", 1000),
            random_count, random_label("customer_", 20'000), random_number}},
          {"all quoted, with line breaks",
           {quoted_number, random_label("\"Smith, J. ", 1000, "\""), quoted_number,
            random_label(R"("the ""best"" of )", 50, "\""), quoted_number,
            random_label("\"first line\nline ", 200, "\"")}},
          {"dates and numbers",
           {random_date, random_number, random_number, random_count, random_number}},
          {"identifiers and numbers",
           {random_label("id", 1000 * rows), random_number, random_number, random_count,
            random_number}}};
}

void write_file(const fs::path& path, const std::vector<CellGenerator>& columns, std::size_t rows) {
  Random random(1);
  std::ofstream out(path, std::ios::binary);
  for (std::size_t row = 0; row <= rows; ++row) {
    std::string line;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      line += row == 0 ? 'x' + std::to_string(i) : columns[i](random);
      line += i + 1 < columns.size() ? ',' : '\n';
    }
    out << line;
  }
}

Timing select_faster(const Timing& a, const Timing& b) { return a.seconds < b.seconds ? a : b; }

inline const Suite suite("csv", [] {
  constexpr std::size_t rows = 1'000'000;
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "data.csv";
  for (const Workload& workload : make_workloads(rows)) {
    write_file(file, workload.columns, rows);
    // The two alternate, since a shared machine's speed varies from second to second.
    Timing own;
    Timing peer;
    for (int round = 0; round < 3; ++round) {
      const Job read = [&] { return mlr::read_csv(file).numbers("x2")[rows - 1]; };
      own = select_faster(own, time_jobs({read}, 3)[0]);
      peer = select_faster(peer, ScriptPeers().r("library(data.table); setDTthreads(0)",
                                                 "as.numeric(tail(fread('" + file.string() +
                                                     "', showProgress = FALSE)$x2, 1))",
                                                 3));
    }
    report_ratio(
        "read_csv, " + std::to_string(fs::file_size(file) / 1'000'000) + " MB, " + workload.name,
        "fread", peer, own, 1);
  }
});

}  // namespace bench::csv
