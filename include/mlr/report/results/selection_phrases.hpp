#pragma once

#include <cstddef>
#include <string>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/report/markup/document.hpp>
#include <mlr/selection/options.hpp>
#include <mlr/selection/stepwise/trace.hpp>

// Phrases that the text and the plots of model selection share.
namespace mlr::detail {

const char* get_criterion_name(Criterion criterion);

/// "on 30 rows (2 left out as incomplete)".
std::string describe_rows(Index row_count, std::size_t dropped_count);

/// "Backward selection by AIC".
std::string describe_search(Direction direction, Criterion criterion, double alpha);

/// Adds a paragraph on how the criteria allow for clusters; nothing for classical criteria.
void write_adjustment(Document& out, const ClusterAdjustment& adjustment);

template <Scalar T>
std::string describe_outcome(const BasicStepTrace<T>& trace) {
  return concat({trace.stopped_early ? "Stopped early at: " : "Chosen: ", trace.final_formula});
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/report/results/impl/selection_phrases.ipp>
#endif
