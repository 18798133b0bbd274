#pragma once

#include <filesystem>
#include <istream>
#include <type_traits>

#include <mlr/csv/options.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/online/streams/csv_progress.hpp>

namespace mlr {

/// Fits CSV text of any length in bounded memory. The result is that of `lm` on `read_csv`.
///
/// `options.method` must be automatic. Robust errors, and transforms that learn from all rows, read
/// `in` again, so it must then be seekable. `csv.threads` of 0 means `options.threads`. Throws as
/// `read_csv` and `lm` do, and Cancelled if `progress` returns false.
template <Scalar T = double>
BasicLinearFit<T> lm_csv(const std::type_identity_t<BasicFormula<T>>& formula, std::istream& in,
                         const LmOptions& options = {}, const CsvOptions& csv = {},
                         const CsvProgressCallback& progress = {});

/// The same for a file, which may be a pipe if one pass is enough.
template <Scalar T = double>
BasicLinearFit<T> lm_csv(const std::type_identity_t<BasicFormula<T>>& formula,
                         const std::filesystem::path& path, const LmOptions& options = {},
                         const CsvOptions& csv = {}, const CsvProgressCallback& progress = {});

}  // namespace mlr

#include <mlr/online/streams/impl/lm_csv.hpp>
