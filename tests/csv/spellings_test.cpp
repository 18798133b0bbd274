#include <concepts>
#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/reader.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {
namespace {

struct SpelledCell {
  std::string cell;
  std::string expected_spelling{};
};

/// Repeats `cells` over several batches, so that each is met before and after the type is known.
template <Scalar T>
void check_csv_spellings(const std::vector<SpelledCell>& cells) {
  constexpr std::size_t row_count = 200;
  std::string text = "n;x\n";
  for (std::size_t row = 0; row < row_count; ++row)
    text.append("0.5;").append(cells[row % cells.size()].cell) += '\n';
  for (const std::size_t chunk_bytes : {20U, 0U}) {
    std::istringstream in(text);
    const BasicColumn<T> column =
        detail::csv::Reader<T>(in, {}, {.chunk_bytes = chunk_bytes}).read_all()["x"];
    REQUIRE(column.type() != ColumnType::factor);
    for (std::size_t row = 0; row < row_count; ++row) {
      const auto& [cell, expected] = cells[row % cells.size()];
      const std::string actual(
          detail::Access::spellings(column) ? detail::Access::spellings(column)->find(row) : "");
      REQUIRE_MESSAGE(actual == expected, cell);
    }
  }
}

}  // namespace

TEST_CASE_TEMPLATE("csv: cells that a number does not reproduce keep their spelling", T, float,
                   double, long double) {
  check_csv_spellings<T>({{"1234567890123456001", "1234567890123456001"},
                          {"\"-9007199254740993\"", "-9007199254740993"},
                          {"9007199254740992", "9007199254740992"},
                          {std::string(60, '7'), std::string(60, '7')},
                          {"16777217", std::same_as<T, float> ? "16777217" : ""},
                          {"+1,234,567,890,123,456,001", "1234567890123456001"},
                          {"1234567890123456001.00", "1234567890123456001"},
                          {"1234567890123456001.5"},
                          {"1e30"},
                          {"Inf"}});
  check_csv_spellings<T>(
      {{"01067", "01067"}, {"1067"}, {"-007", "-007"}, {"00", "00"}, {"0"}, {"0.5"}, {"01.5"}});
  check_csv_spellings<T>({{"1"}, {"N/A", "N/A"}, {"\"NA\"", "NA"}, {"NA"}, {""}});
  check_csv_spellings<T>({{"TRUE"}, {"null", "null"}});
  const std::string seconds = std::same_as<T, float> ? "1706707801" : "";
  check_csv_spellings<T>(
      {{"2024-01-31 13:30:01", seconds}, {"31.01.2024 13:30:01", seconds}, {"1970-01-02 00:00"}});
}

TEST_CASE("csv: dates and timestamps have a time unit") {
  CHECK(read_csv_column({"2024-01-31"}).time_unit() == TimeUnit::days);
  CHECK(read_csv_column({"2024-01-31", "2024-01-31 9:00"}).time_unit() == TimeUnit::seconds);
  CHECK(read_csv_column({"NA"}, {.types = {{"x", CsvType::date}}}).time_unit() == TimeUnit::days);
  CHECK(read_csv_column({"19753"}).time_unit() == TimeUnit::none);
}

}  // namespace mlr::test
