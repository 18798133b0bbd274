#include <cstddef>
#include <ios>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "csv/csv_text.hpp"
#include "support/files.hpp"

namespace mlr::test {

TEST_CASE("csv: files written by R, pandas and LibreOffice give the same frame") {
  using Label = std::optional<std::string>;
  DataFrame expected;
  expected.add("price", {1234.5, 2.625, -3.5, 1e-5, na, 45678.125})
      .add("count", {3, 1500, na, 12, 2, 7})
      .add("city", std::vector<Label>{"Zürich", "São Paulo", "Köln, Altstadt", "Zürich",
                                      "L'Aquila; centro", std::nullopt})
      .add("sold", {true, false, true, false, true, false})
      .add("day", {19727, 19770, 19810, 19692, -53, 11016});
  const auto check_file = [&](const std::string& name, bool has_row_names) {
    CAPTURE(name);
    const DataFrame frame = read_csv(project_file("tests/fixtures/csv") / name);
    CHECK(frame.row_name_column().has_value() == has_row_names);
    CHECK(frame.cols() == expected.cols() + (has_row_names ? 1 : 0));
    check_same_frame(frame.select(expected.names()), expected);
  };
  for (const char* name : {"r_write_csv.csv", "r_write_csv2.csv", "r_write_table.txt",
                           "r_write_table_tabs.txt", "pandas_index.csv"}) {
    check_file(name, true);
  }
  for (const char* name : {"r_write_csv_no_row_names.csv", "pandas_no_index.csv", "libreoffice.csv",
                           "libreoffice_semicolons_quoted.csv"}) {
    check_file(name, false);
  }
}

TEST_CASE("csv: mtcars, whole and by chosen columns") {
  const auto path = project_file("examples/data/mtcars.csv");
  const DataFrame cars = read_csv(path);
  CHECK(cars.rows() == 32);
  CHECK(cars.row_name(31) == "Volvo 142E");
  CHECK(cars.numbers("wt").sum() == Near{102.952});
  const DataFrame chosen = read_csv(path, {.columns = {"WT", "mpg"}});
  check_same_frame(chosen, cars.select({"wt", "mpg"}));
  CHECK(!chosen.row_name_column());
  check_throws<DataError>([&] { read_csv(path, {.columns = {"mgp"}}); }, {"mtcars.csv", "'mpg'"});
}

TEST_CASE("csv: the course files have no doubtful column" * needs_shared_files()) {
  const DataFrame loans = read_csv(shared_file("data/loans.csv"));
  CHECK(loans.rows() == 10000);
  for (const Column& column : loans.columns()) CHECK(column.doubt() == "");
  CHECK(read_csv(shared_file("data/mariokart.csv"))["cond"].levels() ==
        std::vector<std::string>{"new", "used"});
}

TEST_CASE("csv: a header alone has no rows, and repeated names are an error only when used") {
  const DataFrame frame = read_csv_text("y,x,x\n");
  CHECK(frame["y"].size() == 0);
  check_throws<DataError>([&] { frame["x"]; }, {"column 2", "column 3"});
}

TEST_CASE("csv: a path that is no file is named") {
  check_throws<DataError>([] { read_csv(project_file("absent.csv")); },
                          {"cannot open", "absent.csv"});
  check_throws<DataError>([] { read_csv(project_file("tests")); }, {"directory"});
}

TEST_CASE("csv: a stream is read from its position, and a failure leaves it as it was") {
  std::istringstream good("skip\ny\n10\n");
  good.exceptions(std::ios::failbit | std::ios::eofbit);
  good.seekg(5) >> std::hex;
  check_near(read_csv(good).numbers("y"), {10});

  std::istringstream bad("skip\ny,x\n1,2\n3\n4,5\n");
  bad.seekg(5);
  check_throws<DataError>([&] { read_csv(bad); }, {"line 3"});
  CHECK(bad.good());
  CHECK(bad.tellg() == 5);
  bad.setstate(std::ios::failbit);
  check_throws<DataError>([&] { read_csv(bad); }, {"stream"});
}

}  // namespace mlr::test
