#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/prefetch.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/label_set.hpp>

// Numbers as the identifiers of levels, clusters and groups.
namespace mlr::detail {

[[noreturn]] void throw_two_spellings(std::string_view name, std::string_view one,
                                      std::string_view other);

/// Throws DataError if two of `texts`, of the column `name`, are the same integer, as 01067 and
/// 1067 are.
void require_one_spelling(const LabelSet& texts, std::string_view name);

/// Throws DataError if neighbouring integers round in T to `value`, a computed level or key of
/// `name`.
template <Scalar T, Scalar Real>
void require_exact_key(Real value, std::string_view name) {
  if (!exceeds_exact_integers<T>(value)) return;
  throw_error<DataError>({Quoted{name}, " gives ", format_general(value),
                          ", which is rounded, so different levels or keys may have merged; use an "
                          "identifier column as it is, or combine columns with interaction()"});
}

/// The text that identifies a cell as a key, in every batch and process.
template <Scalar T>
std::string_view get_key_text(const BasicColumn<T>& column, std::size_t row, NumberBuffer& buffer) {
  if (!column.is_numeric()) return column.label(row);
  const std::string_view text =
      format_cell(column.values()[row], Access::spelling(column, row), column.time_unit(), buffer);
  return text == "-0" ? "0" : text;
}

/// The distinct keys of a numeric column, numbered in order of their first row.
struct KeyCodes {
  std::vector<LevelCode> row_codes{};  ///< `missing_code` where the cell is missing.
  std::vector<std::size_t> first_rows{};
};

/// Encodes the cells of a numeric column by their exact text, in linear time. Throws as
/// `require_one_spelling` does.
template <Scalar T>
MLR_NOINLINE KeyCodes encode_keys(const BasicColumn<T>& column, std::string_view name) {
  KeyCodes keys{make_large_vector(column.size(), missing_code)};
  LabelSet texts;
  NumberBuffer buffer;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (!texts.fits_in_cache() && row + prefetch_steps < column.size())
      texts.prefetch_label(Access::spelling(column, row + prefetch_steps));
    if (column.is_missing(row)) continue;
    keys.row_codes[row] = texts.find_or_add(get_key_text(column, row, buffer));
    if (texts.size() > keys.first_rows.size()) keys.first_rows.push_back(row);
  }
  require_one_spelling(texts, name);
  return keys;
}

MLR_INSTANTIATE(DATA, KeyCodes encode_keys(const Column&, std::string_view));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/keys.ipp>
#endif
