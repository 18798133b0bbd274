#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/model/hypotheses/add1.hpp>
#include <mlr/report/results/inference_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"
#include "support/tab_separated.hpp"

namespace mlr::test {
namespace {

/// The lines that read_inference_cases.R wrote for one model, by their first field.
struct InferenceCase {
  std::map<std::string, std::vector<std::string>> lines;

  void check(const std::string& name, const std::vector<double>& actual) const {
    CAPTURE(name);
    std::vector<double> expected;
    for (const std::string& cell : lines.at(name)) {
      expected.push_back(cell == "NA" ? na : std::stod(cell));
    }
    check_near(actual, expected, 1e-8);
  }

  void check(const std::string& name, const AnovaTable& table) const {
    std::vector<double> actual;
    const bool has_baseline = table.kind > AnovaKind::type3;
    for (std::size_t i = 0; i + 1 < table.rows.size(); ++i) {
      const AnovaRow& row = table.rows[has_baseline ? i + 1 : i];
      actual.insert(actual.end(), {static_cast<double>(row.df), row.df == 0 ? na : row.sum_sq,
                                   row.f_value, row.p_value});
    }
    check(name, actual);
    if (const auto text = lines.find(name + "_text"); text != lines.end()) {
      CHECK(printed(table) == detail::join(text->second, "\n") + '\n');
    }
  }
};

std::vector<InferenceCase> read_inference_cases() {
  std::vector<InferenceCase> cases;
  for (const std::string& line :
       lines_in(file_text(project_file("tests/fixtures/inference_cases.txt")))) {
    const std::vector<std::string> fields = split_at(line, '\t');
    if (fields[0] == "model") cases.emplace_back();
    cases.back().lines[fields[0]].assign(fields.begin() + 1, fields.end());
  }
  return cases;
}

void check_case_effects(const InferenceCase& c, const LinearModel& m, const std::string& factor) {
  using detail::extract_field;
  c.check("partial", extract_field(partial_r_squared(m).rows, &PartialRSquared::Row::value));
  c.check("standardized", extract_field(standardized_coefficients(m).rows,
                                        &StandardizedCoefficients::Row::estimate));
  if (factor.empty()) return;
  std::vector<double> means;
  for (const auto& row : adjusted_means(m, factor).rows) {
    means.insert(means.end(), {row.estimate, row.std_error, row.lower});
  }
  c.check("means", means);
  std::vector<double> pairs;
  for (const auto& row : pairwise_differences(m, factor).rows) {
    pairs.insert(pairs.end(), {row.estimate, row.std_error, row.p_value});
  }
  c.check("pairs", pairs);
}

}  // namespace

TEST_CASE("tests and adjusted means agree with R, car and emmeans") {
  const DataFrame data = read_csv(project_file("tests/fixtures/inference_data.csv"));
  const std::vector<InferenceCase> cases = read_inference_cases();
  REQUIRE(cases.size() >= 60);
  for (const InferenceCase& c : cases) {
    const std::vector<std::string>& model = c.lines.at("model");
    INFO(detail::join(model, " | "));
    const LmOptions options{
        .weights = model[3],
        .covariance = model[5] == "hc3" ? Covariance::hc3 : Covariance::classical,
        .cluster = model[5] == "cluster" ? "id" : "",
        .subset = model[4]};
    const LinearModel m = lm("y ~ " + model[0], data, options);
    c.check("anova", anova(m));
    c.check("drop1", drop1(m));
    c.check("nested", anova(lm("y ~ " + model[1], data, options), m));
    c.check("type2", anova(m, {.type = AnovaType::type2}));
    c.check("type3", anova(m, {.type = AnovaType::type3}));
    c.check("add1", add1(m, c.lines.at("scope")[0], data));
    if (c.lines.contains("equations")) {
      const HypothesisTest test = linear_hypothesis(m, c.lines.at("equations"));
      c.check("hypothesis", {test.f_value, test.p_value});
    }
    check_case_effects(c, m, model[2]);
  }
}

}  // namespace mlr::test
