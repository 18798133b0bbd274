#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// Terms that are aliased, nearly aliased, badly scaled, or crossed with empty cells.
const std::vector<std::string>& get_degenerate_formulas() {
  static const std::vector<std::string> formulas = {
      "y ~ x1 + x2 + I(x1 + x2) + I(x1 - x2) + x3 + I(x3 + 1e-6 * x4) + x5",
      "y ~ I(x1 + 2000) + I((x1 + 2000)^2) + I((x1 + 2000)^3) + x2 + I(1e150 * x3) + x4",
      "y ~ f * g + I(f == 'b') + I(g == 'D') + x1 + x2", "y ~ f + h + x1:f + x2:h + x2 + g:h - 1",
      "y ~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + f * h"};
  return formulas;
}

}  // namespace

TEST_CASE("no subset has a smaller RSS than those that branch and bound finds") {
  for (const std::string& formula : get_degenerate_formulas()) {
    INFO(formula);
    const LinearModel full = lm(formula, get_selection_data().head(30));
    const detail::Scope scope(full.spec());
    const std::vector<Subset> found = best_subsets(full).rows;
    double max_relative_excess = 0;
    for (std::size_t bits = 0; bits < std::size_t{1} << scope.size(); ++bits) {
      detail::TermSet terms(scope.size());
      bool allowed = true;
      for (std::size_t t = 0; t < scope.size(); ++t) {
        if ((bits >> t & 1U) == 0) continue;
        allowed = allowed && scope.can_toggle(terms, t);
        terms[t] = true;
      }
      if (!allowed) continue;
      const detail::SubFit<double> fit(full, terms);
      const Index size = fit.rank() - (full.spec().has_intercept() ? 1 : 0);
      const auto larger = std::ranges::upper_bound(found, size, {}, &Subset::size);
      max_relative_excess = std::max(max_relative_excess, (larger - 1)->rss / fit.rss() - 1);
    }
    CHECK(max_relative_excess < 1e-7);
  }
}

TEST_CASE("every step is as good as any move that is solved afresh") {
  for (const std::string& formula : get_degenerate_formulas()) {
    for (const Direction direction : {Direction::backward, Direction::forward}) {
      INFO(formula);
      const LinearModel full = lm(formula, get_selection_data().head(30));
      const detail::Scope scope(full.spec());
      const bool adds = direction == Direction::forward;
      detail::TermSet terms(scope.size(), !adds);
      const auto min_aic = [&] {
        double min_value = detail::SubFit<double>(full, terms).aic();
        for (std::size_t t = 0; t < scope.size(); ++t) {
          if (terms[t] == adds || !scope.can_toggle(terms, t)) continue;
          min_value = std::min(min_value,
                               detail::SubFit<double>(full, detail::toggle_term(terms, t)).aic());
        }
        return min_value;
      };
      const double first_aic = detail::SubFit<double>(full, terms).aic();
      const StepResult result = step(full, {direction});
      for (const Step& move : result.steps) {
        // Only differences are on the scale of aic().
        if (move.df > 0)
          CHECK(move.aic - result.steps.start.aic + first_aic == Near{min_aic(), 1e-8});
        for (std::size_t t = 0; t < scope.size(); ++t) {
          if (scope.label(t) == move.term) terms[t] = adds;
        }
      }
      CHECK(result.model.aic() == Near{min_aic(), 1e-8});
    }
  }
}

}  // namespace mlr::test
