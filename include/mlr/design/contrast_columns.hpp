#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/coding.hpp>
#include <mlr/design/contrast.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/labels.hpp>

namespace mlr::detail {

/// One column of a variable, and the name that it gives to coefficients.
template <Scalar Real>
struct NamedPart {
  std::string name{};
  CoefficientPart<Real> part{};
};

inline void validate_contrast_weights(std::size_t count, std::string_view name) {
  if (count <= max_contrast_weights) return;
  throw_error<FitError>({"the contrasts of ", Quoted{name}, " need at least ", count,
                         " weights, which exceeds max_contrast_weights (", max_contrast_weights,
                         "); use treatment or sum coding"});
}

/// Each column of a numeric variable, or an indicator for each level of a factor.
template <Scalar Real>
MLR_NOINLINE std::vector<NamedPart<Real>> make_full_columns(const DesignVariable<Real>& variable,
                                                            std::size_t variable_index) {
  const bool is_factor = variable.is_categorical();
  std::vector<NamedPart<Real>> columns(variable.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    columns[j].name =
        is_factor ? concat({variable.name, variable.levels()[j]}) : variable.column_name(j);
    columns[j].part.variable = variable_index;
    columns[j].part.column = j;
    if (is_factor) columns[j].part.levels = {{j, 1}};
  }
  return columns;
}

/// Orthonormal polynomials q_0 .. q_max_degree on the points 1 .. k, one after another. q_d is
/// (2 i - k - 1) q_d-1, orthogonalized against all earlier ones by modified Gram-Schmidt and then
/// normalized: the Stieltjes procedure with full reorthogonalization (Gautschi 2004, Orthogonal
/// Polynomials: Computation and Approximation, section 2.2). The three-term recurrence alone loses
/// orthogonality as d nears k.
template <Scalar Real>
MLR_NOINLINE std::vector<Real> compute_level_polynomials(std::size_t k, std::size_t max_degree) {
  std::vector<Real> basis((max_degree + 1) * k, 1 / std::sqrt(static_cast<Real>(k)));
  const auto dot = [k](const Real* a, const Real* b) {
    Real sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += a[i] * b[i];
    return sum;
  };
  for (std::size_t degree = 1; degree <= max_degree; ++degree) {
    Real* const q = &basis[degree * k];
    const Real* const previous = q - k;
    for (std::size_t i = 0; i < k; ++i)
      q[i] = previous[i] * (static_cast<Real>(2 * i + 1) - static_cast<Real>(k));
    // Two passes. Those of the other parity are orthogonal by symmetry, which skipping them
    // preserves.
    for (std::size_t step = 0; step < 2 * degree; ++step) {
      if (step % degree % 2 != degree % 2) continue;
      const Real* const earlier = &basis[step % degree * k];
      const Real projection = dot(q, earlier);
      for (std::size_t i = 0; i < k; ++i) q[i] -= projection * earlier[i];
    }
    const Real norm = std::sqrt(dot(q, q));
    for (std::size_t i = 0; i < k; ++i) q[i] /= norm;
  }
  return basis;
}

/// Builds the columns of one factor under one contrast. See Contrast for the matrices.
template <Scalar Real>
class ContrastBuilder {
 public:
  ContrastBuilder(const DesignVariable<Real>& variable, std::size_t index, const Contrast& contrast)
      : variable_(variable), index_(index), contrast_(contrast) {}

  std::vector<NamedPart<Real>> build() && {
    columns_.reserve(count_);
    if (contrast_.kind == Kind::treatment) add_treatment();
    if (contrast_.kind == Kind::sum) add_sum();
    if (contrast_.kind == Kind::helmert) add_helmert();
    if (contrast_.kind == Kind::polynomial) add_polynomial();
    if (contrast_.kind == Kind::custom) add_custom();
    return std::move(columns_);
  }

 private:
  using Kind = Contrast::Kind;
  using Weights = std::vector<LevelWeight<Real>>;

  [[noreturn]] MLR_COLD void fail(std::initializer_list<TextPart> problem) const {
    throw_error<FitError>({"the contrast of ", Quoted{variable_.name}, " ", concat(problem)});
  }

  MLR_NOINLINE void add_column(TextPart suffix, Weights weights) {
    columns_.push_back({concat({variable_.name, suffix}),
                        {index_, columns_.size(), std::move(weights), contrast_.kind}});
  }

  template <Scalar Weight>
  MLR_COLD void add_dense_column(TextPart suffix, const Weight* column) {
    Weights weights;
    for (std::size_t i = 0; i < k_; ++i) {
      if (!is_finite(column[i])) fail({"has a weight that is missing or infinite"});
      if (column[i] != 0) weights.push_back({i, column[i]});
    }
    if (weights.empty()) fail({"has a column of zeros"});
    add_column(suffix, std::move(weights));
  }

  MLR_COLD std::size_t find_baseline(const std::string& text) const {
    const std::string label = match_spellings(Access::transform(variable_), {text}).front();
    const std::size_t baseline = find_index(variable_.levels(), label);
    if (baseline < k_) return baseline;
    fail({"has the baseline ", Quoted{label}, ", which is in no fitted row",
          suggest_name(label, variable_.levels())});
  }

  void add_treatment() {
    const std::size_t baseline = contrast_.baseline ? find_baseline(*contrast_.baseline) : 0;
    for (std::size_t j = 0; j < count_; ++j) {
      const std::size_t level = j < baseline ? j : j + 1;
      add_column(contrast_.numbered ? TextPart(level + 1) : variable_.levels()[level],
                 {{level, 1}});
      if (count_ == k_ - 1) columns_[j].part.baseline = baseline;
    }
  }

  MLR_COLD void add_sum() {
    for (std::size_t j = 0; j < count_; ++j) add_column(j + 1, {{j, 1}, {k_ - 1, -1}});
  }

  MLR_COLD void add_helmert() {
    validate_contrast_weights(count_ * count_ / 2, variable_.name);
    for (std::size_t j = 1; j <= count_; ++j) {
      Weights weights(j + 1, {j, static_cast<Real>(j)});
      for (std::size_t i = 0; i < j; ++i) weights[i] = {i, -1};
      add_column(j, std::move(weights));
    }
  }

  MLR_COLD void add_polynomial() {
    if (count_ > max_basis_columns) {
      fail({"is polynomial, and its column count ", count_, " exceeds max_basis_columns (",
            max_basis_columns, "); choose another"});
    }
    validate_contrast_weights(count_ * k_, variable_.name);
    const std::vector<Real> basis = compute_level_polynomials<Real>(k_, count_);
    constexpr std::array suffixes = {".L", ".Q", ".C"};
    for (std::size_t j = 1; j <= count_; ++j)
      add_dense_column(j <= suffixes.size() ? suffixes[j - 1] : concat({"^", j}), &basis[j * k_]);
  }

  MLR_COLD void add_custom() {
    const Matrix<double>& matrix = contrast_.matrix;
    const std::size_t count = to_size(matrix.cols());
    if (to_size(matrix.rows()) != k_ || count == 0 || count >= k_) {
      fail({"is ", to_size(matrix.rows()), " x ", count, ", but needs ", k_,
            " rows, one for each level in the fitted rows, and 1 to ", k_ - 1, " columns"});
    }
    if (!contrast_.names.empty() && contrast_.names.size() != count)
      fail({"needs one name for each column"});
    for (std::size_t j = 0; j < (std::min)(count, count_); ++j)
      add_dense_column(contrast_.names.empty() ? TextPart(j + 1) : contrast_.names[j],
                       matrix.data() + j * k_);
  }

  const DesignVariable<Real>& variable_;
  std::size_t index_;
  const Contrast& contrast_;
  std::size_t k_ = variable_.size();  ///< The level count.
  /// The column count, unless a custom matrix has fewer.
  std::size_t count_ = (std::min)(contrast_.how_many.value_or(k_), k_ - 1);
  std::vector<NamedPart<Real>> columns_;
};

/// The columns of the factor `variable` under its own contrast. Throws FitError if that is invalid.
template <Scalar Real>
std::vector<NamedPart<Real>> make_contrast_columns(const DesignVariable<Real>& variable,
                                                   std::size_t variable_index) {
  return ContrastBuilder<Real>(variable, variable_index, variable.contrast).build();
}

/// Its columns under a contrast that sums to zero. Its own are centered if there are fewer than
/// k - 1, because sum coding would then be a larger model.
template <Scalar Real>
MLR_COLD std::vector<NamedPart<Real>> make_zero_sum_columns(const DesignVariable<Real>& variable,
                                                            std::size_t variable_index) {
  std::vector<NamedPart<Real>> columns = make_contrast_columns(variable, variable_index);
  const std::size_t k = variable.size();
  if (columns.size() == k - 1)
    return ContrastBuilder<Real>(variable, variable_index, Contrast::sum()).build();
  validate_contrast_weights(columns.size() * k, variable.name);
  for (NamedPart<Real>& column : columns) {
    Real mean = 0;
    for (const LevelWeight<Real>& entry : column.part.levels)
      mean += entry.weight / static_cast<Real>(k);
    std::vector<LevelWeight<Real>> centered(k);
    for (std::size_t i = 0; i < k; ++i) centered[i] = {i, -mean};
    for (const LevelWeight<Real>& entry : column.part.levels)
      centered[entry.level].weight += entry.weight;
    column.part.levels = std::move(centered);
    column.part.contrast = Contrast::Kind::custom;
  }
  return columns;
}

MLR_INSTANTIATE(DESIGN,
                std::vector<NamedPart<double>> make_contrast_columns(const DesignVariable<double>&,
                                                                     std::size_t));

}  // namespace mlr::detail
