#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/description/interpretation.hpp>
#include <mlr/report/markup/document.hpp>

namespace mlr::detail {

/// One paragraph for each coefficient.
template <Scalar T>
void write_result(Document& out, const BasicInterpretation<T>& interpretation) {
  for (const BasicInterpretationRow<T>& row : interpretation.rows) {
    out.add_wrapped_paragraph({row.term, ": ", row.sentence});
  }
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const Interpretation&));

}  // namespace mlr::detail
