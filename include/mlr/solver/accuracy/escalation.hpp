#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

#include <mlr/core/function_ref.hpp>
#include <mlr/solver/accuracy/componentwise_check.hpp>
#include <mlr/solver/accuracy/error_estimate.hpp>
#include <mlr/solver/accuracy/reorthogonalization.hpp>
#include <mlr/solver/factorization/absorption.hpp>
#include <mlr/solver/factorization/ldlt.hpp>
#include <mlr/solver/factorization/model_columns.hpp>
#include <mlr/solver/features.hpp>

// The escalation policy. Every route enters it at the precision of the sums that it has, and goes
// as far as it can read its rows again:
//
// 1. Working precision. Accept the solution if its ErrorEstimate meets the tolerance, normwise or
//    by the ComponentwiseCheck. Otherwise make one step of iterative refinement, if that suffices.
// 2. Double-words. Accept the solution unless it `needs_quad_words`.
// 3. Quad-words, with Reorthogonalization. Any model of the same raw columns is then as accurate.
//
// A solution that ends without `has_min_digits` is never reported.
namespace mlr::detail {

/// Step 1 for a view of sums that are not in a GramMatrix. The caller must discard `solution`
/// unless the result `meets_tolerance`, since the rank is decided only roughly.
template <Scalar Real, std::size_t MaxSize, GramMatrixOf<Real> View, std::size_t SolutionSize>
MLR_INLINE ErrorEstimate<Real> solve_tentatively(LdltFactorization<Real, MaxSize>& ldlt,
                                                 const View& view,
                                                 const std::type_identity_t<RankRule<Real>>& rule,
                                                 InstructionSet set,
                                                 Solution<Real, SolutionSize>& solution) {
  ldlt.factorize(view, rule, set, solution);
  return ErrorEstimate<Real>::template for_dense_solution<MaxSize>(solution, view.working_error);
}

/// Sums the same rows again in the given arithmetic, and returns their Gram matrix, or null on
/// failure. For `Arithmetic::refined` it also corrects the solution. It is empty if the rows cannot
/// be read again.
template <Scalar Real>
using Reaccumulate = std::optional<FunctionRef<const GramMatrix<Real>*(Arithmetic)>>;

/// When to reorthogonalize a solution of quad-word sums.
enum class Reorthogonalize { never, if_needed, always };

/// Solves models from Gram matrices. It keeps its memory from one solve to the next.
template <Scalar Real, SolverFeatures Features = all_features>
class GramSolver {
 public:
  void use_arena(Arena& arena);

  /// Solves once, in the precision of `gram` but at most in double-words.
  void solve(const GramMatrix<Real>& gram, const ModelColumns<Real>& model, InstructionSet set,
             Solution<Real>& solution, Reorthogonalize when = Reorthogonalize::never);

  /// Solves by the escalation policy. Returns whether the solution `has_min_digits`, and false if
  /// `reaccumulate` fails.
  bool solve_adaptive(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                      InstructionSet set, Solution<Real>& solution,
                      const Reaccumulate<Real>& reaccumulate, bool may_refine = false);

 private:
  bool check_componentwise(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                           const Solution<Real>& solution, const ErrorEstimate<Real>& error);

  NumberArray<Real> pivot_thresholds_;
  LdltFactorization<Real> working_ldlt_;
  LdltFactorization<DoubleWord<Real>> double_word_ldlt_;
  ComponentwiseCheck<Real> componentwise_check_;
  Reorthogonalization<Real> reorthogonalization_;
};

/// `GramSolver::solve`, for one model.
template <Scalar Real>
Solution<Real> solve_normal_equations(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                                      InstructionSet set);

/// `GramSolver::solve_adaptive`, for one model. The caller checks `has_min_digits`.
template <Scalar Real>
Solution<Real> solve_adaptive(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                              InstructionSet set,
                              const std::type_identity_t<Reaccumulate<Real>>& reaccumulate = {});

/// Whether a solution in double-words may miss `accepted_error`, or may have taken small residuals
/// for zero.
template <Scalar Real>
bool needs_quad_words(const GramMatrix<Real>& gram, const Solution<Real>& solution);

/// Whether a solution of `gram` is within `max_reported_error`. It is true in working precision,
/// which has passed a stricter test, and for Method::qr, which has no estimate.
template <Scalar Real>
bool has_min_digits(const GramMatrix<Real>& gram, const Solution<Real>& solution);

/// Throws FitError unless the solution `has_min_digits`.
template <Scalar Real>
void require_min_digits(const GramMatrix<Real>& gram, const Solution<Real>& solution);

/// For a solution of rank-one updates in double-words: sets the residual sum of squares to NaN
/// unless it has the minimum digits, and clears the solution unless the coefficients have.
template <Scalar Real>
void withhold_inaccurate_results(Solution<Real>& solution);

/// Whether a solution in double-words is within `accepted_error` by a factor of `margin`. It is
/// not if it has an aliased column, which may turn nearly collinear with later rows.
template <Scalar Real>
bool has_double_word_margin(const GramMatrix<Real>& gram, const Solution<Real>& solution,
                            double margin);

}  // namespace mlr::detail

#include <mlr/solver/accuracy/impl/escalation.hpp>
