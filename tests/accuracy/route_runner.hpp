#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "accuracy/contract_checker.hpp"
#include "accuracy/routes.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test::accuracy {

struct RouteCounts {
  int fits = 0;
  int weighted = 0;
  int aliased = 0;
  int perfect = 0;
  int refused = 0;
  int wrong_rank = 0;
  int too_few_digits = 0;
};

/// Fits problems by every route, and holds each to its Contract.
class RouteRunner {
 public:
  std::map<std::string, RouteCounts> routes;  ///< By a label in Markdown.
  std::vector<std::string> failures;          ///< One line for each fit that breaks its contract.

  template <Scalar T>
  void fit_all_routes(const ProblemSpec& spec) {
    const Problem<T> problem(spec);
    ContractChecker<T> checker(problem);
    const auto record = [&](const std::string& route, const std::optional<FitResult>& result,
                            const Contract& contract = {}) {
      const bool is_wide = problem.x.cols() >= 512;
      count_fit(std::same_as<T, float> ? "`lm` and `ols` in `float`"
                : is_wide              ? "512 columns or more, all routes but windows"
                                       : route,
                spec,
                result ? checker.check_result(*result, contract) : checker.check_refusal(contract),
                !result, route);
    };
    for (const InstructionSet set : runnable_instruction_sets()) {
      const BasicLinearModel<T> model =
          fit_by_lm(problem, {.tolerance = 0, .instruction_set = set});
      record("`lm`, " + describe_path(model), extract_result(model));
      if (spec.shape.levels > 0) continue;
      const OlsFit<T> fit = fit_by_ols(problem, {.instruction_set = set});
      record("`ols`, " + describe_path(fit),
             fit.ok() ? std::optional(extract_result(fit)) : std::nullopt);
    }
    if constexpr (std::same_as<T, double>) {
      if (problem.x.rows() > max_rows_for_every_route) return;
      record("`lm` with the default `tolerance`", extract_result(fit_by_lm(problem)),
             {.tolerance = 1e-7});
      // The sums have the precision that the full model needed, without its aliased columns.
      const LinearModel full = fit_by_lm(problem, {.tolerance = 0});
      const std::optional<FitResult> smaller =
          catch_refusal([&] { return fit_without_first_term(full); });
      record("Sub-models", smaller,
             {.can_read_again = full.rank() == problem.x.cols(), .absent_column = 1});
      record("`lm_csv`", extract_result(fit_by_lm_csv(problem)));
      record("Streams, merged", fit_by_stream(problem), {.can_read_again = false});
      if (spec.shape.levels > 0 || problem.x.size() > max_window_cells) return;
      record("Windows, expanding", fit_by_window(problem, false), {.can_read_again = false});
      record("Windows, moving", fit_by_window(problem, true), {.can_read_again = false});
    }
  }

 private:
  static constexpr Index max_rows_for_every_route = 40'000;
  static constexpr Index max_window_cells = 8000;  ///< A window is solved at every row.

  template <Scalar T>
  static std::string describe_path(const Estimates<T>& fit) {
    constexpr std::array names{"`working`", "`refined`", "`twice`", "`householder`", "`quad_word`"};
    if (detail::Access::solution(fit).absorbed) return "absorbed factor";
    return names.at(static_cast<std::size_t>(fit.arithmetic()));
  }

  void count_fit(const std::string& label, const ProblemSpec& spec, const CheckOutcome& outcome,
                 bool is_refused, const std::string& route) {
    RouteCounts& counts = routes[label];
    ++counts.fits;
    counts.weighted += spec.weighting != Weighting::none ? 1 : 0;
    counts.aliased += outcome.has_aliased_column ? 1 : 0;
    counts.perfect += outcome.is_perfect ? 1 : 0;
    counts.refused += is_refused ? 1 : 0;
    counts.wrong_rank += outcome.rank_error.empty() ? 0 : 1;
    counts.too_few_digits += outcome.digits_error.empty() ? 0 : 1;
    const std::string message = outcome.rank_error + outcome.digits_error;
    if (message.empty()) return;
    failures.push_back((label == route ? "" : label + ": ") + route + ": " + message + "; " +
                       spec.to_string());
  }
};

}  // namespace mlr::test::accuracy
