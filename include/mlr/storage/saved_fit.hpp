#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/storage/encoding/document.hpp>
#include <mlr/storage/parts/saved_design.hpp>
#include <mlr/storage/parts/saved_formula.hpp>
#include <mlr/storage/parts/saved_sandwich.hpp>
#include <mlr/storage/parts/saved_sensitivity.hpp>
#include <mlr/storage/parts/saved_solution.hpp>

namespace mlr::detail::storage {

/// For other programs, which know only plain numbers and null.
template <Scalar T>
void write_result(Json& out, T value) {
  const auto number = static_cast<double>(value);
  if (is_finite(number)) write_value(out, number);
}

template <Scalar T>
std::string write_fit(const BasicLinearFit<T>& fit) {
  const FitResult<T> result = Access::result(fit);
  const SufficientStatistics<T>& statistics = result.statistics;
  const LearnedDesign<T>& design = Access::learned(*statistics.spec);
  return write_document("fit", get_scalar_name<T>(), [&](AddMember add) {
    write_value(add("formula"), design.formula.text());
    write_value(add("coefficient_names"), fit.coefficient_names());
    write_list(add("estimates"), fit.coefficients(), write_result<T>);
    write_list(add("std_errors"), fit.std_errors(), write_result<T>);
    write_result(add("sigma"), result.sigma);
    write_result(add("r_squared"), fit.r_squared());
    write_value(add("nobs"), to_size(fit.nobs()));
    write_value(add("df_residual"), to_size(fit.df_residual()));
    write_value(add("dropped_as_missing"), statistics.dropped_as_missing);
    write_functions(add("functions"), design.formula, statistics.options);
    write_options(add("options"), statistics.options);
    write_design(add("design"), design);
    write_ranges(add("ranges"), statistics.ranges());
    if (!design.sensitivity.empty()) write_sensitivity(add("sensitivity"), design.sensitivity);
    write_gram(add("cross_products"), statistics.gram);
    write_solution(add("solution"), result.covariance.bread);
    if (const auto* sandwich = result.covariance.sandwich())
      write_sandwich(add("robust"), *sandwich);
  });
}

/// Another program must not read one model where mlr reads another.
template <Scalar T>
void validate_result(const Field& saved, T value) {
  constexpr double relative_tolerance = 1e-6;
  const auto expected = static_cast<double>(value);
  bool agrees = saved.is_null();
  if (is_finite(expected)) {
    const double tolerance =
        relative_tolerance * std::abs(expected) + (std::numeric_limits<float>::min)();
    agrees = saved.is_number() && std::abs(saved.read_double() - expected) <= tolerance;
  }
  saved.require(agrees, "disagrees with the solution");
}

template <Scalar T>
void validate_results(const Field& top, const BasicLinearFit<T>& fit) {
  const auto validate_each = [](const Field& saved, const Vector<T>& values) {
    saved.require_size(saved.size(), to_size(values.size()));
    for (Index j = 0; j < values.size(); ++j) validate_result(saved.item(to_size(j)), values[j]);
  };
  validate_each(top["estimates"], fit.coefficients());
  // A robust error is a sum that may cancel, and then differs from one processor to another.
  if (!is_robust(fit.options())) validate_each(top["std_errors"], fit.std_errors());
  validate_result(top["sigma"], fit.sigma());
  validate_result(top["r_squared"], fit.r_squared());
  top["nobs"].read_count(to_size(fit.nobs()), to_size(fit.nobs()));
  top["df_residual"].read_count(to_size(fit.df_residual()), to_size(fit.df_residual()));
}

template <Scalar T>
std::shared_ptr<const SufficientStatistics<T>> read_statistics(const Field& top,
                                                               const BasicFunctions<T>& functions,
                                                               std::size_t file_bytes) {
  using Real = Working<T>;
  auto statistics = std::make_shared<SufficientStatistics<T>>();
  const LmOptions& options = statistics->options = read_options(top["options"]);
  const Field saved = top["design"];
  LearnedDesign<T> design =
      read_design(saved, read_formula(top, options, functions), options, file_bytes);
  const DesignLayout layout = saved.validate([&] {
    return compute_layout<Real>(design.terms, design.variables, design.weights.has_value());
  });
  design.sensitivity = read_sensitivity<Real>(top, layout);
  // Read before the columns are coded, because it proves that the file is as large as the design.
  statistics->gram = read_gram<Real>(top["cross_products"], layout.tile);
  statistics->tile_scaling = get_tile_scaling(layout.tile, statistics->gram.scaling);
  statistics->spec = saved.validate([&] { return make_design_spec<T>(std::move(design)); });
  top["coefficient_names"].require(
      top["coefficient_names"].read_texts() == statistics->spec->coding().names,
      "are not those of the design");
  statistics->dropped_as_missing = top["dropped_as_missing"].read_count();
  statistics->set_ranges(read_ranges<T>(top["ranges"]));
  return statistics;
}

template <Scalar T>
BasicLinearFit<T> read_fit(std::string_view text, const BasicFunctions<T>& functions) {
  using Real = Working<T>;
  const auto document = read_document(text, "fit", get_scalar_name<T>());
  const Field top(*document);
  const std::shared_ptr<const SufficientStatistics<T>> statistics =
      read_statistics(top, functions, text.size());
  const Coding<Real>& coding = statistics->spec->coding();
  SolutionTotals<Real> known;
  known.size = coding.size();
  known.weight_totals = statistics->gram.weight_totals;
  known.weight_scale = statistics->gram.weight_scale();
  if (statistics->spec->has_intercept()) known.constant = 0;
  const bool is_robust_fit = is_robust(statistics->options);
  Solution<Real> solution = read_solution(
      top["solution"], known,
      is_robust_fit
          ? std::nullopt
          : find_absorbable_columns(Access::column_map(coding), statistics->gram.diagonal()));
  std::optional<Sandwich<Real>> sandwich;
  if (is_robust_fit) sandwich = read_sandwich(top["robust"], solution);
  BasicLinearFit<T> fit = top.validate([&] {
    auto classical = Access::make<BasicLinearFit<T>>(statistics, std::move(solution));
    if (!sandwich) return classical;
    return Access::make<BasicLinearFit<T>>(std::move(classical), std::move(*sandwich));
  });
  validate_results(top, fit);
  verify_checksum(top);
  return fit;
}

}  // namespace mlr::detail::storage
