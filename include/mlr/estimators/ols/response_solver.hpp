#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/estimators/ols/dense.hpp>
#include <mlr/estimators/ols/many_fits.hpp>
#include <mlr/estimators/ols/ols_fit.hpp>
#include <mlr/inference/write_estimates.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/accuracy/rounding_error.hpp>
#include <mlr/solver/factorization/response_batch.hpp>
#include <mlr/solver/gram/gram_builder.hpp>
#include <mlr/solver/in_place.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// Writes the fits to one design. It caches what they share, since divisions and square roots would
/// otherwise take as long as the fits.
template <Scalar T, Scalar Real = Working<T>>
struct FitWriter {
  /// A response's sums of squares after scaling, and 1 / its scale.
  struct Sums {
    Real rss;
    Real tss;
    Real response_unit;
  };

  Solution<Real> design;
  std::vector<Real> unit_errors;  ///< The standard errors when sigma is 1.
  Real inverse_df = design.residual_df() > 0 ? 1 / Real(design.residual_df()) : missing<Real>;
  Real weight_unit = 1 / design.weight_scale;

  FitWriter() = default;
  explicit FitWriter(const Solution<Real>& solution) : design(solution), unit_errors(design.size) {
    for (std::size_t j = 0; j < design.size; ++j) {
      unit_errors[j] = root(design.columns[j].unit_variance);
    }
  }

  /// Writes response k of `fits`. `get_estimate(j)` is for the scaled columns.
  template <std::invocable<std::size_t> Estimate>
  MLR_INLINE void write(const Sums& sums, Estimate get_estimate, std::size_t k,
                        BasicManyFits<T>& fits) const {
    const Index out = to_index(k);
    const Real sigma = root(sums.rss * inverse_df);
    write_estimates<T>(design, sums.response_unit, get_estimate,
                       [&](std::size_t j) { return unit_errors[j] * sigma; },
                       {fits.coefficients.col(out).data(), fits.std_errors.col(out).data()});
    fits.sigma[out] = static_cast<T>(sigma * sums.response_unit * weight_unit);
    fits.r_squared[out] = static_cast<T>(1 - sums.rss / sums.tss);
    fits.status[k] = design.get_status();
  }
};

/// The implementation of FixedDesign. X'X is summed once, in double-words, and decides the rank for
/// every response. Responses go through the escalation policy in batches: all of them in working
/// precision, those that miss the tolerance in double-words, and what is then left one by one.
template <Scalar T>
class ResponseSolver {
 public:
  using Real = Working<T>;
  using View = StridedView<T>;

  /// `weights` and `offset` may be empty, and `input_errors` null.
  ResponseSolver(Matrix<T>&& x, Vector<T>&& weights, Vector<T>&& offset,
                 const SolverOptions& options, Real tolerance,
                 std::shared_ptr<const InputErrors<Real>> input_errors)
      : x_(std::move(x)),
        weights_(std::move(weights)),
        offset_(std::move(offset)),
        options_(options) {
    if (weights_.size() > 0 && weights_.size() != x_.rows()) {
      status_ = FitStatus::size_mismatch;
      return;
    }
    constant_ = find_constant(matrix_view(x_), view_weights());
    Scratch scratch(options_.threads);
    status_ = accumulate({nullptr, to_size(x_.rows()), 0}, Arithmetic::twice, scratch);
    if (status_ != FitStatus::ok) return;
    gram_ = std::move(scratch.gram);
    // A response of ones stands in for those to come.
    accumulate({nullptr, to_size(x_.rows()), 1}, Arithmetic::twice, scratch);
    scratch.solver.solve(
        scratch.gram, {nullptr, constant_.index(), epsilon<T>, tolerance, std::move(input_errors)},
        set_, scratch.solution);
    const Solution<Real>& design = scratch.solution;
    for (std::size_t j = 0; j < size(); ++j) {
      pivot_thresholds_.push_back(design.columns[j].aliased() ? aliased_threshold<Real> : 0);
    }
    status_ = design.get_status();
    batch_solver_.reset(gram_, design, epsilon<T>);
    writer_ = FitWriter<T>(design);
  }

  const Matrix<T>& design() const { return x_; }

  OlsFit<T> fit(const View& y) const;
  BasicManyFits<T> fit_each(const View& y) const;

 private:
  using Batch = std::span<const std::size_t>;  ///< Columns of the responses, in order.

  struct Scratch {
    explicit Scratch(int thread_count = 1) : threads(thread_count) {}

    int threads;
    GramBuilder<Real, matrix_features> builder;
    Scaling<Real> scaling;
    GramMatrix<Real> gram;
    GramSolver<Real, matrix_features> solver;
    Solution<Real> solution;
    PackedTile<Real> packed;
    Buffer<Real> products;
    typename MatrixRows<T>::Reader reader;
    Matrix<T> copies;
  };

  std::size_t size() const { return to_size(x_.cols()); }
  View view_weights() const { return weights_.size() > 0 ? matrix_view(weights_) : View{}; }
  FitStatus validate(const View& y) const {
    return y.rows == to_size(x_.rows()) ? status_ : FitStatus::size_mismatch;
  }

  ModelColumns<Real> make_model(std::size_t responses) const {
    return {.constant = constant_.index(),
            .data_epsilon = epsilon<T>,
            .pivot_thresholds = pivot_thresholds_,
            .responses = responses};
  }

  /// Some of the responses, less the offset. They are copied only if they must be.
  View select(const View& y, Batch batch, Scratch& scratch) const {
    if (offset_.size() == 0 && batch.back() - batch.front() < batch.size()) {
      return {y.at(0, batch.front()), y.rows, batch.size(), y.row_step, y.column_step};
    }
    resize_safely(scratch.copies, x_.rows(), to_index(batch.size()));
    T* out = scratch.copies.data();
    for (const std::size_t k : batch) {
      for (std::size_t i = 0; i < y.rows; ++i) {
        *out++ = offset_.size() > 0 ? *y.at(i, k) - offset_.data()[i] : *y.at(i, k);
      }
    }
    return matrix_view(scratch.copies);
  }

  /// Sets `scratch.gram` to that of [X | y]. In double-words it reuses X'X.
  FitStatus accumulate(const View& y, Arithmetic arithmetic, Scratch& scratch) const {
    if (y.rows == 0) return FitStatus::no_rows;
    const MatrixRows<T> rows(matrix_view(x_), y, view_weights(), constant_.ones());
    scratch.reader.bind(rows);
    if (!scratch.builder.collect_statistics(rows, scratch.reader)) return FitStatus::not_finite;
    const bool reuses_design = y.columns > 0 && arithmetic == Arithmetic::twice;
    return scratch.builder.build(rows, scratch.reader,
                                 {.arithmetic = arithmetic,
                                  .set = set_,
                                  .threads = scratch.threads,
                                  .leading_block = reuses_design ? &gram_ : nullptr},
                                 /*may_shift=*/true, scratch.scaling, scratch.gram);
  }

  /// For one response, summing a narrow design again takes less time than reusing its sums.
  bool solve_in_place(const View& y, Scratch& scratch) const {
    const MatrixRows<T> rows(matrix_view(x_), y, view_weights());
    scratch.reader.bind(rows);
    return try_solve_in_place<matrix_features>(rows, scratch.reader, constant_.index(), options_,
                                               set_, scratch.solution);
  }

  FitStatus solve_one(const View& y, Scratch& scratch) const {
    FitStatus status = FitStatus::ok;
    const auto accumulate_response = [&](Arithmetic arithmetic) -> const GramMatrix<Real>* {
      status = accumulate(y, arithmetic, scratch);
      return status == FitStatus::ok ? &scratch.gram : nullptr;
    };
    const bool is_accurate = accumulate_response(Arithmetic::twice) != nullptr &&
                             scratch.solver.solve_adaptive(scratch.gram, make_model(1), set_,
                                                           scratch.solution, accumulate_response);
    if (is_accurate) return scratch.solution.get_status();
    return status == FitStatus::ok ? FitStatus::inaccurate : status;
  }

  /// Writes the fits that meet the tolerance.
  void fit_in_working_precision(const View& y, Batch batch, Scratch& scratch,
                                BasicManyFits<T>& fits) const {
    const MatrixRows<T> rows(matrix_view(x_), select(y, batch, scratch), view_weights(),
                             constant_.ones());
    scratch.reader.bind(rows);
    const auto accept = [&](std::size_t k, const auto& result) {
      const auto get_estimate = [&](std::size_t j) {
        return result.estimates[j * response_batch_size];
      };
      writer_.write({result.rss, result.tss, 1}, get_estimate, batch[k], fits);
    };
    batch_solver_.solve(rows, scratch.reader, set_, scratch.packed, scratch.products, accept);
  }

  /// The same from one factorization of X and all of `batch`.
  void fit_in_double_words(const View& y, Batch batch, Scratch& scratch,
                           BasicManyFits<T>& fits) const {
    const FitStatus status = accumulate(select(y, batch, scratch), Arithmetic::twice, scratch);
    if (status != FitStatus::ok) {
      for (std::size_t k = 0; k < batch.size(); ++k) {
        batch.size() > 1 ? fit_in_double_words(y, batch.subspan(k, 1), scratch, fits)
                         : write_failure(status, batch[k], fits);
      }
      return;
    }
    const GramMatrix<Real>& gram = scratch.gram;
    const Solution<Real>& solution = scratch.solution;
    scratch.solver.solve(gram, make_model(batch.size()), set_, scratch.solution);
    const Real inverse_norm = batch_solver_.inverse_norm();
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const std::size_t column = size() + k;
      const SolvedColumn<Real>& response = solution.columns[column];
      // |V| y'y bounds |c|^2.
      const ErrorEstimate<Real> error(estimate_double_word_error(gram.working_error), inverse_norm,
                                      inverse_norm * response.sum_of_squares, response.pivot);
      if (error.has_zero_pivot() || !error.are_variances_within(accepted_error<Real>)) continue;
      const Real tss = centered_sum_of_squares(gram, column, constant_.index());
      const Real rounding = epsilon<T> * epsilon<T> * gram.unshifted_sum_of_squares(column);
      const auto get_estimate = [&](std::size_t j) {
        return -solution.unshifted_inverse_factor_at(column, j);
      };
      writer_.write({response.pivot, tss > rounding ? tss : missing<Real>, 1 / response.scale},
                    get_estimate, batch[k], fits);
    }
  }

  /// For perfect and ill-conditioned fits, because a batch's solution has the `negligible_rss` of
  /// only its last response.
  void fit_one_by_one(const View& y, Batch batch, Scratch& scratch, BasicManyFits<T>& fits) const {
    const Solution<Real>& solution = scratch.solution;
    for (const std::size_t k : batch) {
      if (const FitStatus status = solve_one(select(y, std::array{k}, scratch), scratch);
          !is_solved(status)) {
        write_failure(status, k, fits);
        continue;
      }
      const Real tss = solution.constant_response ? missing<Real> : solution.rss + solution.ess;
      const auto get_estimate = [&](std::size_t j) { return solution.columns[j].estimate; };
      FitWriter<T>(solution).write({solution.rss, tss, 1 / solution.response().scale}, get_estimate,
                                   k, fits);
      for (std::size_t j = 0; j < size(); ++j) {
        if (is_negligible_estimate(solution, get_estimate(j), solution.columns[j].unit_variance)) {
          fits.negligible.emplace_back(to_index(j), to_index(k));
        }
      }
    }
  }

  static void write_failure(FitStatus status, std::size_t k, BasicManyFits<T>& fits) {
    fits.status[k] = status;
    fits.coefficients.col(to_index(k)).setConstant(missing<T>);
    fits.std_errors.col(to_index(k)).setConstant(missing<T>);
    fits.sigma[to_index(k)] = fits.r_squared[to_index(k)] = missing<T>;
  }

  Matrix<T> x_;
  Vector<T> weights_;
  Vector<T> offset_;
  SolverOptions options_;
  InstructionSet set_ = resolve_instruction_set(options_.instruction_set);
  ConstantColumn<T> constant_;
  FitStatus status_ = FitStatus::ok;    ///< Of X alone.
  GramMatrix<Real> gram_;               ///< X'X.
  std::vector<Real> pivot_thresholds_;  ///< They fix which columns are aliased.
  ResponseBatchSolver<Real> batch_solver_;
  FitWriter<T> writer_;
};

template <Scalar T>
OlsFit<T> ResponseSolver<T>::fit(const View& y) const {
  Scratch scratch(options_.threads);
  FitStatus status = y.columns == 1 ? validate(y) : FitStatus::size_mismatch;
  if (is_solved(status)) {
    const View response = select(y, std::array<std::size_t, 1>{}, scratch);
    if (status != FitStatus::ok || !solve_in_place(response, scratch))
      status = solve_one(response, scratch);
  }
  return Access::make<OlsFit<T>>(status, std::move(scratch.solution), size(), options_);
}

template <Scalar T>
BasicManyFits<T> ResponseSolver<T>::fit_each(const View& y) const {
  const Index count = to_index(y.columns);
  // A fit is `inaccurate` until it is written.
  BasicManyFits<T> fits{Matrix<T>(x_.cols(), count),
                        Matrix<T>(x_.cols(), count),
                        Vector<T>(count),
                        Vector<T>(count),
                        std::vector<FitStatus>(y.columns, FitStatus::inaccurate),
                        to_index(writer_.design.residual_df())};
  std::vector<std::size_t> pending = make_indices(y.columns);
  if (const FitStatus status = validate(y); !is_solved(status)) {
    for (const std::size_t k : pending) write_failure(status, k, fits);
    return fits;
  }
  const auto fit_pending = [&](std::size_t length, auto fit_batch) {
    if (pending.empty()) return;
    const std::size_t batches = (pending.size() + length - 1) / length;
    const Chunks chunks(y.rows * pending.size(), size());
    std::vector<Scratch> scratch((std::min)(batches, chunks.workers(options_.threads)));
    parallel_for(batches, scratch.size(), [&](std::size_t task, std::size_t worker) {
      const Batch rest = Batch(pending).subspan(task * length);
      scratch[worker].threads = scratch.size() > 1 ? 1 : options_.threads;
      (this->*fit_batch)(y, rest.first((std::min)(length, rest.size())), scratch[worker], fits);
    });
    std::erase_if(pending, [&](std::size_t k) { return fits.status[k] != FitStatus::inaccurate; });
  };
  if (y.rows >= widest_vector && gram_.weight_scale() == 1) {
    fit_pending(response_batch_size, &ResponseSolver::fit_in_working_precision);
  }
  fit_pending(round_up((std::max)(min_double_word_batch_size, size()), block_side),
              &ResponseSolver::fit_in_double_words);
  fit_pending(pending.size(), &ResponseSolver::fit_one_by_one);
  return fits;
}

MLR_INSTANTIATE(OLS, class ResponseSolver<double>);

}  // namespace mlr::detail
