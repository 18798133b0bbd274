#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include <mlr/core/config.hpp>
#include <mlr/estimators/ols/ols.hpp>
#include <mlr/solver/in_place.hpp>
#include <mlr/solver/solver.hpp>

namespace mlr::detail {

/// Runs a new Solver, in `arena` unless that is null. One copy serves every number of columns.
template <SolverFeatures Features, Scalar Real>
MLR_NOINLINE FitStatus solve_dense_rows(const RowSource<Real>& rows, TileReader<Real>& reader,
                                        std::optional<std::size_t> constant, Real data_epsilon,
                                        const OlsOptions& options, Arena* arena,
                                        Solution<Real>& solution) {
  Solver<Real, Features> solver;
  if (arena != nullptr) solver.use_arena(*arena);
  const ModelColumns<Real> model{nullptr, constant, data_epsilon,
                                 static_cast<Real>(options.tolerance.value_or(0))};
  return solver.solve(rows, reader, model, options, 0, solution);
}

template <Scalar T, int Columns, SolverFeatures Features>
auto OlsSolver<T, Columns, Features>::fit(const OlsData<T>& data, const OlsOptions& options)
    -> Fit {
  Fit result{typename Fit::Uninitialized{}};
  solve(data, options, nullptr, result);
  return result;
}

template <Scalar T, int Columns, SolverFeatures Features>
void OlsSolver<T, Columns, Features>::solve(const OlsData<T>& data, const OlsOptions& options,
                                            Memory* memory, Fit& fit) {
  fit.require_not_moved_from();
  const auto is_column = [&](const StridedView<T>& view) {
    return view.rows == data.x.rows && view.columns == 1;
  };
  if (!is_column(data.y) || (data.weights && !is_column(*data.weights))) {
    return fit.set_failure(FitStatus::size_mismatch, data.x.columns);
  }
  // Reserved even if this fit is solved in place, for harder data of the same shape.
  if (memory != nullptr && data.x.columns >= memory->max_size) {
    memory->arena.resize(Solver<Working<T>, Features>::get_arena_size(data.x.columns + 1));
    memory->max_size = data.x.columns + 1;
  }
  const InstructionSet set = resolve_instruction_set(options.instruction_set);
  const ConstantColumn<T> constant = find_constant(data.x, data.weights_or_none());
  fit.options_ = options;
  fit.status_ = FitStatus::ok;
  const Rows rows(data.x, data.y, data.weights_or_none());
  typename Rows::Reader own_reader;
  typename Rows::Reader& reader = memory != nullptr ? memory->reader : own_reader;
  reader.bind(rows);
  if (!try_solve_in_place<Features>(rows, reader, constant.index(), options, set,
                                    fit.solution_storage())) {
    fit.status_ = solve_by_tiles(data, constant, options, reader, memory, fit);
    if (!fit.ok()) return fit.set_failure(fit.status_, data.x.columns);
  }
  fit.update_estimates(set);
}

template <Scalar T, int Columns, SolverFeatures Features>
MLR_NOINLINE FitStatus OlsSolver<T, Columns, Features>::solve_by_tiles(
    const OlsData<T>& data, const ConstantColumn<T>& constant, const OlsOptions& options,
    typename Rows::Reader& reader, Memory* memory, Fit& fit) {
  using Real = Working<T>;
  const Rows rows(data.x, data.y, data.weights_or_none(), constant.ones());
  reader.bind(rows);
  const auto solve_into = [&](Solution<Real>& solution, Arena* arena) {
    return solve_dense_rows<Features, Real>(rows, reader, constant.index(), epsilon<T>, options,
                                            arena, solution);
  };
  if constexpr (constexpr std::size_t size = solver_size(Columns); size != dynamic_size) {
    std::array<std::byte, Solver<Real, Features>::get_arena_size(size)> stack;
    Arena arena(stack);
    Solution<Real> solution;
    solution.use_arena(arena);
    const FitStatus status = solve_into(solution, &arena);
    if (is_solved(status)) fit.solution_storage().assign(solution);
    return status;
  } else {
    if (memory == nullptr) return solve_into(fit.solution_storage(), nullptr);
    Arena arena({memory->arena.data(), Solver<Real, Features>::get_arena_size(memory->max_size)});
    return solve_into(fit.solution_storage(), &arena);
  }
}

MLR_INSTANTIATE(OLS, FitStatus solve_dense_rows<all_features>(
                         const RowSource<double>&, TileReader<double>&, std::optional<std::size_t>,
                         double, const OlsOptions&, Arena*, Solution<double>&));
MLR_INSTANTIATE(OLS, class OlsSolver<double, Eigen::Dynamic, all_features>);

}  // namespace mlr::detail
