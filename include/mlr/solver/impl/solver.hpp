#pragma once

#include <cassert>
#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/solver/accuracy/refinement.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/solver.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

template <Scalar Real, SolverFeatures Features>
void Solver<Real, Features>::use_arena(Arena& arena) {
  has_arena_ = true;
  arena.attach(tile_scaling, gram, builder_, gram_solver_);
}

template <Scalar Real, SolverFeatures Features>
FitStatus Solver<Real, Features>::solve(const RowSource<Real>& source, TileReader<Real>& reader,
                                        const ModelColumns<Real>& model,
                                        const SolverOptions& options,
                                        std::size_t max_double_word_cost,
                                        Solution<Real>& solution) {
  assert(Features.options || options.method == Method::automatic);
  if (source.rows() == 0) return FitStatus::no_rows;
  if (!builder_.collect_statistics(source, reader)) return FitStatus::not_finite;
  const TileLayout& layout = source.layout();
  Problem problem{source,
                  reader,
                  model,
                  solution,
                  {.set = resolve_instruction_set(options.instruction_set),
                   .threads = has_arena_ ? 1 : options.threads}};
  if constexpr (Features.formulas) {
    if (model.map != nullptr) {
      problem.pass.diagonal = choose_diagonal_block(layout, [&](ColumnRange levels) {
        return options.method == Method::automatic && model.may_absorb &&
               find_absorbable_columns(*model.map, levels).has_value();
      });
    }
  }
  Arithmetic first = options.method == Method::qr ? Arithmetic::householder : Arithmetic::working;
  if (options.method == Method::automatic) {
    const std::size_t raw = layout.raw_columns();
    const std::size_t cost = source.rows() * layout.dense * raw / 2 + raw * raw * raw;
    if (problem.pass.diagonal.count > 0 || cost < max_double_word_cost) first = Arithmetic::twice;
  }
  FitStatus status = accumulate(problem, first);
  if (status != FitStatus::ok) return status;
  if (!Features.options || options.method != Method::normal_equations) {
    status = solve_adaptive(problem);
  } else if constexpr (Features.options) {
    status = solve_in_working_precision(problem);
  }
  return status == FitStatus::ok ? solution.get_status() : status;
}

/// Sets `gram` by one pass over the rows.
template <Scalar Real, SolverFeatures Features>
FitStatus Solver<Real, Features>::accumulate(const Problem& problem, Arithmetic arithmetic) {
  Pass<Real> pass = problem.pass;
  pass.arithmetic = arithmetic;
  return builder_.build(problem.source, problem.reader, pass, problem.model.constant == 0,
                        tile_scaling, gram);
}

template <Scalar Real, SolverFeatures Features>
FitStatus Solver<Real, Features>::solve_adaptive(const Problem& problem) {
  FitStatus status = FitStatus::ok;
  const auto accumulate_again = [&](Arithmetic arithmetic) -> const GramMatrix<Real>* {
    if (arithmetic == Arithmetic::refined) {
      refine(problem);
    } else {
      status = accumulate(problem, arithmetic);
    }
    return status == FitStatus::ok ? &gram : nullptr;
  };
  const bool may_refine = !has_arena_ && problem.source.layout().dense >= min_refinement_columns;
  const bool is_solved = gram_solver_.solve_adaptive(
      gram, problem.model, problem.pass.set, problem.solution, accumulate_again, may_refine);
  return is_solved || status != FitStatus::ok ? status : FitStatus::inaccurate;
}

/// Method::normal_equations.
template <Scalar Real, SolverFeatures Features>
FitStatus Solver<Real, Features>::solve_in_working_precision(const Problem& problem) {
  Solution<Real>& solution = problem.solution;
  gram_solver_.solve(gram, problem.model, problem.pass.set, solution);
  const ErrorEstimate<Real> error = estimate_error(solution, gram.working_error);
  if (!error.is_within(max_reported_error<Real>)) return FitStatus::inaccurate;
  if (!error.has_zero_pivot()) return FitStatus::ok;
  // Working precision cannot tell collinear columns from nearly collinear ones.
  const std::size_t rank = solution.rank;
  const bool is_perfect = solution.rss == 0;
  if (accumulate(problem, Arithmetic::twice) != FitStatus::ok) return FitStatus::inaccurate;
  gram_solver_.solve(gram, problem.model, problem.pass.set, solution);
  return solution.rank == rank && (solution.rss == 0) == is_perfect ? FitStatus::ok
                                                                    : FitStatus::inaccurate;
}

/// One step of iterative refinement; see accuracy/refinement.hpp.
template <Scalar Real, SolverFeatures Features>
MLR_COLD void Solver<Real, Features>::refine(const Problem& problem) {
  const ColumnMap<Real>* const map = Features.formulas ? problem.model.map : nullptr;
  const RawBasis<Real> basis{&gram.scaling, gram.size(), map, &problem.solution};
  LinearForm<Real> residual = basis.residuals();
  residual.unit = 1;  // The residuals keep the scale of the response.
  GramMatrix<Real> products;
  builder_.accumulator.accumulate(
      problem.source, problem.reader,
      {&tile_scaling, Arithmetic::refined, problem.pass.set, problem.pass.threads, &residual},
      products);
  const std::size_t response = problem.source.layout().response();
  refine_gram_matrix(products, response, basis.residual_factors(), problem.pass.set, gram);
  refine_solution(products, response, map, problem.solution);
}

MLR_INSTANTIATE(SOLVER, class Solver<double>);

}  // namespace mlr::detail
