#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>
#include <mlr/design/design_matrix.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace mlr::test {
namespace {

std::vector<std::string> split_design_case(const std::string& line, char separator) {
  std::vector<std::string> fields;
  std::istringstream in(line);
  for (std::string field; std::getline(in, field, separator);) fields.push_back(field);
  return fields;
}

// The fixture gives each column as one sum with irregular weights, over the complete rows.
void check_design_digest(const Matrix<double>& x, const std::string& expected) {
  std::istringstream in(expected);
  for (Index j = 0; j < x.cols(); ++j) {
    double sum = 0;
    double size = 1e-3;
    double rank = 1;
    for (Index i = 0; i < x.rows(); ++i) {
      if (is_missing(x(i, j))) continue;
      const double term = x(i, j) * std::sqrt(++rank);
      sum += term;
      size += std::abs(term);
    }
    double digest = 0;
    in >> digest;
    CAPTURE(j);
    CHECK(sum == Near{digest, 1e-11, size});
  }
}

void check_design_cases(const std::filesystem::path& directory) {
  const DataFrame data = read_csv(directory / "design_data.csv");
  const DataFrame fresh = read_csv(directory / "design_new.csv");
  const std::vector<std::string> lines =
      split_design_case(file_text(directory / "design_cases.tsv"), '\n');
  REQUIRE(lines.size() > 100);
  for (const std::string& line : lines) {
    const std::vector<std::string> fields = split_design_case(line, '\t');
    CAPTURE(fields[0]);
    const auto check_case = [&] {
      const DesignMatrix design(fields[0], data);
      CHECK(std::to_string(design.X().rows()) == fields[1]);
      CHECK(detail::join(design.column_names(), "@") == fields[2]);
      check_design_digest(design.X(), fields[3]);
      if (fields.size() > 4) check_design_digest(design.X(fresh), fields[4]);
    };
    CHECK_NOTHROW(check_case());
  }
}

}  // namespace

TEST_CASE("design matrices agree with R, in training and on new rows") {
  check_design_cases(project_file("tests/fixtures"));
}

TEST_CASE("a design matrix gives its parts, and a frame of them") {
  DataFrame data;
  data.add("id", {"p", "q", "r", "s", "t"})
      .add("y", {1, 3, 2, 5, 4})
      .add("x", {1.0, na, 3.0, 4.0, 5.0});
  data.add("g", {"a", "b", "b", "a", "c"}).add("w", {1, 2, 3, 4, 0}).set_row_names("id");
  const DesignMatrix design("y ~ x + g + offset(2 * x) + offset(w)", data, {.weights = "w"});
  CHECK(design.column_names() == std::vector<std::string>{"(Intercept)", "x", "gb"});
  CHECK(design.terms() == std::vector<std::string>{"x", "g"});
  CHECK(design.column_terms() == std::vector<std::optional<std::size_t>>{std::nullopt, 0, 1});
  CHECK(design.row_indices() == std::vector<std::size_t>{0, 2, 3});
  CHECK(design.dropped_as_missing() == 1);
  check_near(design.y(), {1, 2, 5});
  check_near(design.weights(), {1, 3, 4});
  check_near(design.offset(), {3, 9, 12});
  const DataFrame frame = design.to_frame();
  CHECK(detail::join(frame.names(), " ") == "id y (Intercept) x gb (offset) (weights)");
  CHECK(frame.row_name(1) == "r");
  check_near(frame.numbers("gb"), {0, 1, 0});
  CHECK(DesignMatrix("~ x", data).y().size() == 0);
}

TEST_CASE_TEMPLATE("literals and levels match data of any precision", T, float, long double) {
  BasicDataFrame<T> data;
  data.add("x", std::vector<T>{T(0.1L), T(0.2L), T(0.3L), T(0.1L)});
  const BasicDesignMatrix<T> design("~ I(x == 0.1) + factor(x) + cut(x, c(0, 0.1, 1)) + scale(x)",
                                    data);
  CHECK(design.column_names()[2] == "factor(x)0.2");
  check_near(design.X().col(1), {1, 0, 0, 1});
  check_near(design.X().col(3), {0, 0, 1, 0});
  check_near(design.X().col(4), {0, 1, 1, 0});
  CHECK(design.X()(2, 5) == Near{1.305582419667734, 1e-6});
}

}  // namespace mlr::test
