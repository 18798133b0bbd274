#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <mlr/core/column_names.hpp>
#include <mlr/core/config.hpp>

namespace mlr::detail {

/// A predefined constant. Only a column of exactly this name shadows it.
inline bool is_constant_name(std::string_view name) {
  return name == "T" || name == "F" || name == "pi";
}

/// Finds the columns that a formula names, in time that does not grow as names times columns.
class ColumnFinder {
 public:
  explicit ColumnFinder(std::span<const std::string> columns) : columns_(columns) {}

  /// The first column of this name, or else the only one that differs from it in ASCII case.
  std::optional<std::size_t> find(std::string_view name);

 private:
  // An index costs about as much as this many scans.
  static constexpr std::size_t max_scan_count = 64;

  std::span<const std::string> columns_;
  std::size_t search_count_ = 0;
  std::unique_ptr<ColumnNames> index_;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/column_finder.ipp>
#endif
