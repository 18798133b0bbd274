#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/text.hpp>
#include <mlr/estimators/ols/ols_fit.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/rows/row_pass.hpp>

namespace mlr {

namespace detail {

/// `OlsFit::evaluate`, for every number of columns.
template <Scalar T>
Vector<T> evaluate_solution(const Solution<Working<T>>& solution, FitStatus status,
                            const SolverOptions& options, const StridedView<T>& x,
                            const StridedView<T>* y) {
  using Real = Working<T>;
  if (x.columns != solution.size || (y != nullptr && (y->rows != x.rows || y->columns != 1))) {
    throw_error<DataError>({"X is ", x.rows, " x ", x.columns, ", but it needs the fit's ",
                            solution.size, " columns",
                            y != nullptr ? " and one row for each value of y" : ""});
  }
  Vector<T> values = allocate_vector<T>(x.rows);
  if (!is_solved(status)) return values.setConstant(missing<T>);
  const RawBasis<Real> basis{nullptr, x.columns + 1, nullptr, &solution};
  const LinearForm<Real> form = y != nullptr ? basis.residuals() : basis.fitted();
  const MatrixRows<T> rows(x, y != nullptr ? *y : StridedView<T>{.columns = 1}, {});
  visit_tiles<Real>(rows, options, form.cost(rows.layout()), [&](TileCursor<Real>& cursor) {
    cursor.apply(form, values.data() + cursor.first());
  });
  return values;
}

MLR_INSTANTIATE(OLS,
                Vector<double> evaluate_solution(const Solution<double>&, FitStatus,
                                                 const SolverOptions&, const StridedView<double>&,
                                                 const StridedView<double>*));

}  // namespace detail

template <Scalar T, int Columns>
OlsFit<T, Columns>::OlsFit() {
  set_failure(FitStatus::no_rows, detail::to_size((std::max)(Columns, 0)));
}

template <Scalar T, int Columns>
OlsFit<T, Columns>::OlsFit(FitStatus status,
                           detail::Solution<Real, detail::solver_size(Columns)>&& solution,
                           std::size_t columns, const SolverOptions& options)
    : status_(status), options_(options) {
  this->solution_storage() = std::move(solution);
  ok() ? this->update_estimates(detail::resolve_instruction_set(options.instruction_set))
       : set_failure(status, columns);
}

template <Scalar T, int Columns>
MLR_NOINLINE void OlsFit<T, Columns>::set_failure(FitStatus status, std::size_t columns) {
  status_ = status;
  this->solution_storage().clear(columns);
  this->update_estimates(InstructionSet::portable);
}

template <Scalar T, int Columns>
Vector<T> OlsFit<T, Columns>::evaluate(const detail::StridedView<T>& x,
                                       const detail::StridedView<T>* y) const {
  if constexpr (detail::solver_size(Columns) == detail::dynamic_size) {
    return detail::evaluate_solution(this->solution(), status_, options_, x, y);
  } else {
    detail::Solution<Real> solution;
    solution.assign(this->solution());
    return detail::evaluate_solution(solution, status_, options_, x, y);
  }
}

MLR_INSTANTIATE(OLS, class OlsFit<double>);

}  // namespace mlr
