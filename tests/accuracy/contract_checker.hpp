#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "accuracy/reference.hpp"

namespace mlr::test::accuracy {

/// What a route promises.
struct Contract {
  /// If so, it has `required_digits`. Otherwise it may have as few as QR, but no fewer than six.
  bool can_read_again = true;
  double tolerance = 0;  ///< The fraction of its centered norm below which a column is aliased.
  std::optional<std::size_t> absent_column{};  ///< One that the model leaves out.
};

struct CheckOutcome {
  bool has_aliased_column = false;
  bool is_perfect = false;  ///< The residuals are below the rounding of y, so sigma is 0.
  std::string rank_error{};
  std::string digits_error{};
};

/// Compares the results for one problem with 100-digit arithmetic.
template <Scalar T>
class ContractChecker {
 public:
  static constexpr double required_digits = std::same_as<T, float> ? 7 : 11;
  static constexpr double min_digits = 6;

  /// `problem` must outlive this.
  explicit ContractChecker(const Problem<T>& problem)
      : problem_(problem), reference_(problem.x, problem.y, problem.weights) {}

  /// Checks which columns are aliased, and then the digits of the model of the others.
  CheckOutcome check_result(FitResult result, const Contract& contract = {}) {
    const std::vector<bool> omitted = result.get_aliased();
    const ExactSolution& exact = solve_exactly(omitted);
    CheckOutcome outcome;
    for (std::size_t j = 0; j < omitted.size() && outcome.rank_error.empty(); ++j) {
      if (j == contract.absent_column) continue;
      outcome.has_aliased_column = outcome.has_aliased_column || omitted[j];
      outcome.rank_error = find_rank_error(j, omitted[j], exact.dependencies[j], contract);
    }
    if (!outcome.rank_error.empty()) return outcome;

    // Double-words cannot resolve residuals below some tens of roundings.
    const long double max_roundings = contract.can_read_again ? 32 : 64;
    outcome.is_perfect =
        result.sigma == 0 && exact.result.sigma <= max_roundings * get_response_rounding();
    Digits found = count_digits(std::move(result), exact.result);
    if (outcome.is_perfect) {
      found.errors = found.sigma = found.f_statistic = 15;
      if (exact.result.r_squared < 1 - 1e-11L) found.r_squared = 15;  // y itself is only rounding.
    }
    if (found.get_min() >= required_digits) return outcome;

    Digits required;
    const Digits qr = count_digits(fit_by_eigen_qr(problem_, omitted), exact.result);
    for (const auto kind : Digits::kinds) {
      required.*kind =
          contract.can_read_again ? required_digits : std::min(required_digits, qr.*kind);
    }
    for (const auto kind : {&Digits::relative_to_errors, &Digits::errors, &Digits::sigma}) {
      required.*kind = std::max(required.*kind, min_digits);
    }
    if (std::ranges::any_of(Digits::kinds,
                            [&](auto kind) { return found.*kind < required.*kind; })) {
      outcome.digits_error = format_values(found, " digits, not ", required);
    }
    return outcome;
  }

  /// A route may refuse only if it cannot read its rows again, and QR is within a digit of having
  /// too few. An error estimate cannot tell six digits from seven.
  CheckOutcome check_refusal(const Contract& contract) {
    std::vector<bool> omitted(detail::to_size(problem_.x.cols()));
    if (contract.absent_column) omitted[*contract.absent_column] = true;
    const Digits qr =
        count_digits(fit_by_eigen_qr(problem_, omitted), solve_exactly(omitted).result);
    if (!contract.can_read_again &&
        std::min({qr.relative_to_errors, qr.errors, qr.sigma}) < min_digits + 1) {
      return {};
    }
    return {.digits_error = format_values("refused, where QR has ", qr, " digits")};
  }

 private:
  template <class... Values>
  static std::string format_values(const Values&... values) {
    std::ostringstream out;
    out.precision(3);
    (out << ... << values);
    return out.str();
  }

  const ExactSolution& solve_exactly(const std::vector<bool>& omitted) {
    if (!solutions_.contains(omitted)) solutions_[omitted] = reference_.solve(omitted);
    return solutions_[omitted];
  }

  /// Rounding the inputs can leave a residual of epsilon / 2 times the norms of the terms, so a
  /// column with less must be aliased. One with many times more must not be.
  std::string find_rank_error(std::size_t column, bool is_aliased, const Dependency& dependency,
                              const Contract& contract) const {
    const long double roundings =
        dependency.residual_norm / (detail::epsilon<T> * dependency.term_norms);
    const long double max_roundings = 32 + std::sqrt(static_cast<long double>(problem_.x.cols()));
    const long double threshold =
        column < get_first_dummy() ? contract.tolerance * dependency.centered_norm : 0;
    const bool must_alias = roundings <= 0.5L || dependency.residual_norm <= 0.99L * threshold;
    const bool may_alias =
        roundings <= max_roundings || dependency.residual_norm <= 1.01L * threshold;
    if (is_aliased ? may_alias : !must_alias) return {};
    return format_values("column ", column, is_aliased ? " is aliased" : " is kept",
                         " with a residual of ", roundings, " roundings");
  }

  Digits count_digits(FitResult result, FitResult expected) const {
    result.pool_sequential_sums(get_first_dummy());
    expected.pool_sequential_sums(get_first_dummy());
    return count_correct_digits(result, expected);
  }

  std::size_t get_first_dummy() const { return detail::to_size(problem_.spec.shape.columns); }

  long double get_response_rounding() const {
    long double sum_of_squares = 0;
    for (Index i = 0; i < problem_.y.size(); ++i) {
      sum_of_squares +=
          static_cast<long double>(problem_.y[i]) * problem_.y[i] * problem_.weights[i];
    }
    return detail::epsilon<T> *
           std::sqrt(sum_of_squares / static_cast<long double>(problem_.y.size()));
  }

  const Problem<T>& problem_;
  Reference reference_;
  std::map<std::vector<bool>, ExactSolution> solutions_;  ///< By the columns that are omitted.
};

}  // namespace mlr::test::accuracy
