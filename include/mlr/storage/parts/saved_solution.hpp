#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/solver/factorization/solution.hpp>
#include <mlr/storage/parts/saved_gram.hpp>

// A solution is saved, not solved again, so that it is the same on any machine and in any release.
namespace mlr::detail::storage {

template <Scalar Real>
inline constexpr std::array<std::pair<const char*, Real SolvedColumn<Real>::*>, 9> column_fields = {
    {
        {"scales", &SolvedColumn<Real>::scale},
        {"shifts", &SolvedColumn<Real>::shift},
        {"squares", &SolvedColumn<Real>::sum_of_squares},
        {"unexplained", &SolvedColumn<Real>::pivot},
        {"inverse_pivots", &SolvedColumn<Real>::inverse_pivot},
        {"constant_weights", &SolvedColumn<Real>::constant_weight},
        {"projections", &SolvedColumn<Real>::projection},
        {"estimates", &SolvedColumn<Real>::estimate},
        {"unit_variances", &SolvedColumn<Real>::unit_variance},
    }};

template <Scalar Real>
inline constexpr std::array<std::pair<const char*, Real SolutionTotals<Real>::*>, 3> total_fields =
    {{
        {"residual_squares", &SolutionTotals<Real>::rss},
        {"explained_squares", &SolutionTotals<Real>::ess},
        {"negligible_squares", &SolutionTotals<Real>::negligible_rss},
    }};

template <Scalar Real>
void write_solution(Json& out, const Solution<Real>& solution) {
  write_member(out, "arithmetic", solution.arithmetic, arithmetic_names);
  write_member(out, "constant_response", solution.constant_response);
  for (const auto& [key, total] : total_fields<Real>) write_member(out, key, solution.*total);
  std::vector<Real> values(solution.size + 1);
  for (const auto& [key, member] : column_fields<Real>) {
    for (std::size_t j = 0; j < values.size(); ++j) values[j] = solution.columns[j].*member;
    write_member(out, key, values);
  }
  std::copy_n(solution.residual_low_words.data(), values.size(), values.data());
  write_member(out, "last_row_low", values);
  if (const auto& factor = solution.absorbed) {
    Json& absorbed = add_member(out, "absorbed");
    write_solution(add_member(absorbed, "within"), factor->within);
    write_member(absorbed, "means", factor->means);
    write_list(add_member(absorbed, "reproduced"), factor->aliased_levels,
               [](Json& entry, const auto& dummy) {
                 write_member(entry, "level", dummy.level);
                 write_member(entry, "weights", dummy.weights);
               });
    return;
  }
  values.clear();
  for (std::size_t row = 0; row <= solution.size; ++row) {
    for (std::size_t k = 0; k < row; ++k) values.push_back(solution.inverse_factor_at(row, k));
  }
  write_member(out, "triangle", values);
}

/// All but the inverse factor. `known` has the size, the weight totals and scale, and the constant.
template <Scalar Real>
Solution<Real> read_columns(const Field& saved, const SolutionTotals<Real>& known) {
  Solution<Real> solution;
  static_cast<SolutionTotals<Real>&>(solution) = known;
  solution.arithmetic = saved["arithmetic"].read_enum(arithmetic_names);
  solution.constant_response = saved["constant_response"].read_bool();
  for (const auto& [key, total] : total_fields<Real>)
    solution.*total = read_number<Real>(saved[key]);
  saved["residual_squares"].require(is_finite(solution.rss) && solution.rss >= 0, "is impossible");
  const std::size_t count = known.size + 1;
  const std::vector<Real> low = read_numbers<Real>(saved["last_row_low"], count);
  solution.residual_low_words.resize(count);
  std::ranges::copy(low, solution.residual_low_words.data());
  solution.columns.resize(count);
  for (const auto& [key, member] : column_fields<Real>) {
    const std::vector<Real> values = read_numbers<Real>(saved[key], count);
    for (std::size_t j = 0; j < count; ++j) solution.columns[j].*member = values[j];
  }
  const Field scales = saved["scales"];
  const Field pivots = saved["inverse_pivots"];
  solution.rank = 0;
  for (std::size_t j = 0; j < count; ++j) {
    const SolvedColumn<Real>& column = solution.columns[j];
    require_scale(scales, column.scale);
    // Whether a subnormal number equals zero depends on the thread, and the rank must not.
    pivots.require(
        is_finite(column.inverse_pivot) &&
            (column.aliased() || column.inverse_pivot >= (std::numeric_limits<Real>::min)()),
        "must be zero or positive");
    if (!column.aliased()) ++solution.rank;
  }
  pivots.require(solution.response().aliased(), "must end with zero");
  pivots.require(solution.rank <= known.weight_totals.rows, "has a rank above the number of rows");
  return solution;
}

template <Scalar Real>
Solution<Real> read_dense_solution(const Field& saved, const SolutionTotals<Real>& known) {
  const std::vector<Real> triangle =
      read_numbers<Real>(saved["triangle"], count_triangle_entries(known.size));
  Solution<Real> solution = read_columns(saved, known);
  const std::size_t cells = (known.size + 1) * solution.stride();
  solution.inverse_factor.resize(cells);
  std::fill_n(solution.inverse_factor.data(), cells, Real{0});
  const Real* next = triangle.data();
  for (std::size_t row = 0; row <= known.size; next += row++) {
    *std::copy_n(next, row, solution.inverse_factor.data() + row * solution.stride()) = 1;
  }
  return solution;
}

/// `levels` are the columns that may have been absorbed.
template <Scalar Real>
Solution<Real> read_solution(const Field& saved, SolutionTotals<Real> known,
                             std::optional<ColumnRange> levels) {
  const std::optional<Field> absorbed = saved.find("absorbed");
  if (!absorbed) return read_dense_solution(saved, known);
  if (!levels) absorbed->fail({"is there, but the design has no factor to absorb"});
  Solution<Real> solution = read_columns(saved, known);
  known.size -= levels->count;
  for (std::size_t j = levels->first; j < levels->end(); ++j) {
    if (!solution.columns[j].aliased()) --known.weight_totals.rows;
  }
  auto factor = std::make_shared<AbsorbedFactor<Real>>();
  factor->columns = *levels;
  factor->within = read_dense_solution((*absorbed)["within"], known);
  for (std::size_t j = 0; j < solution.size; ++j) {
    absorbed->require(
        levels->holds(j) || solution.columns[j].aliased() ==
                                factor->within.columns[levels->index_outside(j)].aliased(),
        "disagrees on which columns are aliased");
  }
  const std::size_t others = known.size + 1;
  factor->means = read_numbers<Real>((*absorbed)["means"], std::uint64_t{levels->count} * others);
  const Field aliased_levels = (*absorbed)["reproduced"];
  aliased_levels.require(aliased_levels.size() <= levels->first, "has too many entries");
  factor->aliased_levels = aliased_levels.read_list([&](const Field& dummy) {
    const std::size_t level = dummy["level"].read_index(levels->count);
    dummy.require(solution.columns[levels->first + level].aliased(), "is not aliased");
    return typename AbsorbedFactor<Real>::AliasedLevel{
        level, read_numbers<Real>(dummy["weights"], others)};
  });
  solution.absorbed = std::move(factor);
  return solution;
}

}  // namespace mlr::detail::storage
