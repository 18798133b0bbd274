#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace mlr {

/// The base of all that mlr throws. A message names the column, row or position, and the likely
/// fix. Rows, lines and positions in messages count from 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The text of a formula or hypothesis is wrong, or names something that does not exist.
class FormulaError : public Error {
 public:
  using Error::Error;
};

/// A file, column or value cannot be used.
class DataError : public Error {
 public:
  using Error::Error;
};

/// The data are valid, but the requested fit, test or option is not possible.
class FitError : public Error {
 public:
  using Error::Error;
};

namespace detail {

/// A DataError that one row causes, so that a driver can skip that row's group.
class RowError : public DataError {
 public:
  RowError(std::size_t row, const std::string& message) : DataError(message), row_(row) {}
  std::size_t row() const { return row_; }

 private:
  std::size_t row_;
};

}  // namespace detail
}  // namespace mlr
