#pragma once

#include <concepts>
#include <cstddef>

#include <mlr/core/access.hpp>
#include <mlr/design/coding.hpp>
#include <mlr/solver/factorization/solution.hpp>

// When the tested columns come last, the decrease in the residual sum of squares is a sum, and not
// a difference that cancels.
namespace mlr::detail {

/// Appends the chosen columns of `from`, with only the fields that the solver reads.
template <Scalar Real, std::predicate<std::size_t> Chosen>
void append_columns(Coding<Real>& to, const Coding<Real>& from, Chosen is_chosen) {
  for (std::size_t j = 0; j < from.size(); ++j) {
    if (!is_chosen(j)) continue;
    to.names.push_back(from.names[j]);
    to.term_of.push_back(from.term_of[j]);
    to.straight.push_back(from.straight[j]);
    Access::column_map(to).add(Access::column_map(from)[j]);
  }
}

/// Some columns of one coding, then some of another with the same response, then that response.
template <Scalar Real, std::predicate<std::size_t> First, std::predicate<std::size_t> Last>
Coding<Real> join_columns(const Coding<Real>& first, First is_first, const Coding<Real>& last,
                          Last is_last) {
  Coding<Real> joined;
  append_columns(joined, first, is_first);
  append_columns(joined, last, is_last);
  Access::column_map(joined).add(Access::column_map(first)[first.size()]);
  return joined;
}

/// The decrease in RSS from the last `added` columns of a solution, after those before them.
template <Scalar Real>
struct ExtraSumOfSquares {
  std::size_t df = 0;
  Real value = 0;

  ExtraSumOfSquares(const Solution<Real>& solution, std::size_t added) {
    for (std::size_t j = solution.size - added; j < solution.size; ++j) {
      if (solution.columns[j].aliased()) continue;
      ++df;
      value += solution.columns[j].sequential_sum_of_squares();
    }
  }
};

}  // namespace mlr::detail
