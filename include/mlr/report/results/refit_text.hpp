#pragma once

#include <mlr/core/config.hpp>
#include <mlr/groups/lm_by.hpp>
#include <mlr/online/windows/rolling_lm.hpp>
#include <mlr/report/results/frame_text.hpp>
#include <mlr/resampling/bootstrap.hpp>
#include <mlr/resampling/permutation.hpp>

// Results of many fits print as their frames.
namespace mlr::detail {

template <Scalar T>
void write_result(Document& out, const BasicRollingFit<T>& fit) {
  write_result(out, fit.to_frame());
}

template <Scalar T>
void write_result(Document& out, const BasicGroupFits<T>& fits) {
  write_result(out, fits.to_frame());
}

template <Scalar T>
void write_result(Document& out, const BasicBootstrap<T>& result) {
  write_result(out, result.to_frame(), result.names.size());
  for (const Warning& warning : result.warnings) out.add_paragraph({"Note: ", warning.message});
}

template <Scalar T>
void write_result(Document& out, const BasicPermutationTest<T>& test) {
  write_result(out, test.to_frame());
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const RollingFit&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const GroupFits&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const Bootstrap&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const PermutationTest&));

}  // namespace mlr::detail
