#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <fast_float/fast_float.h>

#include <mlr/report/results/frame_text.hpp>
#include <mlr/report/tables/summary_blocks.hpp>
#include <mlr/report/tables/table_builder.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/tab_separated.hpp"

namespace mlr::test {
namespace {

struct PrintedCase {
  std::string kind{};
  std::vector<std::vector<std::string>> input{};
  std::string expected{};

  std::vector<double> numbers(std::size_t line) const {
    std::vector<double> values;
    for (const std::string& field : input[line]) {
      fast_float::from_chars(field.data(), field.data() + field.size(), values.emplace_back(na));
    }
    return values;
  }
};

std::vector<PrintedCase> read_printed_cases() {
  std::vector<PrintedCase> cases;
  bool in_output = false;
  for (const std::string& line :
       lines_in(file_text(project_file("tests/fixtures/printed_tables.txt")))) {
    if (line.starts_with('@')) {
      in_output = line == "@prints";
      if (!in_output) cases.push_back({.kind = line.substr(1)});
    } else if (in_output) {
      cases.back().expected += line + '\n';
    } else {
      cases.back().input.push_back(split_at(line, '\t'));
    }
  }
  return cases;
}

std::string print_coefficient_case(const PrintedCase& c) {
  std::vector<double> values;
  for (std::size_t line = 1; line <= 4; ++line) {
    const std::vector<double> column = c.numbers(line);
    values.insert(values.end(), column.begin(), column.end());
  }
  return render(detail::make_coefficient_table(c.input[0], values));
}

std::string print_anova_case(const PrintedCase& c) {
  TextTable table{c.input[0]};
  std::size_t line = 0;
  for (const char* header : {"Df", "Sum Sq", "RSS", "AIC"}) {
    detail::add_column(table, header, c.numbers(++line), detail::anova_style);
  }
  detail::add_column(table, "F value", c.numbers(5), detail::f_value_style);
  detail::add_column(table, "Pr(>F)", c.numbers(6), detail::p_value_style);
  detail::add_significance_codes(table, c.numbers(6));
  return render(table);
}

std::string print_frame_case(const PrintedCase& c) {
  std::vector<std::optional<std::string>> labels;
  for (const std::string& label : c.input[3]) {
    labels.push_back(label == "NA" ? std::nullopt : std::optional(label));
  }
  DataFrame frame;
  frame.add(c.input[0][0], c.numbers(1))
      .add(c.input[0][1], c.numbers(2))
      .add(c.input[0][2], labels);
  return printed(frame);
}

std::string print_case(const PrintedCase& c) {
  if (c.kind == "coefficients") return print_coefficient_case(c);
  if (c.kind == "anova") return print_anova_case(c);
  if (c.kind == "frame") return print_frame_case(c);
  if (c.kind == "call") return detail::format_call(c.input[0][0]) + '\n';
  const std::vector<double> r = c.numbers(1);
  if (c.kind == "residuals") return detail::format_named_values(c.input[0], r);
  return detail::format_quartiles(r);
}

}  // namespace

TEST_CASE("random tables, residuals, frames and calls print as in R") {
  const std::vector<PrintedCase> cases = read_printed_cases();
  REQUIRE(cases.size() >= 60);
  for (const PrintedCase& c : cases) CHECK(print_case(c) == c.expected);
}

}  // namespace mlr::test
