#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/solver/accuracy/error_estimate.hpp>
#include <mlr/solver/accuracy/reorthogonalization.hpp>
#include <mlr/solver/factorization/ldlt.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/rows/linear_form.hpp>

namespace mlr::detail {

/// A solution with the low words of its W.
template <Scalar Real>
struct ExactFactor {
  Solution<Real> solution{};
  std::vector<Real> low_words{};

  /// Entry (j, k) of D^(-1/2) W.
  DoubleWord<Real> get_whitening_weight(std::size_t j, std::size_t k) const {
    return DoubleWord<Real>(solution.inverse_factor_at(j, k),
                            low_words[j * solution.stride() + k]) *
           root(solution.columns[j].inverse_pivot);
  }
};

/// A solution holds W rounded, which costs a whitened row as many digits as the condition number
/// has, so this factorizes the sums again and keeps W in double-words. It returns nothing if
/// that loss is within `accepted_error`, or if the sums are no more accurate.
template <Scalar Real>
std::optional<ExactFactor<Real>> find_exact_factor(const RawBasis<Real>& basis,
                                                   const GramMatrix<Real>& raw,
                                                   InstructionSet set) {
  const Solution<Real>& rounded = *basis.solution;
  if (raw.arithmetic != Arithmetic::twice || rounded.absorbed) return {};
  const auto error = estimate_error(rounded, 0);
  const Real sum_error = raw.has_quad_words()
                             ? 0
                             : estimate_double_word_error(raw.working_error) * error.inverse_norm();
  if (error.whitening_error() <= (std::max)(accepted_error<Real>, sum_error)) return {};
  std::vector<Real> pivot_thresholds(rounded.size);
  for (std::size_t j = 0; j < rounded.size; ++j) {
    if (rounded.columns[j].aliased()) pivot_thresholds[j] = aliased_threshold<Real>;
  }
  ExactFactor<Real> exact;
  auto& [solution, low_words] = exact;
  LdltFactorization<DoubleWord<Real>> ldlt;
  ldlt.factorize(recode(raw, *basis.map), {.data_epsilon = 0, .pivot_thresholds = pivot_thresholds},
                 set, solution);
  if (solution.rank != rounded.rank) return {};
  low_words.resize((solution.size + 1) * solution.stride());
  for (std::size_t j = 0; j < solution.size; ++j) {
    std::copy_n(ldlt.get_inverse_factor_row(j).lo, j, low_words.data() + j * solution.stride());
  }
  if (raw.has_quad_words()) {
    Reorthogonalization<Real> workspace;
    workspace.set_first_solution(raw, basis.map, solution);
    workspace.correct_solution(0, set, ldlt, solution, low_words.data());
  }
  return exact;
}

/// RawBasis::whitening by `find_exact_factor`, one form for each row; empty if that returns
/// nothing.
template <Scalar Real>
std::vector<LinearForm<Real>> compute_exact_whitening(RawBasis<Real> basis,
                                                      const GramMatrix<Real>& raw,
                                                      InstructionSet set) {
  const std::optional<ExactFactor<Real>> exact = find_exact_factor(basis, raw, set);
  if (!exact) return {};
  const Solution<Real>& solution = exact->solution;
  std::vector<LinearForm<Real>> rows(solution.rank);
  basis.solution = &solution;
  for (std::size_t j = 0, row = 0; j < solution.size; ++j) {
    if (solution.columns[j].aliased()) continue;
    const auto get_weight = [&](std::size_t k) { return exact->get_whitening_weight(j, k); };
    basis.write_row(j, get_weight, rows[row++]);
  }
  return rows;
}

MLR_INSTANTIATE(SOLVER, std::optional<ExactFactor<double>> find_exact_factor(
                            const RawBasis<double>&, const GramMatrix<double>&, InstructionSet));
MLR_INSTANTIATE(SOLVER, std::vector<LinearForm<double>> compute_exact_whitening(
                            RawBasis<double>, const GramMatrix<double>&, InstructionSet));

}  // namespace mlr::detail
