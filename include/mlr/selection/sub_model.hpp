#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/solver/accuracy/error_estimate.hpp>

// Models of some of a fit's terms, on the same rows.
namespace mlr::detail {

/// The largest relative error of a sum of squares that is used to rank models.
template <Scalar Real>
inline constexpr Real max_ranking_error = 4'000'000 * epsilon<Real>;

/// The estimates of such a model, from the full fit's Gram matrix.
template <Scalar T>
class SubFit : public Estimates<T> {
 public:
  SubFit(const BasicLinearFit<T>& full, TermSet terms)
      : SubFit(full, std::move(terms), Access::statistics(full).gram) {}

  /// Uses `gram` instead of the fit's own.
  SubFit(const BasicLinearFit<T>& full, TermSet terms, const GramMatrix<Working<T>>& gram)
      : terms_(std::move(terms)), coding_(full.spec().coding(list_indices(terms_))) {
    this->solution_storage() = Access::statistics(full).solve(coding_, gram);
    this->update_estimates(Access::statistics(full).instruction_set());
  }

  const TermSet& terms() const { return terms_; }
  const Coding<Working<T>>& coding() const { return coding_; }

 private:
  TermSet terms_;
  Coding<Working<T>> coding_;
};

/// A wide fit's Gram matrix, marked as working precision, if that is enough to compare its
/// sub-models. One coefficient near zero escalates a fit to double-word precision, but a search
/// needs only the variances.
template <Scalar T>
std::optional<GramMatrix<Working<T>>> round_gram_for_search(const BasicLinearFit<T>& full) {
  using Real = Working<T>;
  constexpr std::size_t min_columns = 32;
  const GramMatrix<Real>& gram = Access::statistics(full).gram;
  if (gram.arithmetic == Arithmetic::working || gram.size() < min_columns ||
      Access::solution(full).absorbed) {
    return std::nullopt;
  }
  const auto error = estimate_error(Access::solution(full), gram.working_error);
  if (error.has_zero_pivot() || !error.is_within(accepted_error<Real>)) return std::nullopt;
  GramMatrix<Real> rounded = gram;
  rounded.arithmetic = Arithmetic::working;
  rounded.drop_quad_words();
  return rounded;
}

/// The design of some terms, with the levels and constants that `full` learned. The formula
/// is expanded anew, so that its variables are ordered and named as a fresh fit's would be.
template <Scalar T>
LearnedDesign<T> narrow_design(const BasicDesignSpec<T>& full, const TermSet& terms) {
  LearnedDesign<T> design = Access::learned(full);
  design.formula = full.formula().with_text(formula_text(full.terms(), list_indices(terms)));
  design.terms = design.formula.terms({});
  design.variables.clear();
  const std::vector<Variable>& variables = full.terms().variables;
  for (const Variable& variable : design.terms.variables) {
    const auto found = std::ranges::find(variables, variable.name, &Variable::name);
    design.variables.push_back(full.variables().at(to_size(found - variables.begin())));
  }
  return design;
}

/// Fits rows that a model has fitted before, so that they are known to be finite.
template <Scalar T>
BasicLinearModel<T> fit_known_rows(DesignRows<T> rows, const LmOptions& options) {
  auto shared = std::make_shared<const DesignRows<T>>(std::move(rows));
  std::optional<BasicLinearFit<T>> fit = try_fit(shared, options);
  if (!fit) throw_fit_status(FitStatus::not_finite);
  return Access::make<BasicLinearModel<T>>(std::move(*fit), std::move(shared));
}

/// A complete model of some terms. It accumulates its own Gram matrix, so it equals a fresh fit bit
/// for bit.
template <Scalar T>
BasicLinearModel<T> fit_sub_model(const BasicLinearModel<T>& full, const TermSet& terms) {
  DesignRows<T> rows = Access::design_rows(full).with_design(narrow_design(full.spec(), terms));
  LmOptions options = full.options();
  std::erase_if(options.contrasts, [&](const auto& entry) {
    return std::ranges::none_of(rows.spec().variables(), [&](const auto& variable) {
      return variable.name == entry.first || variable.name == deparse_name(entry.first);
    });
  });
  return fit_known_rows(std::move(rows), options);
}

}  // namespace mlr::detail
