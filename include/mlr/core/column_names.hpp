#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>

namespace mlr::detail {

/// The names of a frame's columns, which may repeat. A search takes constant time.
class ColumnNames {
 public:
  enum class Match : std::uint8_t { exact, ignoring_case };

  /// The first two indices that match a name.
  struct Matches {
    std::optional<std::size_t> first;
    std::optional<std::size_t> second;
  };

  ColumnNames() = default;
  explicit ColumnNames(std::vector<std::string> names);

  const std::vector<std::string>& list() const { return names_; }
  void add(std::string name);
  Matches find(std::string_view name, Match match) const;

  /// The same by linear search.
  static Matches scan(std::span<const std::string> names, std::string_view name, Match match);

 private:
  /// Up to this many names, a hash table costs more to build than it saves.
  static constexpr std::size_t max_scanned_count = 32;

  struct Table {
    CodeTable first_matches;
    std::vector<std::optional<std::size_t>> second_matches;  ///< For each first match.
  };

  static std::uint32_t hash_name(std::string_view name, Match match);
  static bool is_match(std::string_view column, std::string_view name, Match match);
  void update_tables();

  std::vector<std::string> names_;
  std::array<Table, 2> tables_;  ///< For each `Match`.
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/column_names.ipp>
#endif
