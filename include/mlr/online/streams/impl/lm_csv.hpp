#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/csv/files.hpp>
#include <mlr/online/streams/csv_batches.hpp>
#include <mlr/online/streams/lm_csv.hpp>
#include <mlr/online/streams/multi_pass.hpp>
#include <mlr/online/streams/stream_accumulator.hpp>

namespace mlr {
namespace detail {

/// Sums a file during its first pass. Returns null if that is not enough, as when a transform must
/// learn. An error also returns null, because later rows may change the type of a column.
template <Scalar T>
std::shared_ptr<const SufficientStatistics<T>> try_sum_in_one_pass(const BasicFormula<T>& formula,
                                                                   const LmOptions& options,
                                                                   const Schema& schema,
                                                                   CsvBatches<T>& batches) {
  StreamAccumulator<T> accumulator(formula, options, {{schema}});
  bool has_failed = false;
  batches.for_each([&](const RowBatch<T>& batch) {
    try {
      accumulator.add(batch, batches.can_read_again());
    } catch (const NeedsAllRows& error) {
      if (!batches.can_read_again())
        throw_error<DataError>({"a pipe cannot be read a second time, and ", error.what()});
      has_failed = true;
    } catch (const Error&) {
      if (!batches.can_read_again()) throw;
      has_failed = true;
    }
    if (has_failed) batches.stop_pass();
  });
  return has_failed || !batches.restart_reason().empty() ? nullptr
                                                         : accumulator.compute_statistics();
}

}  // namespace detail

template <Scalar T>
BasicLinearFit<T> lm_csv(const std::type_identity_t<BasicFormula<T>>& formula, std::istream& in,
                         const LmOptions& options, const CsvOptions& csv,
                         const CsvProgressCallback& progress) {
  detail::validate_batch_fit(formula, options);
  CsvOptions reader_options = csv;
  if (csv.threads == 0) reader_options.threads = options.threads;
  detail::CsvBatches<T> batches(in, reader_options, progress);
  if (detail::is_robust(options) && !batches.can_read_again()) {
    throw DataError(
        "robust and clustered errors need a second pass, but a pipe cannot be read a second time; "
        "save the rows to a file");
  }
  const detail::Schema schema = detail::make_blank_schema(
      formula, options,
      csv.columns.empty() ? batches.header() : batches.header().select(csv.columns));
  batches.select_columns(schema);
  auto statistics = detail::try_sum_in_one_pass<T>(formula, options, schema, batches);
  const std::string reason = batches.restart_reason();
  try {
    if (!statistics) statistics = detail::sum_in_passes<T>(formula, options, schema, batches);
  } catch (const detail::TooManyLevels& error) {
    // One late typo turns a numeric column into labels, so the message starts with that cell.
    detail::throw_error<DataError>(
        {reason, reason.empty() ? "" : ". Read as text, ", error.what()});
  }
  if (!batches.can_read_again()) return detail::solve_statistics(statistics);
  return detail::solve_batches<T>(std::move(statistics), batches);
}

template <Scalar T>
BasicLinearFit<T> lm_csv(const std::type_identity_t<BasicFormula<T>>& formula,
                         const std::filesystem::path& path, const LmOptions& options,
                         const CsvOptions& csv, const CsvProgressCallback& progress) {
  std::optional<BasicLinearFit<T>> fit;
  detail::csv::with_input_file(
      path, [&](std::istream& in) { fit.emplace(lm_csv<T>(formula, in, options, csv, progress)); });
  return std::move(*fit);
}

MLR_INSTANTIATE(STREAMS, LinearFit lm_csv<double>(const Formula&, std::istream&, const LmOptions&,
                                                  const CsvOptions&, const CsvProgressCallback&));
MLR_INSTANTIATE(STREAMS, LinearFit lm_csv<double>(const Formula&, const std::filesystem::path&,
                                                  const LmOptions&, const CsvOptions&,
                                                  const CsvProgressCallback&));

}  // namespace mlr
