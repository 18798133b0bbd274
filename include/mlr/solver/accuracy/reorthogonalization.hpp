#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <initializer_list>

#include <mlr/solver/factorization/ldlt.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/kernels/quad_word.hpp>
#include <mlr/solver/numbers/quad_word.hpp>

namespace mlr::detail {

/// Corrects a solution that lost digits to ill-conditioning or to a nearly perfect fit, as the
/// second step of CholeskyQR2 does (Yamamoto, Nakatsukasa, Yanagisawa and Fukaya 2015, "Roundoff
/// error analysis of the CholeskyQR2 algorithm"), but on a quad-word Gram matrix G, not the rows.
///
/// The first solution has W1 G W1' ~ D1, so the columns Z = [X | y] W1' are nearly orthogonal. With
/// F the rows of W1 as combinations of the raw columns,
///
///     Z'Z = F (G F'),    W2 (Z'Z) W2' = D,    W = W2 W1.
///
/// Only G F' cancels by the square of the condition number, and needs quad-words. The rest is in
/// double-words. Every quantity of the solution is then recomputed from W, D and Z'y.
template <Scalar Real>
class Reorthogonalization {
 public:
  using Word = DoubleWord<Real>;

  void use_arena(Arena& arena) {
    arena.attach(first_inverse_, factors_, first_nonzero_, terms_, gram_row_, composed_row_,
                 sequential_sums_, products_, transformed_, second_);
  }

  /// Sets F from `first`, a solution of the columns `map` of `gram`; a null `map` is the identity.
  /// `gram` must have quad-words. It and `map` must outlive `correct_solution`.
  MLR_NOINLINE void set_first_solution(const GramMatrix<Real>& gram, const ColumnMap<Real>* map,
                                       const Solution<Real>& first) {
    assert(gram.has_quad_words() && !first.absorbed);
    gram_ = &gram;
    size_ = first.size + 1;
    response_ = map != nullptr ? (*map)[first.size][0].source : first.size;
    const RawBasis<Real> basis{&gram.scaling, gram.size(), map, &first};
    first_inverse_.assign_zeros(size_ * stride());
    factors_.assign_zeros(gram.size() * stride());
    first_nonzero_.resize(gram.size());
    std::fill_n(first_nonzero_.data(), gram.size(), size_);
    for (std::size_t j = 0; j < size_; ++j) {
      if (j < first.size && first.columns[j].aliased()) continue;
      for (std::size_t k = 0; k <= j; ++k) {
        const Word weight(first.inverse_factor_at(j, k),
                          j == first.size ? first.residual_low_words[k] : 0);
        first_inverse_.set(j * stride() + k, weight);
        basis.visit_parts(k, weight, [&](std::size_t raw, Word part) { add_factor(j, raw, part); });
      }
    }
  }

  /// Adds a multiple of a raw column to column j of Z.
  MLR_NOINLINE void add_factor(std::size_t j, std::size_t raw_column, Word factor) {
    const std::size_t index = raw_column * stride() + j;
    factors_.set(index, factors_[index] + factor);
    first_nonzero_[raw_column] = (std::min)(first_nonzero_[raw_column], j);
  }

  /// Corrects the solution that `set_first_solution` was given, and writes the low words of W to
  /// `low_words` unless that is null. Returns false, and changes nothing, if Z has another rank.
  MLR_NOINLINE bool correct_solution(Real data_epsilon, InstructionSet set,
                                     LdltFactorization<Word>& ldlt, Solution<Real>& solution,
                                     Real* low_words = nullptr) {
    set_ = set;
    transform_gram();
    ldlt.factorize(transformed_, {}, set, second_);
    if (second_.rank != solution.rank) return false;
    multiply_gram_row(response_, 0);
    sequential_sums_.assign_zeros(size_);
    for (std::size_t j = 0; j < size_; ++j) {
      if (j == solution.size || !solution.columns[j].aliased()) {
        compose_row(j, ldlt, solution, low_words);
      }
    }
    update_coefficients(solution);
    update_sums_of_squares(data_epsilon, ldlt.pivot(solution.size), solution);
    solution.arithmetic = Arithmetic::quad_word;
    return true;
  }

  /// Of the last corrected solution, which holds it only rounded.
  Word get_sequential_sum_of_squares(std::size_t j) const { return sequential_sums_[j]; }

 private:
  using Term = typename QuadWordCombineKernel<Real>::Term;

  std::size_t stride() const { return round_up(size_, widest_vector); }

  /// Sets `gram_row_` to row i of G F', from column `begin` on.
  MLR_NOINLINE void multiply_gram_row(std::size_t i, std::size_t begin) {
    // A level of the diagonal block has a zero product with every other level.
    const ColumnRange zeros = gram_->diagonal().holds(i) ? gram_->diagonal() : ColumnRange{i, 1};
    std::size_t count = 0;
    for (const ColumnRange range :
         {ColumnRange{0, zeros.first}, {i, 1}, {zeros.end(), gram_->size() - zeros.end()}}) {
      for (std::size_t k = range.first; k < range.end(); ++k) {
        if (first_nonzero_[k] == size_ || (*gram_)(i, k).hi == 0) continue;
        terms_[count++] = {gram_->get_quad_word(i, k), k * stride(), first_nonzero_[k]};
      }
    }
    dispatch(set_, QuadWordCombineKernel<Real>{
                       {terms_.data(), count}, factors_.data(), begin, stride(), gram_row_.data()});
  }

  /// Sets `transformed_` to Z'Z.
  void transform_gram() {
    terms_.resize(gram_->size());
    gram_row_.assign_zeros(stride());
    products_.assign_zeros(size_ * stride());
    for (std::size_t i = 0; i < gram_->size(); ++i) {
      const std::size_t first = first_nonzero_[i];
      if (first == size_) continue;
      const std::size_t begin = first - first % widest_vector;
      multiply_gram_row(i, begin);
      dispatch(set_,
               CombineKernel<Word>{products_.data() + (first * stride() + begin), size_ - first,
                                   gram_row_.data() + begin, 1, stride(), stride() - begin,
                                   factors_.data() + (i * stride() + first), 1});
    }
    transformed_.reset(size_);
    transformed_.weight_totals = gram_->weight_totals;
    for (std::size_t j = 0; j < size_; ++j) {
      for (std::size_t i = 0; i <= j; ++i) transformed_.set(i, j, products_[i * stride() + j]);
    }
  }

  /// Writes row j of W2 W1, with its pivot and the projection of y on it. `gram_row_` is Z'y.
  void compose_row(std::size_t j, const LdltFactorization<Word>& ldlt, Solution<Real>& solution,
                   Real* low_words) {
    composed_row_.assign_zeros(stride());
    dispatch(set_, CombineKernel<Word>{composed_row_.data(), 1, first_inverse_.data(), j + 1,
                                       stride(), round_up(j + 1, widest_vector),
                                       ldlt.get_inverse_factor_row(j), 0});
    Word response_product;
    for (std::size_t k = 0; k <= j; ++k) {
      const Word weight = composed_row_[k];
      solution.inverse_factor[j * stride() + k] = weight.hi;
      if (low_words != nullptr) low_words[j * stride() + k] = weight.lo;
      if (j == solution.size) solution.residual_low_words[k] = weight.lo;
      response_product += ldlt.inverse_factor_at(j, k) * gram_row_[k];
    }
    SolvedColumn<Real>& column = solution.columns[j];
    solution.update_constant_weight(j, composed_row_.data());
    column.pivot = second_.columns[j].pivot;
    column.inverse_pivot = second_.columns[j].inverse_pivot;
    column.projection = response_product.hi * column.inverse_pivot;
    if (j == solution.size) return;
    sequential_sums_.set(j, response_product * response_product / ldlt.pivot(j));
  }

  static void update_coefficients(Solution<Real>& solution) {
    for (std::size_t j = 0; j < solution.size; ++j) {
      solution.columns[j].estimate = 0 - solution.unshifted_inverse_factor_at(solution.size, j);
      solution.columns[j].unit_variance = 0;
      for (std::size_t k = 0; k <= j; ++k) {
        const Real weight = solution.unshifted_inverse_factor_at(j, k);
        solution.columns[k].unit_variance += weight * solution.columns[j].inverse_pivot * weight;
      }
    }
  }

  void update_sums_of_squares(Real data_epsilon, Word rss, Solution<Real>& solution) const {
    Real squared_norm = 0;
    Real ess = 0;
    for (std::size_t j = 0; j < size_; ++j) {
      const Real weight = solution.inverse_factor_at(solution.size, j);
      squared_norm += weight * weight * solution.columns[j].sum_of_squares;
      if (j != solution.constant) ess += solution.columns[j].sequential_sum_of_squares();
    }
    if (const std::size_t constant = solution.constant.value_or(0); constant > 0) {
      ess = (std::max)((compute_total_sum_of_squares(constant) - rss).hi, Real{0});
    }
    // Residuals count as zero up to about three roundings of the response.
    const Real rounding = data_epsilon + 2 * epsilon<Real>;
    const Real negligible = rounding * rounding * gram_->unshifted_sum_of_squares(response_) +
                            estimate_quad_word_error(gram_->working_error) * squared_norm +
                            solution.input_error_rss;
    solution.negligible_rss = negligible;
    solution.rss = second_.rss > negligible ? second_.rss : 0;
    solution.columns[solution.size].pivot = solution.rss;
    solution.set_ess(ess);
  }

  /// The sum of squares of y about its mean m, as y'y + m (m c'c - 2 c'y) for the constant c.
  MLR_COLD Word compute_total_sum_of_squares(std::size_t constant) const {
    const QuadWord<Real> sum = gram_->get_quad_word(constant, response_);
    const QuadWord<Real> count = gram_->get_quad_word(constant, constant);
    const Word mean = sum.high() / count.high();
    return (gram_->get_quad_word(response_, response_) + mean * (mean * count + sum.scaled(-2)))
        .high();
  }

  const GramMatrix<Real>* gram_ = nullptr;
  InstructionSet set_ = InstructionSet::portable;
  std::size_t size_ = 0;               ///< The number of columns of Z.
  std::size_t response_ = 0;           ///< The raw column of y.
  NumberArray<Word> first_inverse_;    ///< W1.
  NumberArray<Word> factors_;          ///< F', a row for each raw column.
  Buffer<std::size_t> first_nonzero_;  ///< In each row of F'; else `size_`.
  Buffer<Term> terms_;
  NumberArray<Word> gram_row_;
  NumberArray<Word> composed_row_;
  NumberArray<Word> sequential_sums_;
  NumberArray<Word> products_;  ///< Z'Z, as it is accumulated.
  GramMatrix<Real> transformed_;
  Solution<Real> second_;
};

}  // namespace mlr::detail
