#pragma once

#include <filesystem>
#include <ostream>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// Writes comma-separated UTF-8 as R's write.csv does: text in quotes, NA where a value is missing,
/// and row names first, under an empty name. Numbers have the fewest digits that read back exactly.
/// `threads` is as in `CsvOptions`. Throws DataError if a write fails or a column is not usable.
template <Scalar T>
void write_csv(const BasicDataFrame<T>& frame, std::ostream& out, int threads = 0);

/// The same for a file, which is replaced atomically: after an error any earlier file is unchanged.
template <Scalar T>
void write_csv(const BasicDataFrame<T>& frame, const std::filesystem::path& path, int threads = 0);

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/write_csv.ipp>
#endif
