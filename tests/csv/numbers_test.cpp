#include <cstddef>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {

TEST_CASE("csv: numbers in their usual spellings") {
  constexpr double inf = std::numeric_limits<double>::infinity();
  check_csv_numbers({"1", "-2.5", "+3", ".5", "-.5", "6.", "1e3", "+1.5E-2", "007", "−4"},
                    {1, -2.5, 3, 0.5, -0.5, 6, 1000, 0.015, 7, -4});
  check_csv_numbers({"Inf", "-inf", "1e999", "1e-999"}, {inf, -inf, inf, 0});
  check_csv_numbers(
      {"1", "", "NA", "\"NA\"", "N/A", "n/a", "NaN", "nan", "null", "#N/A", ".", "\"\""},
      {1, na, na, na, na, na, na, na, na, na, na, na});
  check_csv_numbers({"1", "-999", "\"?\""}, {1, na, na}, {.missing = {"-999", "?"}});
}

TEST_CASE("csv: a column's own numbers determine its decimal mark") {
  check_csv_numbers({"1.580", "2.62"}, {1.58, 2.62});
  check_csv_numbers({"1.580", "0.125"}, {1.58, 0.125});
  check_csv_numbers({"1.580", "2,5"}, {1580, 2.5});
  check_csv_numbers({"1,580", "2.5"}, {1580, 2.5});
  check_csv_numbers({"1,580", "1,234,567"}, {1580, 1234567});
  check_csv_numbers({"1,234.5", "-12,345,678.25"}, {1234.5, -12345678.25});
  check_csv_numbers({"1.234,5", "1,5e2"}, {1234.5, 150});
  check_csv_numbers({"1 234,5", "1\u00A0234,5", "1\u202F234"}, {1234.5, 1234.5, 1234});
  check_csv_numbers({"1'234.5"}, {1234.5});
  check_csv_doubt({"1.5", "2,5"}, {"'1.5' on line 2", "'2,5' on line 3"});
}

TEST_CASE("csv: other columns determine the decimal mark, whether or not they are read") {
  for (const CsvOptions& options : {CsvOptions(), CsvOptions{.columns = {"x"}}}) {
    check_near(read_csv_text("y;x\n0,99;1.580\n1;365\n", options).numbers("x"), {1580, 365});
    check_near(read_csv_text("y;x\n0.99;1.580\n1;365\n", options).numbers("x"), {1.58, 365});
    check_near(read_csv_text("y,x\n0.99,\"1,580\"\n", options).numbers("x"), {1580});
    check_near(read_csv_text("y,x\n1,1.580\n", options).numbers("x"), {1.58});
    CHECK(!read_csv_text("y,x\n1,\"1,580\"\n", options)["x"].doubt().empty());
    CHECK(!read_csv_text("y,x\n1.5,\"1,2\"\n", options)["x"].doubt().empty());
    CHECK(!read_csv_text("y;z;x\n0,5;0.5;1.580\n", options)["x"].doubt().empty());
    CHECK(!read_csv_text("y;x\n1.2;1.580\nbeta;2\n", options)["x"].doubt().empty());
  }
}

TEST_CASE("csv: an ambiguous decimal mark is doubtful unless the option gives it") {
  check_csv_doubt({"365", "1.580"}, {"'1.580' on line 3", "CsvOptions::decimal"});
  check_csv_numbers({"365", "1.580"}, {365, 1.58}, {.decimal = '.'});
  check_csv_numbers({"365", "1.580"}, {365, 1580}, {.decimal = ','});
  check_csv_doubt({"1", "1.58"}, {"'1.58' on line 3", "CsvOptions::decimal"}, {.decimal = ','});
  check_near(read_csv_text("y,x\n1,5\n", {.decimal = ','}).numbers("y"), {1});
}

TEST_CASE("csv: one currency sign throughout is ignored") {
  check_csv_numbers({"$1,234.50", "-$2", "$-3", "$ 4", ""}, {1234.5, -2, -3, 4, na});
  check_csv_numbers({"1.234,50 €", "-2€"}, {1234.5, -2});
  check_csv_doubt({"$1", "£2"}, {"'£2' on line 3", "currency"});
  check_csv_doubt({"1", "$2"}, {"'$2' on line 3", "currency"});
}

TEST_CASE("csv: files of commas or spaces have decimal points unless they show otherwise") {
  check_near(read_csv_text("y x\n1 2.404\n3 3.591\n2 7.125\n5 4.250\n").numbers("x"),
             {2.404, 3.591, 7.125, 4.25});
  check_near(read_csv_text("y x\n0,5 2.404\n").numbers("x"), {2404});
  check_near(read_csv_text("y,x\n1,\"$65,548\"\n2,\"-$1,200\"\n").numbers("x"), {65548, -1200});
  check_near(read_csv_text("y,x\n1,$3.459\n").numbers("x"), {3.459});
  for (const char* text : {"y x\n1 2,404\n", "y,x\n1,\"1,459 €\"\n", "y;x\n1;$65,548\n"})
    check_contains(std::string(read_csv_text(text)["x"].doubt()), {"CsvOptions::decimal"});
}

TEST_CASE("csv: numbers with a typo or a unit are doubtful") {
  check_csv_doubt({"1.5", "2.5", "3.5O", "4.5"}, {"'3.5O' on line 4", "CsvOptions::types"});
  check_csv_doubt({"N/A", "12 kg", "13 kg"}, {"'12 kg' on line 3"});
  check_csv_doubt({"5%", "7.5%"}, {"'5%' on line 2"});
  check_csv_doubt({"USD 1.50", "USD 2.25"}, {"'USD 1.50' on line 2"});
  check_csv_doubt({"-", "-", "-", "1", "2"}, {"'-' on line 2"});
  check_csv_doubt({"0", "0", "0", "x", "y"}, {"'x' on line 5"});
  for (const char* odd : {"(3.5)", "3.5-", "<0.1", "1,23,456.5", "--1", "1e", "#DIV/0!", "TRUE"}) {
    check_csv_doubt({"1", "2", odd}, {odd, "line 4"});
  }
}

TEST_CASE("csv: each scalar type gets the nearest number") {
  const std::string text = "x\n0.1\n-1234.56789012345678901e-30\n16777217.0000000001\n";
  const BasicColumn<float> floats = read_csv_text<float>(text)["x"];
  CHECK(floats.values()[0] == 0.1F);
  CHECK(floats.values()[2] == 16777218.0F);
  const BasicColumn<long double> longs = read_csv_text<long double>(text)["x"];
  CHECK(longs.values()[0] == 0.1L);
  CHECK(longs.values()[1] == -1234.56789012345678901e-30L);
  CHECK(read_csv_text<long double>("n;x\n1;1.000,1\n")["x"].values()[0] == 1000.1L);
}

TEST_CASE_TEMPLATE("csv: decimals of every length get the number that the C library gives", T,
                   float, double, long double) {
  std::mt19937 random(3);
  for (std::size_t length = 2; length <= 22; ++length) {
    std::vector<std::string> cells = {std::string(length, '9'), "9007199254740993", "1.6777217"};
    for (std::size_t i = 0; i < 40; ++i) {
      std::string cell = i % 3 == 0 ? "-" : "";
      for (std::size_t digit = 0; digit < length; ++digit) {
        if (digit == 1 + i % length) cell += '.';
        cell += digit < i / 4 ? '0' : static_cast<char>('0' + random() % 10);
      }
      cells.push_back(cell);
    }
    // Each cell has a column of its own, so that its neighbours do not choose how it is parsed.
    const std::string row = detail::join(cells, ",") + '\n';
    const BasicDataFrame<T> frame = read_csv_text<T>(row, {.header_line = 0});
    for (std::size_t i = 0; i < cells.size(); ++i) {
      CAPTURE(cells[i]);
      std::istringstream in(cells[i]);
      T expected = 0;
      in >> expected;
      CHECK(frame.columns()[i].values()[0] == expected);
    }
  }
}

}  // namespace mlr::test
