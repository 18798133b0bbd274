#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/inference/orthonormal_set.hpp>
#include <mlr/model/cluster_deletion.hpp>
#include <mlr/model/hypotheses/coordinates.hpp>
#include <mlr/selection/stepwise/term_effects.hpp>
#include <mlr/selection/sub_model.hpp>

// A term's part of the covariance penalty, without solving the model that its move leads to. It is
// tr(Q'MQ), where the orthonormal Q spans what only the larger of the two models has.
namespace mlr::detail {

/// The penalties of terms that are not in a model. The full fit must outlive this.
template <Scalar T>
class AddPenalties {
 public:
  using Real = Working<T>;

  AddPenalties(const BasicLinearFit<T>& full, const CovariancePenalty<T>& penalties)
      : full_(full),
        covariance_(penalties.restrict_covariance(full.spec().coding(), Access::solution(full))) {}

  /// Makes `model` the one that terms are added to.
  void set_model(const SubFit<T>& model) {
    basis_ = to_whitened_coordinates(full_, get_whitening_factors(Access::statistics(full_).basis(
                                                model.coding(), Access::solution(model))));
    transposed_basis_ = transpose(basis_);
  }

  /// For a term with these `columns` of the full fit, none of which the model reproduces.
  Real compute_penalty(std::span<const std::size_t> columns) const {
    const std::size_t raw_count = Access::statistics(full_).gram.size();
    const InstructionSet set = Access::statistics(full_).instruction_set();
    std::vector<Real> factors(columns.size() * raw_count);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      for_each_raw_column(full_, columns[c], [&](std::size_t raw, Real factor) {
        factors[c * raw_count + raw] = factor;
      });
    }
    Matrix<Real> directions = to_whitened_coordinates(full_, factors);
    directions -= multiply(basis_, multiply(transposed_basis_, directions, set), set);
    return sum_variances(orthonormalize(directions).directions, covariance_, set);
  }

 private:
  const BasicLinearFit<T>& full_;
  Matrix<Real> covariance_;  ///< M, in the whitened coordinates of the full fit, as is the basis.
  Matrix<Real> basis_;       ///< An orthonormal basis of the model's columns.
  Matrix<Real> transposed_basis_;
};

}  // namespace mlr::detail
