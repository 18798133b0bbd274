#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/model/hypotheses/fit_with_rows.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>

namespace mlr::detail {

[[noreturn]] MLR_COLD inline void throw_different_data(std::string_view pair, std::string_view what,
                                                       std::string_view where = "") {
  throw_error<FitError>(
      {pair, " differ in their ", what, where, "; fit both with the same ", what});
}

template <Scalar T>
void require_same_names(const BasicDesignSpec<T>& a, const BasicDesignSpec<T>& b,
                        const std::string& pair, bool compares_offsets) {
  if (a.response_name() != b.response_name()) throw_different_data(pair, "response");
  if (a.weights_name() != b.weights_name()) throw_different_data(pair, "weights");
  if (compares_offsets && !have_same_offsets(a.terms(), b.terms()))
    throw_different_data(pair, "offsets");
}

/// Throws FitError unless two fits have the same response, offsets and weights in the same rows.
/// Without rows only their names are compared here, and `embed` compares their sums.
template <Scalar T>
void require_same_data(FitWithRows<T> a, FitWithRows<T> b, const std::string& pair,
                       bool compares_offsets = true) {
  using Real = Working<T>;
  if (a.fit->nobs() != b.fit->nobs()) {
    throw_error<FitError>({pair, " were fitted to different rows (", to_size(a.fit->nobs()),
                           " and ", to_size(b.fit->nobs()),
                           "); fit both to the rows that are complete for the larger"});
  }
  if (a.rows == nullptr || b.rows == nullptr) {
    return require_same_names(a.fit->spec(), b.fit->spec(), pair, compares_offsets);
  }
  visit_tile_pairs(a, b, [&](auto& cursor_a, auto& cursor_b) {
    const auto compare = [&](const char* what, const Real* x, const Real* y, Real default_value) {
      for (std::size_t i = 0; x != y && i < cursor_a.rows(); ++i) {
        const Real one = x != nullptr ? x[i] : default_value;
        const Real other = y != nullptr ? y[i] : default_value;
        if (std::abs(one - other) <= 8 * epsilon<T> * std::abs(one)) continue;
        const std::size_t row = a.rows->original_row(cursor_a.first() + i);
        const std::size_t other_row = b.rows->original_row(cursor_a.first() + i);
        throw_different_data(pair, row == other_row ? what : "rows",
                             concat({", first at row ", (std::min)(row, other_row) + 1}));
      }
    };
    compare("response", cursor_a.tile().response, cursor_b.tile().response, 0);
    compare("weights", cursor_a.tile().weights, cursor_b.tile().weights, 1);
    if (compares_offsets) compare("offsets", cursor_a.tile().offsets, cursor_b.tile().offsets, 0);
  });
}

}  // namespace mlr::detail
