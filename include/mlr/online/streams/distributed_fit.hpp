#pragma once

#include <limits>
#include <optional>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/online/streams/collectives.hpp>
#include <mlr/online/streams/multi_pass.hpp>

namespace mlr::detail {

/// `lm_mpi` over any transport.
template <Scalar T>
BasicLinearFit<T> fit_distributed(const BasicFormula<T>& formula,
                                  const BasicDataFrame<T>& local_rows, Collectives& collectives,
                                  const LmOptions& options) {
  std::optional<BasicLinearFit<T>> fit;
  collectives.run_synchronized([&] {
    OneBatch<T> batches(local_rows.rows() > 0 ? &local_rows : nullptr);
    collectives.connect(batches);
    require_same_arguments(batches, std::numeric_limits<T>::digits, formula.to_string(),
                           formula.function_names(), options);
    validate_batch_fit(formula, options);
    Schema schema;
    if (local_rows.rows() > 0) schema = make_blank_schema(formula, options, local_rows);
    fit = solve_batches<T>(sum_in_passes<T>(formula, options, std::move(schema), batches), batches);
  });
  return std::move(fit).value();
}

MLR_INSTANTIATE(STREAMS, LinearFit fit_distributed(const Formula&, const DataFrame&, Collectives&,
                                                   const LmOptions&));

}  // namespace mlr::detail
