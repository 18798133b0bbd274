#pragma once

#include <cstddef>

#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/factorization/model_columns.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/features.hpp>
#include <mlr/solver/fit_status.hpp>
#include <mlr/solver/gram/gram_builder.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/numbers/arena.hpp>
#include <mlr/solver/options.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// Weighted least squares on a RowSource, by the normal equations:
///
///     rows  -- GramBuilder -->  G = [X | y]' [X | y]  -- GramSolver -->  W G W' = D.
///
/// G squares the condition number, so GramSolver estimates the error of each solution, and asks for
/// G in more precision until that is small (accuracy/escalation.hpp). A Solver keeps its memory
/// from one fit to the next.
template <Scalar Real, SolverFeatures Features = all_features>
class Solver {
 public:
  Scaling<Real> tile_scaling;  ///< Of the last fit's tile columns.
  GramMatrix<Real> gram;       ///< Of its raw columns.

  /// The arena size that suffices for one fit of `columns` dense columns, counting the response,
  /// and for its Solution.
  static constexpr std::size_t get_arena_size(std::size_t columns) {
    const std::size_t stride = round_up(columns, widest_vector);
    // Two packed tiles; the words of four Gram matrices; those of two factorizations, of the
    // reorthogonalization, of two solutions and of QR; and the vectors, with room to align all.
    return sizeof(Real) * (2 * round_up(columns, block_side) * tile_stride +
                           13 * block_storage(columns) + 15 * columns * stride + 128 * stride);
  }

  /// Makes the next fit take its memory from `arena`. It then starts no thread, and uses
  /// double-words in place of iterative refinement, so that it allocates nothing.
  void use_arena(Arena& arena);

  /// Fits `model` to the rows of `source`, which `reader` reads for the calling thread. Below the
  /// cost `max_double_word_cost`, Method::automatic starts in double-words. `solution` is valid if
  /// the status is `ok` or `rank_deficient`. Throws FitError if a size exceeds a limit.
  FitStatus solve(const RowSource<Real>& source, TileReader<Real>& reader,
                  const ModelColumns<Real>& model, const SolverOptions& options,
                  std::size_t max_double_word_cost, Solution<Real>& solution);

 private:
  struct Problem {
    const RowSource<Real>& source;
    TileReader<Real>& reader;
    const ModelColumns<Real>& model;
    Solution<Real>& solution;
    Pass<Real> pass;
  };

  FitStatus accumulate(const Problem& problem, Arithmetic arithmetic);
  FitStatus solve_adaptive(const Problem& problem);
  FitStatus solve_in_working_precision(const Problem& problem);
  void refine(const Problem& problem);

  bool has_arena_ = false;
  GramBuilder<Real, Features> builder_;
  GramSolver<Real, Features> gram_solver_;
};

}  // namespace mlr::detail

#include <mlr/solver/impl/solver.hpp>
