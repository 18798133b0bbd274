#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/spline_basis.hpp>
#include <mlr/design/transforms/vector_functions.hpp>

// Compiles bs() and ns().
namespace mlr::detail {

/// The argument Boundary.knots in ascending order, or else the range of `x`.
template <Scalar T>
MLR_COLD std::pair<Working<T>, Working<T>> find_boundary_knots(const Call<T>& call,
                                                               const Transform<Working<T>>& x) {
  if (const Operand<T>* operand = call.find("Boundary.knots")) {
    const std::vector<Working<T>>& ends = operand->get_numbers();
    if (ends.size() != 2 || !is_finite(ends[1] - ends[0]) || ends[0] == ends[1])
      operand->fail("must be two different finite numbers");
    return {(std::min)(ends[0], ends[1]), (std::max)(ends[0], ends[1])};
  }
  const ValueSummary<Working<T>> summary = call.summarize(x);
  if (summary.lowest == summary.highest) call.fail_on_data("needs a column that varies");
  return {summary.lowest, summary.highest};
}

/// `count` knots at the quantiles i / (count + 1) of the values in [left, right]. As in R, a knot
/// that equals a boundary knot moves an eighth of the distance to the next one.
template <Scalar T>
MLR_COLD std::vector<Working<T>> compute_quantile_knots(const Call<T>& call,
                                                        const Transform<Working<T>>& x,
                                                        std::size_t count, Working<T> left,
                                                        Working<T> right) {
  using Real = Working<T>;
  call.require_all_values();
  const std::vector<Real> grid = make_grid<Real>(0, 1, count + 2);
  std::vector<Real> knots =
      compute_quantiles<T>(call.training, x, {grid.data() + 1, count}, left, right);
  if (knots.empty() || knots.back() == left || knots.front() == right)
    call.fail_on_data("has too few distinct values inside its boundary; give the knots");
  const auto left_ties = static_cast<std::size_t>(std::count(knots.begin(), knots.end(), left));
  std::fill_n(knots.data(), left_ties, left + (knots[left_ties] - left) / 8);
  const auto right_ties = static_cast<std::size_t>(std::count(knots.begin(), knots.end(), right));
  const std::size_t end = count - right_ties;
  std::fill_n(knots.data() + end, right_ties, right - (right - knots[end - 1]) / 8);
  return knots;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_spline(const Call<T>& call) {
  using Real = Working<T>;
  const bool is_natural = call.name() == "ns";
  const bool intercept = call.get_flag("intercept", false);
  const std::size_t degree = call.get_integer("degree", 1, max_spline_degree, 3);
  const std::size_t min_df = (is_natural ? 1 : degree) + (intercept ? 1 : 0);
  Transform<Real>& x = call["x"].get_numeric_variable();
  const auto [left, right] = find_boundary_knots(call, x);

  std::vector<Real> knots;
  if (const Operand<T>* operand = call.find("knots")) {
    knots.swap(operand->get_numbers());
    std::sort(knots.begin(), knots.end());
    call.validate_basis_size(knots.size() + min_df, "columns");
    if (knots.front() <= left || knots.back() >= right) {
      call.fail_on_data(concat({"needs its knots strictly between ", format_general(left), " and ",
                                format_general(right), "; move them or give Boundary.knots"}));
    }
  } else if (const std::size_t df = call.get_integer("df", min_df, max_basis_columns, 0);
             df > min_df) {
    knots = compute_quantile_knots(call, x, df - min_df, left, right);
  }

  SplineBasis<Real> basis(left, knots, right, degree);
  if (!intercept) basis.drop_first();
  if (is_natural) basis.make_natural();
  return apply_basis(x, Operation::piecewise, basis.make_constants(), basis.width());
}

}  // namespace mlr::detail
