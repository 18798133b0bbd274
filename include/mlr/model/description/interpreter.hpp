#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/inference/estimates.hpp>
#include <mlr/model/description/interpretation.hpp>
#include <mlr/model/description/part_names.hpp>
#include <mlr/model/description/phrases.hpp>
#include <mlr/model/description/term_conditions.hpp>
#include <mlr/model/linear_dependency.hpp>
#include <mlr/model/sufficient_statistics.hpp>

namespace mlr::detail {

/// Writes a sentence for each coefficient of a fit, which must outlive it.
template <Scalar T>
class Interpreter {
 public:
  using Real = Working<T>;
  using Part = CoefficientPart<Real>;

  Interpreter(const SufficientStatistics<T>& statistics, const Estimates<T>& estimates)
      : statistics_(statistics),
        spec_(*statistics.spec),
        estimates_(estimates),
        analyzer_(spec_),
        part_names_(spec_.variables()),
        mean_("the estimated mean of " + spec_.response_name()) {}

  BasicInterpretation<T> interpret(double alpha) && {
    if (is_missing(alpha) || alpha <= 0 || alpha >= 0.5) {
      throw FitError("the significance level is " + format_general(alpha) +
                     ", but it must lie between 0 and 0.5, as 0.05 does");
    }
    const Coding<Real>& coding = spec_.coding();
    BasicInterpretation<T> result{.alpha = alpha};
    for (std::size_t j = 0; j < coding.size(); ++j) {
      const BasicCoefficient<T> coefficient = estimates_.coefficient(to_index(j));
      result.rows.push_back({coding.names[j], coefficient.estimate, coefficient.p_value});
    }
    explain_aliasing(result.rows);
    for (std::size_t j = 0; j < coding.size(); ++j) {
      if (j == 0 || coding.term_of[j] != coding.term_of[j - 1])
        conditions_ = analyzer_.find_conditions(j);
      BasicInterpretationRow<T>& row = result.rows[j];
      if (!row.sentence.empty()) continue;
      const bool exact = estimates_.std_errors()[to_index(j)] == 0;
      if (!is_missing(row.p_value) && !exact) row.significant = row.p_value < alpha;
      row.sentence = describe_coefficient(coding.parts[j], static_cast<double>(row.estimate)) +
                     "; " + describe_test(row, alpha) + '.';
      row.sentence[0] = static_cast<char>(row.sentence[0] - 'a' + 'A');  // Never user text.
    }
    return result;
  }

 private:
  const DesignVariable<Real>& variable(std::size_t v) const { return spec_.variables()[v]; }
  const Expression& expression(std::size_t v) const {
    return spec_.terms().variables[v].expression;
  }

  /// A user's function may have the name of a built-in one.
  bool is_built_in(std::size_t v) const {
    return Access::transform(variable(v)).operation != Operation::user;
  }
  std::optional<Logarithm> get_logarithm(std::size_t v) const {
    return is_built_in(v) ? match_logarithm(expression(v)) : std::nullopt;
  }

  /// The column of the frame if variable `v` is that column unchanged, and otherwise an empty one.
  DesignInput get_plain_input(std::size_t v) const {
    if (!variable(v).is_plain()) return {};
    return Access::learned(spec_).inputs[Access::transform(variable(v)).input];
  }

  /// The argument of a plain `scale()`.
  std::optional<std::string> get_scaled_argument(std::size_t v) const {
    if (!is_unary_call(expression(v), "scale") || !is_built_in(v)) return std::nullopt;
    return deparse(expression(v).arguments[0]);
  }

  void explain_aliasing(std::vector<BasicInterpretationRow<T>>& rows) const {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (!Access::solution(estimates_).columns[j].aliased()) continue;
      std::vector<std::string> others;
      for (const ColumnMultiple<Real>& entry :
           find_linear_dependency(Access::solution(estimates_), j)) {
        BasicInterpretationRow<T>& other = rows[entry.column];
        others.push_back(other.term);
        other.sentence = "The data cannot separate this coefficient from that of " + rows[j].term +
                         ", so its value of " +
                         format_for_prose(static_cast<double>(other.estimate)) +
                         " and its test apply only to the model without that column.";
      }
      rows[j].sentence =
          "This coefficient cannot be estimated or tested, because in the fitted rows its column " +
          (others.empty() ? "is always 0" : "can be computed from " + format_short_list(others)) +
          '.';
    }
  }

  std::string describe_test(const BasicInterpretationRow<T>& row, double alpha) const {
    if (row.significant) {
      return describe_significance(*row.significant, static_cast<double>(row.p_value), alpha);
    }
    const std::string prefix = "the coefficient cannot be tested, because ";
    if (estimates_.df_residual() == 0) return prefix + "no degrees of freedom are left";
    if (Access::solution(estimates_).rss == 0) return prefix + "the fit is perfect";
    return prefix + "it has no usable standard error";
  }

  std::string describe_coefficient(const std::vector<Part>& parts, double estimate) {
    std::vector<CoefficientComparison> comparisons;
    const Part* compared = nullptr;
    // Slopes go first, so that factors compare them.
    for (const bool numeric : {true, false}) {
      for (const Part& part : parts) {
        if (!is_compared(part) || part.levels.empty() != numeric) continue;
        if (auto dependent = describe_dependent_column(part, estimate))
          return std::move(*dependent);
        comparisons.push_back(make_comparison(part));
        compared = &part;
      }
    }
    if (!conditions_.isolated) {
      return describe_column(estimate, {"overlaps other terms, so it is no comparison by itself"});
    }
    const auto [prefix, caveat] = describe_conditions(parts);
    if (compared == nullptr) return prefix + mean_ + " is " + format_for_prose(estimate) + caveat;
    std::string quantity = mean_;
    std::size_t multiple = 1;
    for (const CoefficientComparison& step : comparisons) {
      multiple *= step.multiple;
      if (&step != &comparisons.back()) quantity = step.format_phrase(quantity);
    }
    const double amount = estimate * static_cast<double>(multiple);
    std::string text = prefix + comparisons.back().format_clause(quantity, amount);
    if (multiple > 1)
      text += " (the coefficient is 1/" + std::to_string(multiple) + " of this difference)";
    if (comparisons.size() == 1) text += describe_in_original_units(*compared, amount);
    return text + caveat;
  }

  CoefficientComparison make_comparison(const Part& part) {
    const std::size_t v = part.variable;
    if (!part.levels.empty()) return make_factor_comparison(part);
    if (const TimeUnit unit = get_plain_input(v).time_unit; unit != TimeUnit::none)
      return {.from = variable(v).name + (unit == TimeUnit::days ? " (one day)" : " (one second)")};
    const std::optional<std::string> column = get_scaled_argument(v);
    return {.from =
                variable(v).name + (column ? " (one standard deviation of " + *column + ')' : "")};
  }

  CoefficientComparison make_factor_comparison(const Part& part) {
    using Kind = CoefficientComparison::Kind;
    const std::string factor = format_factor_name(expression(part.variable));
    const auto at = [&](std::size_t level) {
      return concat({"for ", factor, " = ", variable(part.variable).levels()[level]});
    };
    if (part.baseline) return {Kind::levels, at(part.levels[0].level), at(*part.baseline)};
    if (part.contrast == Contrast::Kind::sum) {
      return {Kind::levels, at(part.column), "its unweighted average over all levels of " + factor};
    }
    if (part.contrast == Contrast::Kind::helmert) {
      const std::size_t level = part.column + 1;
      const std::string earlier =
          concat({"its unweighted average over the ", level, " earlier levels of ", factor});
      return {Kind::levels, at(level), level == 1 ? at(0) : earlier, level + 1};
    }
    if (part.contrast == Contrast::Kind::polynomial) {
      return {Kind::trend, get_trend_name(part.column + 1),
              "across the levels of " + factor + " (as an orthonormal contrast of equal steps)"};
    }
    // The meaning of a custom contrast column depends on all the others.
    return {Kind::step, concat({"the contrast column ", part_names_(part),
                                " (with any other columns of ", factor, " fixed)"})};
  }

  static std::string describe_column(double estimate, std::initializer_list<TextPart> property) {
    return concat({"the coefficient ", format_for_prose(estimate), " multiplies a column that ",
                   concat(property)});
  }

  /// For a column that cannot change while the others are held constant.
  std::optional<std::string> describe_dependent_column(const Part& part, double estimate) const {
    const std::size_t v = part.variable;
    const std::string advice = ", so it has no per-unit meaning and must be read with the rest";
    if (part.levels.empty() && variable(v).size() > 1) {
      return describe_column(estimate,
                             {"is built from one of the ", variable(v).size(), " columns of ",
                              variable(v).name, ", which change together", advice});
    }
    const std::vector<std::size_t> others = analyzer_.list_dependent_variables(v);
    if (others.empty()) return std::nullopt;
    if (others.size() == 1 && analyzer_.is_only_main_effect(v) &&
        analyzer_.is_only_main_effect(others[0])) {
      if (auto text = describe_parabola(v, others[0], estimate)) return text;
    }
    std::vector<std::string> names(others.size());
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = variable(others[k]).name;
    return describe_column(
        estimate, {"is built from the same data as ", format_short_list(names),
                   ", so these must be read together, and not each with the others held constant"});
  }

  /// For `x` and `I(x^2)`.
  std::optional<std::string> describe_parabola(std::size_t v, std::size_t other,
                                               double estimate) const {
    const std::string prefix =
        spec_.variables().size() > 3 ? "with the other predictors held constant, " : "";
    if (get_exponent(expression(other), expression(v)) == 2) {
      return prefix + mean_ + " follows a parabola in " + variable(v).name + ", whose slope is " +
             format_for_prose(estimate) + " at " + variable(v).name + " = 0 only" +
             describe_extrapolation({v});
    }
    if (get_exponent(expression(v), expression(other)) != 2) return std::nullopt;
    return prefix + "the slope of " + mean_ + " against " + variable(other).name + " shows " +
           describe_change(2 * estimate) + " (twice the coefficient) for each increase of 1 in " +
           variable(other).name;
  }

  /// A simple comparison restated without the logarithms.
  std::string describe_in_original_units(const Part& part, double amount) const {
    const std::optional<Logarithm> response = get_logarithm(*spec_.terms().response);
    if (const std::optional<Logarithm> predictor = get_logarithm(part.variable)) {
      const double step = amount * std::log(1.01) / predictor->log_of_base;
      return " (for 1% more " + predictor->column + ", " +
             (response ? describe_percent_change(*response, step) : describe_change(step)) + ')';
    }
    const bool of_two_means = part.levels.empty() || part.baseline;
    return response && of_two_means ? " (" + describe_percent_change(*response, amount) + ')' : "";
  }

  /// The first level at which all contrast columns of factor `v` are zero, if any.
  std::optional<std::size_t> find_reference_level(std::size_t v) {
    std::vector<bool> coded(variable(v).size());
    for (const NamedPart<Real>& column : part_names_.get_contrast_columns(v)) {
      for (const LevelWeight<Real>& entry : column.part.levels) coded[entry.level] = true;
    }
    const auto found = std::ranges::find(coded, false);
    if (found == coded.end()) return std::nullopt;
    return static_cast<std::size_t>(found - coded.begin());
  }

  /// The conditions that precede a clause, and the caveat that follows it.
  std::pair<std::string, std::string> describe_conditions(const std::vector<Part>& parts) {
    std::vector<std::string> settings;
    std::vector<std::string> averaged;
    bool attainable = true;
    const auto set_level = [&](std::size_t v, std::size_t level) {
      settings.push_back(format_factor_name(expression(v)) + " = " + variable(v).levels()[level]);
      attainable = attainable && analyzer_.list_dependent_variables(v).empty();
    };
    for (const Part& part : parts) {
      if (!is_compared(part)) set_level(part.variable, part.column);
    }
    for (const std::size_t v : conditions_.zeroed) {
      const Contrast::Kind kind = variable(v).contrast.kind;
      if (!variable(v).is_categorical() && variable(v).size() == 1) {
        const std::optional<std::string> column = get_scaled_argument(v);
        const char* const zero =
            get_plain_input(v).time_unit == TimeUnit::none ? " = 0" : " = 0 (1970-01-01)";
        settings.push_back(column ? *column + " is at its mean" : variable(v).name + zero);
        attainable = attainable && (column || variable(v).is_plain()) &&
                     analyzer_.list_dependent_variables(v).empty();
      } else if (variable(v).is_categorical() && kind != Contrast::Kind::treatment &&
                 kind != Contrast::Kind::custom) {
        averaged.push_back(format_factor_name(expression(v)));
      } else if (const auto level =
                     variable(v).is_categorical() ? find_reference_level(v) : std::nullopt) {
        set_level(v, *level);
      } else {
        settings.push_back("every column of " + variable(v).name + " is 0");
        attainable = false;
      }
    }
    std::string prefix = settings.empty() ? "" : "when " + format_list(settings) + ", ";
    if (!averaged.empty())
      prefix += "averaging equally over the levels of " + format_list(averaged) + ", ";
    if (conditions_.holds_others_constant) prefix += "with the other predictors held constant, ";
    const std::string caveat = describe_extrapolation(conditions_.zeroed);
    return {prefix, caveat.empty() && !attainable ? " (a setting that need not occur in the data)"
                                                  : caveat};
  }

  std::string describe_extrapolation(const std::set<std::size_t>& at_zero) const {
    std::vector<std::string> outside;
    for (const std::size_t v : at_zero) {
      if (!variable(v).is_plain()) continue;
      const std::string name = get_plain_input(v).name;
      const auto range = std::ranges::find(statistics_.ranges(), name, &InputRange<T>::name);
      if (range != statistics_.ranges().end() && (range->lowest > 0 || range->highest < 0)) {
        outside.push_back(variable(v).name);
      }
    }
    if (outside.empty()) return "";
    return " (an extrapolation, since 0 is outside the observed range of " +
           format_short_list(outside) + ')';
  }

  const SufficientStatistics<T>& statistics_;
  const BasicDesignSpec<T>& spec_;
  const Estimates<T>& estimates_;
  TermAnalyzer<T> analyzer_;
  PartNames<Real> part_names_;
  std::string mean_;
  TermConditions conditions_;  // Of the current term.
};

/// Throws FitError unless 0 < `alpha` < 0.5.
template <Scalar T>
BasicInterpretation<T> interpret_coefficients(const SufficientStatistics<T>& statistics,
                                              const Estimates<T>& estimates, double alpha) {
  return Interpreter<T>(statistics, estimates).interpret(alpha);
}

MLR_INSTANTIATE(DESCRIPTION,
                Interpretation interpret_coefficients(const SufficientStatistics<double>&,
                                                      const Estimates<double>&, double));

}  // namespace mlr::detail
