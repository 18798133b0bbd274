#pragma once

#include <filesystem>
#include <istream>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// Reads UTF-8 CSV from the stream's position to its end. The stream's flags are never changed, and
/// after an error a stream that can seek is back where it was.
/// Throws DataError, with the line, for malformed text, an ambiguous layout or a cell that does not
/// fit its declared type; and for invalid `options` or a failed read.
template <Scalar T = double>
BasicDataFrame<T> read_csv(std::istream& in, const CsvOptions& options = {});

/// The same for a file, which may be a pipe. Each DataError also has the path.
template <Scalar T = double>
BasicDataFrame<T> read_csv(const std::filesystem::path& path, const CsvOptions& options = {});

// Without this, Clang's error is about the return type, and does not say which types are allowed.
template <class T, class... Arguments>
  requires(!Scalar<T>)
void read_csv(Arguments&&...) = delete;  // T must be float, double or long double.

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/read_csv.ipp>
#endif
