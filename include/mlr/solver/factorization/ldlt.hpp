#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include <mlr/core/config.hpp>
#include <mlr/solver/factorization/rank_test.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/numbers/double_word.hpp>

namespace mlr::detail {

/// The factorization G = L D L' of the Gram matrix of [X | y], without pivoting (Golub and Van Loan
/// 2013, "Matrix Computations", section 4.1). It yields W = L^-1, by applying the row operations of
/// Gaussian elimination to [G | I], which becomes [U | W] with U = D L':
///
///     m_jk = -U_kj / D_k,    U_j = G_j + sum_{k < j} m_jk U_k,    D_j = U_jj,
///                            W_j = e_j + sum_{k < j} m_jk W_k.
///
/// D_j is the residual sum of squares of column j on the earlier ones. If rounding errors could
/// account for it, the column is aliased (see RankTest): 1 / D_j is set to 0. So of collinear
/// columns the later is dropped, as in R, which a pivoted factorization would not do.
///
/// With a `MaxSize`, it is unrolled for at most that many columns, and calls no kernel.
template <SolverNumber Number, std::size_t MaxSize = dynamic_size>
class LdltFactorization {
 public:
  using Real = RealOf<Number>;

  void use_arena(Arena& arena) {
    arena.attach(upper_, inverse_, inverse_pivots_, multipliers_, rank_test_);
  }

  void factorize(const GramMatrix<Real>& gram, const RankRule<Real>& rule, InstructionSet set,
                 Solution<Real>& solution);

  /// For a view of sums, with a cheaper and rougher test of the rank; see `solve_tentatively`.
  template <GramMatrixOf<Real> View, std::size_t SolutionSize>
  MLR_INLINE void factorize(const View& view, const RankRule<Real>& rule, InstructionSet set,
                            Solution<Real, SolutionSize>& solution) {
    factorize_columns(
        view, rule, set, solution, [&](std::size_t j, Real /*constant_weight*/) MLR_INLINE_LAMBDA {
          return test_pivot_roughly<is_unrolled>(view, j, rounded(pivot(j)),
                                                 inverse_.data().hi + at(j, 0), rule.data_epsilon);
        });
  }

  // The last factorization in full precision, of which a Solution holds rounded values.

  Number inverse_factor_at(std::size_t row, std::size_t column) const {
    return inverse_[at(row, column)];
  }
  SplitPointer<const Real> get_inverse_factor_row(std::size_t row) const {
    return inverse_.data() + at(row, 0);
  }
  MLR_INLINE Number pivot(std::size_t j) const { return upper_[at(j, j)]; }
  Number get_sequential_sum_of_squares(std::size_t j) const {
    const Number product = upper_[at(j, size_ - 1)];
    return product * inverse_pivots_[j] * product;
  }

 private:
  static constexpr bool is_unrolled = MaxSize != dynamic_size;
  static_assert(MaxSize <= max_unrolled_columns && !(is_unrolled && is_double_word<Number>));

  template <std::invocable<std::size_t> Body>
  MLR_INLINE static void loop(std::size_t begin, std::size_t end, Body body) {
    for_range<is_unrolled>(begin, end, body);
  }

  std::size_t stride() const { return is_unrolled ? MaxSize : round_up(size_, widest_vector); }
  std::size_t at(std::size_t row, std::size_t column) const { return row * stride() + column; }

  template <GramMatrixOf<Real> Gram, std::size_t SolutionSize,
            std::invocable<std::size_t, Real> Test>
  MLR_INLINE void factorize_columns(const Gram& gram, const RankRule<Real>& rule,
                                    InstructionSet set, Solution<Real, SolutionSize>& solution,
                                    Test run_test) {
    const std::size_t size = size_ = gram.size();
    assert(rule.responses >= 1 && rule.responses <= size);
    solution.resize(size - 1);
    solution.constant = rule.constant;
    solution.weight_totals = gram.weight_totals;
    solution.weight_scale = gram.weight_scale();
    solution.arithmetic = gram.arithmetic;
    solution.input_error_rss = 0;
    if constexpr (!is_unrolled) {  // Start with U = G and W = I.
      upper_.assign_zeros(size * stride());
      inverse_.assign_zeros(size * stride());
      inverse_pivots_.assign_zeros(size);
      multipliers_.assign_zeros(ldlt_block_rows * size);
      for (std::size_t j = 0; j < size; ++j) {
        for (std::size_t k = j; k < size; ++k) upper_.set(at(j, k), Number(gram(j, k)));
        inverse_.set(at(j, j), Real{1});
      }
    }
    const std::size_t solution_stride = solution.stride();
    std::size_t rank = 0;
    Number last_pivot{};
    for_bounded_range<MaxSize>(size, [&](std::size_t j) MLR_INLINE_LAMBDA {
      if constexpr (is_unrolled) {
        eliminate_unrolled(j, gram);
      } else {
        eliminate_blocked(j, set);
      }
      loop(0, j + 1, [&](std::size_t k) MLR_INLINE_LAMBDA {
        solution.inverse_factor[j * solution_stride + k] = rounded(inverse_[at(j, k)]);
      });
      const Real constant_weight = rounded(unshift_constant_weight<is_unrolled>(
          j + 1, [&](std::size_t k) MLR_INLINE_LAMBDA { return inverse_[at(j, k)]; },
          [&](std::size_t k) MLR_INLINE_LAMBDA { return gram.shift(k); }));
      const PivotTest<Real> test = run_test(j, constant_weight);
      const bool is_kept = test.is_significant && rank < gram.weight_totals.rows;
      const bool is_response = j + rule.responses >= size;
      last_pivot = pivot(j);
      inverse_pivots_.set(j, is_kept && !is_response ? Number(Real{1}) / last_pivot : Number{});
      solution.columns[j] = {
          .scale = gram.scale(j),
          .shift = gram.shift(j),
          .sum_of_squares = test.sum_of_squares,
          .pivot = is_response && !is_kept ? 0 : (std::max)(rounded(last_pivot), Real{0}),
          .inverse_pivot = rounded(inverse_pivots_[j]),
          .constant_weight = constant_weight,
          .projection = 0,
          .estimate = 0,
          .unit_variance = 0};
      if (is_response) {
        solution.negligible_rss = test.negligible;
        loop(0, j, [&](std::size_t k) MLR_INLINE_LAMBDA {
          solution.columns[k].projection = -rounded(get_multiplier(j, k));
        });
        return;
      }
      rank += is_kept ? 1 : 0;
      loop(0, j + 1, [&](std::size_t k) MLR_INLINE_LAMBDA {
        const Real weight = k == 0 ? constant_weight : rounded(inverse_[at(j, k)]);
        solution.columns[k].unit_variance += weight * rounded(inverse_pivots_[j]) * weight;
      });
    });
    solution.rank = rank;
    write_response(gram, last_pivot, solution);
  }

  /// m_jk.
  MLR_INLINE Number get_multiplier(std::size_t j, std::size_t k) const {
    return -(upper_[at(k, j)] * inverse_pivots_[k]);
  }

  /// Computes column j of U and row j of W. Neither depends on later columns, so the same code
  /// serves every size.
  template <GramMatrixOf<Real> Gram>
  MLR_INLINE void eliminate_unrolled(std::size_t j, const Gram& gram) {
    loop(0, j + 1, [&](std::size_t i) MLR_INLINE_LAMBDA {
      Number entry = gram(i, j).hi;
      loop(0, i, [&](std::size_t k) MLR_INLINE_LAMBDA {
        entry += get_multiplier(i, k) * upper_[at(k, j)];
      });
      upper_.set(at(i, j), entry);
    });
    loop(0, j, [&](std::size_t i) MLR_INLINE_LAMBDA {
      Number entry = get_multiplier(j, i);
      loop(i + 1, j, [&](std::size_t k) MLR_INLINE_LAMBDA {
        entry += get_multiplier(j, k) * inverse_[at(k, i)];
      });
      inverse_.set(at(j, i), entry);
    });
    inverse_.set(at(j, j), Real{1});
  }

  /// Completes row j of U and W. The rows above a block are applied to all of its rows at once.
  void eliminate_blocked(std::size_t j, InstructionSet set) {
    const std::size_t block = j - j % ldlt_block_rows;
    if (j == block) update_rows(j, (std::min)(j + ldlt_block_rows, size_), 0, j, set);
    update_rows(j, j + 1, block, j, set);
  }

  /// Adds multiples of the rows [from, to) to the rows [first, last).
  void update_rows(std::size_t first, std::size_t last, std::size_t from, std::size_t to,
                   InstructionSet set) {
    while (to > from && rounded(inverse_pivots_[to - 1]) == 0) --to;
    if (from == to) return;
    for (std::size_t k = from; k < to; ++k) {
      for (std::size_t row = first; row < last; ++row) {
        multipliers_.set((row - first) * size_ + k, get_multiplier(row, k));
      }
    }
    const auto combine = [&](SplitPointer<Real> matrix, std::size_t source, std::size_t begin,
                             std::size_t end) {
      dispatch(set, CombineKernel<Number>{matrix + at(first, begin), last - first,
                                          matrix + at(source, begin), to - source, stride(),
                                          end - begin, multipliers_.data() + source, size_});
    };
    combine(upper_.data(), from, first - first % widest_vector, stride());
    // W is triangular, so each block of its columns needs only the rows from that block down.
    for (std::size_t begin = 0; begin < to; begin += ldlt_block_columns) {
      combine(inverse_.data(), (std::max)(from, begin), begin,
              (std::min)(begin + ldlt_block_columns, round_up(to, widest_vector)));
    }
  }

  /// The coefficients are minus the last row of W, and the residual sum of squares is the last
  /// pivot.
  template <GramMatrixOf<Real> Gram, std::size_t SolutionSize>
  MLR_INLINE void write_response(const Gram& gram, Number rss,
                                 Solution<Real, SolutionSize>& solution) const {
    const std::size_t response = gram.size() - 1;
    const Real* const last_row = &solution.inverse_factor[response * solution.stride()];
    const std::size_t constant = solution.constant.value_or(response);
    Real ess = 0;
    for_bounded_range<MaxSize>(response, [&](std::size_t j) MLR_INLINE_LAMBDA {
      SolvedColumn<Real>& column = solution.columns[j];
      column.estimate = 0 - (j == 0 ? solution.columns[response].constant_weight : last_row[j]);
      solution.residual_low_words[j] = 0;
      if constexpr (is_double_word<Number>)
        solution.residual_low_words[j] = inverse_[at(response, j)].lo;
      if (j != constant) ess += column.sequential_sum_of_squares();
    });
    solution.residual_low_words[response] = 0;
    if (constant > 0 && constant < response) {
      // Columns before the constant have explained part of the mean too.
      const auto entry = [&](std::size_t i, std::size_t j) { return Number(gram(i, j)); };
      const Number sum = entry(constant, response);
      const Number total = entry(response, response) - sum * sum / entry(constant, constant);
      ess = (std::max)(rounded(total - rss), Real{0});
    }
    solution.rss = solution.columns[response].pivot;
    solution.set_ess(ess);
  }

  std::size_t size_ = 0;
  NumberArray<Number, MaxSize * MaxSize> upper_;    ///< U, from the diagonal on.
  NumberArray<Number, MaxSize * MaxSize> inverse_;  ///< W.
  NumberArray<Number, MaxSize> inverse_pivots_;
  NumberArray<Number, is_unrolled ? 1 : dynamic_size> multipliers_;  ///< Of one block of rows.
  std::conditional_t<is_unrolled, std::nullptr_t, RankTest<Real>> rank_test_{};
};

template <SolverNumber Number, std::size_t MaxSize>
MLR_NOINLINE void LdltFactorization<Number, MaxSize>::factorize(const GramMatrix<Real>& gram,
                                                                const RankRule<Real>& rule,
                                                                InstructionSet set,
                                                                Solution<Real>& solution) {
  rank_test_.start(gram, rule);
  factorize_columns(gram, rule, set, solution, [&](std::size_t j, Real constant_weight) {
    return rank_test_.test_pivot(j, rounded(pivot(j)), constant_weight, solution);
  });
}

MLR_INSTANTIATE(SOLVER, class LdltFactorization<double>);
MLR_INSTANTIATE(SOLVER, class LdltFactorization<DoubleWord<double>>);

}  // namespace mlr::detail
