#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include <mlr/core/error.hpp>

namespace mlr {

/// The position of `lm_csv` in one pass over its file.
struct CsvProgress {
  std::size_t pass = 1;  ///< Counting from 1.
  std::size_t rows = 0;
  std::uint64_t bytes_read = 0;
  std::optional<std::uint64_t> total_bytes{};  ///< Unknown for a pipe.
};

/// Called after each batch of rows, on the caller's thread. Returning false cancels the fit.
using CsvProgressCallback = std::function<bool(const CsvProgress&)>;

/// A progress callback returned false.
class Cancelled : public Error {
 public:
  using Error::Error;
};

}  // namespace mlr
