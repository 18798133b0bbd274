#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/csv/write_csv.hpp>
#include <mlr/estimators/ols/ols.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/online/streams/lm_csv.hpp>
#include <mlr/online/streams/streaming_lm.hpp>
#include <mlr/online/windows/rolling.hpp>
#include <mlr/selection/sub_model.hpp>

#include "accuracy/answer.hpp"
#include "accuracy/problem.hpp"

// The ways of fitting a Problem.

namespace mlr::test::accuracy {

/// A problem as the arguments of `lm`.
template <Scalar T>
struct FormulaProblem {
  std::string formula = "y ~ 1";
  BasicDataFrame<T> frame;
  LmOptions options;

  FormulaProblem(const Problem<T>& problem, LmOptions initial) : options(std::move(initial)) {
    frame.add("y", problem.y).add("w", problem.weights);
    for (Index j = 1; j < problem.spec.shape.columns; ++j) {
      const std::string name = 'x' + std::to_string(j);
      frame.add(name, Vector<T>(problem.x.col(j)));
      formula.append(" + ") += name;
    }
    if (problem.spec.shape.levels > 0) {
      std::vector<T> levels;
      levels.reserve(detail::to_size(problem.y.size()));
      for (Index i = 0; i < problem.y.size(); ++i)
        levels.push_back(static_cast<T>(problem.level(i)));
      frame.add("g", levels);
      formula += " + factor(g)";
    }
    if (problem.weighted()) options.weights = "w";
  }
};

template <Scalar T>
BasicLinearModel<T> fit_by_lm(const Problem<T>& problem, const LmOptions& options = {}) {
  const FormulaProblem<T> input(problem, options);
  return lm(input.formula, input.frame, input.options);
}

template <Scalar T>
OlsFit<T> fit_by_ols(const Problem<T>& problem, const OlsOptions& options = {}) {
  return problem.weighted() ? ols(problem.x, problem.y, problem.weights, options)
                            : ols(problem.x, problem.y, options);
}

inline LinearFit fit_by_lm_csv(const Problem<double>& problem) {
  const FormulaProblem<double> input(problem, {.tolerance = 0});
  std::stringstream text;
  write_csv(input.frame, text);
  return lm_csv(input.formula, text, input.options);
}

/// Returns nothing if `fit` throws for lack of digits.
inline std::optional<FitResult> catch_refusal(const std::function<FitResult()>& fit) {
  try {
    return fit();
  } catch (const FitError& error) {
    if (std::string_view(error.what()).find("6 correct digits") == std::string_view::npos) throw;
    return std::nullopt;
  }
}

/// Two streams of uneven batches, merged.
inline std::optional<FitResult> fit_by_stream(const Problem<double>& problem) {
  const FormulaProblem<double> input(problem, {.tolerance = 0});
  const auto get_rows = [&](std::size_t first_eighth, std::size_t last_eighth) {
    return input.frame.filter([&](std::size_t row) {
      const std::size_t eighth = 8 * row / input.frame.rows();
      return eighth >= first_eighth && eighth <= last_eighth;
    });
  };
  StreamingLm first(input.formula, input.options);
  StreamingLm second(input.formula, input.options);
  first.add(get_rows(0, 0)).add(get_rows(1, 4));
  second.add(get_rows(5, 6)).add(get_rows(7, 7));
  return catch_refusal([&] { return extract_result(first.merge(second).fit()); });
}

/// The window that ends at the last row. A moving one has seen other rows before the first.
/// Returns nothing if its status is `inaccurate`.
inline std::optional<FitResult> fit_by_window(const Problem<double>& problem, bool is_moving) {
  const Index rows = problem.x.rows();
  const Index predictors = problem.x.cols() - 1;
  RollingLm window(predictors, is_moving ? WindowOptions{.window = rows} : WindowOptions{});
  for (Index i = is_moving ? -rows / 3 : 0; i < rows; ++i) {
    const Index row = std::abs(i);
    window.update(problem.x.row(row).tail(predictors), problem.y[row], problem.weights[row]);
  }
  if (window.status() == FitStatus::inaccurate) return std::nullopt;
  return extract_result(window);
}

/// The model without x1, solved from the sums of `full`, as selection solves it. The result has x1
/// as an aliased column.
inline FitResult fit_without_first_term(const LinearFit& full) {
  detail::TermSet terms(full.spec().terms().terms.size(), true);
  terms[0] = false;
  FitResult result = extract_result(detail::SubFit<double>(full, terms));
  result.coefficients.insert(result.coefficients.begin() + 1, missing<long double>);
  result.errors.insert(result.errors.begin() + 1, 0);
  result.sequential_sum_of_squares.insert(result.sequential_sum_of_squares.begin() + 1, 0);
  return result;
}

}  // namespace mlr::test::accuracy
