#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/row_kernels.hpp>

// Compiles scale() and poly().
namespace mlr::detail {

/// (x - center) / scale. Each of the two is TRUE (learn it), FALSE (omit it) or a number.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_scale(const Call<T>& call) {
  using Real = Working<T>;
  const auto find_number = [&](const char* parameter) {
    const Operand<T>* const operand = call.find(parameter);
    return operand != nullptr && operand->value->kind != ValueKind::logical ? operand : nullptr;
  };
  const Operand<T>* const given_center = find_number("center");
  const Operand<T>* const given_scale = find_number("scale");
  const bool learns_center = given_center == nullptr && call.get_flag("center", true);
  const bool learns_scale = given_scale == nullptr && call.get_flag("scale", true);
  Transform<Real>& x = call["x"].get_numeric_variable();
  Real center = given_center != nullptr ? given_center->get_number() : 0;
  Real scale = given_scale != nullptr ? given_scale->get_number() : 1;
  if (learns_center || learns_scale) {
    const ValueSummary<Real> summary = call.summarize(x);
    if (learns_center) center = summary.mean;
    if (learns_scale)
      scale = summary.count > 1 ? compute_deviation(call.training, x, summary, center) : 0;
  }
  if (scale == 0) call.fail_on_data("would divide by zero: the column does not vary");
  return apply_operation(apply_operation(x, Operation::subtract, center), Operation::divide, scale);
}

/// The constants of `write_orthogonal` for polynomials q_1 .. q_degree that are orthonormal over
/// the n training rows, by the Stieltjes procedure (Forsythe 1957, "Generation and use of
/// orthogonal polynomials for data-fitting with a digital computer"; Gautschi 2004, Orthogonal
/// Polynomials: Computation and Approximation, section 2.2). With t = (x - mean) * scale, q_0 = 1
/// and q_-1 = 0,
///
///   p_j+1 = (t - alpha_j) q_j - beta_j q_j-1,       q_j+1 = p_j+1 / |p_j+1|,
///   alpha_j = <t q_j, q_j> / <q_j, q_j>,            beta_j = |p_j| / <q_j-1, q_j-1>,
///
/// where <q_0, q_0> = n and the other norms are 1. Each degree takes one pass over the rows.
template <Scalar T>
MLR_COLD std::vector<Working<T>> learn_orthogonal_polynomials(const Call<T>& call,
                                                              const Transform<Working<T>>& x,
                                                              std::size_t degree) {
  using Real = Working<T>;
  const ValueSummary<Real> summary = call.summarize(x);
  if (const std::size_t count = find_distinct_values(call.training, x, degree).size();
      count <= degree) {
    call.fail_on_data(concat(
        {"needs more than ", degree, " distinct values, but has ", count, "; lower the degree"}));
  }
  const auto row_count = static_cast<long double>(summary.count);
  const Real center = summary.mean;
  const Real scale = summary.choose_scale(center);
  std::vector<Real> constants = {center, scale};
  const Scratch<Real> columns(degree, tile_rows);

  // alpha_0 is the rounding error of the mean, which matters when the mean is large.
  long double alpha = 0;
  for_each_block(call.training, x, [&](std::span<const Real> values) {
    alpha +=
        sum_terms<Real>(values.size(), [=](std::size_t i) { return opaque(values[i] - center); });
    return true;
  });
  alpha = sum_over_processes(call.training, alpha) * (scale / row_count);
  long double beta = 0;
  for (std::size_t j = 0; j < degree; ++j) {
    // With the factor 1, column j is p_j+1.
    for (const long double value : {alpha, beta, 1.0L})
      constants.push_back(static_cast<Real>(value));
    long double squared_norm = 0;
    long double moment = 0;
    for_each_block(call.training, x, [&](std::span<const Real> values) {
      write_orthogonal<Real>(values, constants, columns[0], columns.stride());
      const Real* const p = columns[j];
      squared_norm += sum_terms<Real>(values.size(), [=](std::size_t i) { return p[i] * p[i]; });
      moment += sum_terms<Real>(values.size(), [=](std::size_t i) {
        return opaque(values[i] - center) * scale * p[i] * p[i];
      });
      return true;
    });
    squared_norm = sum_over_processes(call.training, squared_norm);
    moment = sum_over_processes(call.training, moment);
    const long double norm = std::sqrt(squared_norm);
    constants.back() = static_cast<Real>(1 / norm);
    alpha = moment / squared_norm;
    beta = j == 0 ? norm / row_count : norm;
  }
  return constants;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_polynomial_basis(const Call<T>& call,
                                                         const Operand<T>& operand,
                                                         std::size_t degree) {
  using Real = Working<T>;
  Transform<Real>& x = operand.get_numeric_variable();
  if (!call.get_flag("raw", false))
    return apply_basis(x, Operation::orthogonal, learn_orthogonal_polynomials(call, x, degree),
                       degree);
  if (degree == 1) return apply_operation(x, Operation::multiply, 1);
  return apply_basis(x, Operation::powers, std::vector<Real>(1, 1), degree);
}

/// The products of several bases up to a total degree, with the first basis varying fastest.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_polynomial_products(const Call<T>& call,
                                                            std::span<const Operand<T>> operands,
                                                            std::size_t degree) {
  using Real = Working<T>;
  Transform<Real>& products = call.result;
  products.operation = Operation::products;
  products.width = 0;
  std::vector<std::size_t> degrees(operands.size());
  for (std::size_t k = 0, total = 0; k < degrees.size();) {
    if (total == degree) {
      total -= std::exchange(degrees[k++], 0);
      continue;
    }
    call.validate_basis_size(++products.width, "columns");
    ++degrees[std::exchange(k, 0)];
    ++total;
    std::string label;
    for (const std::size_t factor_degree : degrees) {
      append_constant(products, static_cast<Real>(factor_degree), "");
      label += concat({label.empty() ? "" : ".", factor_degree});
    }
    append_item(products.labels, label);
  }
  for (const Operand<T>& operand : operands)
    add_argument(products, compile_polynomial_basis(call, operand, degree));
  return products;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_poly(const Call<T>& call) {
  std::vector<Operand<T>> operands = call.list_variadic(&call["x"]);
  std::size_t degree = call.get_integer("degree", 1, max_basis_columns, 1);
  if (operands.size() == 2 && operands[1].value->is_constant() && call.find("degree") == nullptr) {
    degree = operands[1].get_integer(1, max_basis_columns);
    operands.pop_back();
  }
  return operands.size() == 1 ? compile_polynomial_basis(call, operands[0], degree)
                              : compile_polynomial_products<T>(call, operands, degree);
}

}  // namespace mlr::detail
