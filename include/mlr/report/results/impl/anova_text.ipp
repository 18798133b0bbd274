#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/report/results/anova_text.hpp>
#include <mlr/report/tables/summary_blocks.hpp>

namespace mlr::detail {

MLR_DECL void write_formula(Document& out, std::string_view label, const std::string& formula) {
  const std::string text = concat({label, out.is_text() ? wrap_formula(formula) : formula});
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = (std::min)(text.find('\n', first), text.size());
    out.add_paragraph({text.substr(first, end - first)});
    first = end + 1;
  }
}

MLR_DECL void write_test_basis(Document& out, const TestBasis& basis) {
  if (basis.covariance.empty()) return;
  const std::string df = basis.df_inference > 0
                             ? concat({" on ", to_size(basis.df_inference), " denominator DF"})
                             : "";
  out.add_paragraph({"Wald tests", df, ", covariance: ", basis.covariance});
}

}  // namespace mlr::detail
