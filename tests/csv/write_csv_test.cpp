#include <cmath>
#include <cstddef>
#include <filesystem>
#include <ios>
#include <limits>
#include <locale>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/write_csv.hpp>

#include "csv/csv_text.hpp"
#include "support/files.hpp"

namespace mlr::test {

namespace {

template <Scalar T>
std::string write_csv_text(const BasicDataFrame<T>& frame) {
  std::ostringstream out;
  write_csv(frame, out);
  return out.str();
}

template <Scalar T>
T make_random_number(std::mt19937_64& random) {
  const auto kind = random() % 8;
  if (kind == 0) return missing<T>;
  if (kind == 1) return random() % 2 == 0 ? detail::infinity<T> : -detail::infinity<T>;
  if (kind < 5) return static_cast<T>(random() % 9000) / 1000;
  constexpr int range = std::numeric_limits<T>::max_exponent - 70;
  const int exponent = static_cast<int>(random() % (2U * std::size_t{range})) - range;
  return std::ldexp(static_cast<T>(random()), exponent) * (kind == 5 ? -1 : 1);
}

template <Scalar T>
BasicColumn<T> make_random_csv_column(std::mt19937_64& random, std::size_t rows) {
  const std::vector<std::optional<std::string>> labels = {
      std::nullopt, "NA",         "1",    "TRUE",       " a ", " ",    "a,b;c\td|e",
      "\"",         "say \"hi\"", "a\nb", "\r\n",       "é",   "=1+1", "'=x",
      "'a",         "-",          "@a",   "2024-01-31", "# b"};
  std::vector<T> numbers(rows);
  std::vector<std::optional<bool>> logicals(rows);
  std::vector<std::optional<std::string>> text(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    numbers[row] = make_random_number<T>(random);
    if (random() % 4 != 0) logicals[row] = random() % 2 == 0;
    text[row] = labels[random() % labels.size()];
  }
  text[random() % rows] = "word";  // Types are not written, so some cell must show them.
  logicals[random() % rows] = true;
  const auto kind = random() % 3;
  if (kind == 0) return make_column<T>(numbers);
  return kind == 1 ? make_column<T>(logicals) : make_column<T>(text);
}

template <Scalar T>
void check_csv_round_trips(int frames) {
  const std::vector<std::string> names = {"y",           "2024", "a b", "x,;\"z\"",
                                          "line\nbreak", "=é",   "NA"};
  std::mt19937_64 random(2);
  for (int i = 0; i < frames; ++i) {
    const std::size_t rows = 1 + random() % 12;
    const std::size_t first_name = random() % names.size();
    BasicDataFrame<T> frame;
    for (std::size_t left = 1 + random() % 5; left > 0; --left) {
      frame.add(names[(first_name + left) % names.size()], make_random_csv_column<T>(random, rows));
    }
    const std::string text = write_csv_text(frame);
    CAPTURE(text);
    check_same_frame(read_csv_text<T>(text), frame);
  }
}

}  // namespace

TEST_CASE("csv: random frames read back as they were written") {
  check_csv_round_trips<double>(300);
  check_csv_round_trips<float>(30);
  check_csv_round_trips<long double>(30);
}

TEST_CASE("csv: mtcars is written as R wrote it") {
  const auto source = project_file("examples/data/mtcars.csv");
  const auto copy = std::filesystem::temp_directory_path() /
                    ("mlr-" + std::to_string(std::random_device()()) + ".csv");
  write_csv(read_csv(source), copy);
  CHECK(file_text(copy) == file_text(source));
  std::filesystem::remove(copy);
}

TEST_CASE("csv: row names come first, and a spreadsheet finds no formula") {
  DataFrame frame;
  frame.add("g", {"=SUM(A1)", "-1"}).add("id", {"p", "q"}).set_row_names("id");
  CHECK(write_csv_text(frame) == "\"\",\"g\"\n\"p\",\"'=SUM(A1)\"\n\"q\",\"-1\"\n");
}

TEST_CASE("csv: writing ignores the stream's flags and locale, and reports a failure") {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  DataFrame frame;
  frame.add("x", {1234.5});
  std::ostringstream out;
  out.imbue(std::locale(out.getloc(), new DecimalComma));
  out << std::hexfloat << std::showpos;
  out.width(30);
  write_csv(frame, out);
  CHECK(out.str() == "\"x\"\n1234.5\n");
  out.setstate(std::ios::badbit);
  check_throws<DataError>([&] { write_csv(frame, out); },
                          {"write_csv: writing to the stream failed"});
  check_throws<DataError>([&] { write_csv(frame, project_file("absent/x.csv")); }, {"x.csv"});
}

TEST_CASE("csv: a long frame is written in order by any number of threads") {
  std::vector<double> numbers;
  std::vector<std::string> labels;
  std::string expected = "\"n\",\"g\"\n";
  for (std::size_t row = 0; row < 40'001; ++row) {
    numbers.push_back(static_cast<double>(row) + 0.5);
    labels.emplace_back(row % 30, '"');
    expected += std::to_string(row) + ".5," + std::string(2 * (row % 30) + 2, '"') + '\n';
  }
  DataFrame frame;
  frame.add("n", numbers).add("g", labels);
  for (const int threads : {1, 2, 5}) {
    std::ostringstream out;
    write_csv(frame, out, threads);
    CHECK((out.str() == expected));
  }
  CHECK(write_csv_text(frame.head(0)) == "\"n\",\"g\"\n");
  CHECK(write_csv_text(DataFrame()) == "");
}

}  // namespace mlr::test
