#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/plain_numbers.hpp>
#include <mlr/csv/scanner.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/label_set.hpp>

namespace mlr::detail::csv {

/// What to do with the cells of a column while a chunk is parsed.
struct ParseTask {
  enum class Kind : std::uint8_t {
    skip,
    defer_text,
    find_labels,
    parse_numbers,
    parse_dates,
    parse_times
  };
  Kind kind = Kind::skip;
  char decimal = '.';
  /// Whether the column has yet to show its decimal mark, so that cells with one are also deferred.
  bool detects_mark = false;
  /// For `find_labels`, those of earlier batches. They do not change while chunks are parsed.
  const LabelSet* labels = nullptr;
};

/// A cell that is left for its column to interpret. Small, since a batch may hold a million.
struct DeferredCell {
  std::uint32_t row;
  std::uint32_t offset;
  std::uint32_t size;
  bool quoted;
  bool escaped;
  bool converted;  ///< Its value is final, and it is deferred only for its spelling.
};

/// Whether `value` is too large to be exact, or its `text` has a leading zero. The byte after
/// `text` must be readable.
template <Scalar T>
bool may_need_spelling(std::string_view text, T value) {
  return std::abs(value) >= exact_integer_limit<T> ||
         starts_with_padding_zero(&text[text.starts_with('-') ? 1 : 0]);
}

/// What the columns of a chunk share while it is parsed.
struct ParseContext {
  const char* text = nullptr;
  std::span<const std::string> missing_markers{};
  std::size_t row = 0;
  std::string scratch{};

  bool is_marker(std::string_view cell) const {
    return !missing_markers.empty() && find_index(missing_markers, cell) < missing_markers.size();
  }
};

/// One column's part of a chunk. Unambiguous cells are converted as they are
/// scanned; the others are deferred, and are missing among the values or codes until they are
/// interpreted.
template <Scalar T>
class alignas(64) ColumnChunk {
 public:
  std::vector<T> values;         ///< One for each row, if the task is to parse.
  std::vector<LevelCode> codes;  ///< One for each row, if the task is to find labels.
  std::vector<DeferredCell> deferred;

  ParseTask::Kind kind() const { return task_.kind; }
  bool has_plain_numbers() const { return has_parsed_ && kind() == ParseTask::Kind::parse_numbers; }

  /// Whether cells were parsed in a way that `task` no longer asks for.
  bool is_stale(const ParseTask& task) const {
    return has_parsed_ && task.kind != ParseTask::Kind::skip &&
           (task.kind != task_.kind || task.decimal != task_.decimal);
  }

  void reset(const ParseTask& task, char separator) {
    task_ = task;
    unquoted_mark_ = task.decimal == separator ? '\0' : task.decimal;
    has_parsed_ = has_deferred_ambiguous_ = false;
    long_number_count_ = 0;
    clear_for_reuse(values);
    clear_for_reuse(codes);
    clear_for_reuse(deferred);
  }

  /// Adds the cell at the scanner if it is a plain number, perhaps quoted, in a column of numbers.
  MLR_INLINE bool try_add_number(Scanner& scanner, const ParseContext& context) {
    if (kind() != ParseTask::Kind::parse_numbers) return false;
    const char* first = scanner.position();
    while (*first == ' ') ++first;
    const bool quoted = *first == '"';
    if (quoted) ++first;
    const char mark = quoted ? task_.decimal : unquoted_mark_;
    // GCC keeps a const struct in memory, not in registers, so neither kind of number is const.
    Number number = read_number(first, scanner.end(), mark);
    if (number.end == nullptr || (quoted && *number.end != '"')) return false;
    const char* const cell_end = quoted ? number.end + 1 : number.end;
    if (!scanner.ends_cell(*cell_end) || context.is_marker({first, number.end})) return false;
    values.push_back(T{number.value});
    has_parsed_ = true;
    if (number.needs_inspection) inspect_number({first, number.end}, context);
    scanner.move_to(cell_end);
    return true;
  }

  MLR_INLINE void add_cell(const Cell& cell, ParseContext& context) {
    if (kind() == ParseTask::Kind::skip) return;
    const bool is_missing_cell =
        cell.text.empty() || (!cell.quoted && cell.text == "NA") || context.is_marker(cell.text);
    bool converted = false;
    if (kind() == ParseTask::Kind::find_labels) {
      codes.push_back(is_missing_cell ? missing_code
                                      : task_.labels->find(unescape(cell, context.scratch)));
      converted = codes.back() != missing_code;
    } else if (kind() != ParseTask::Kind::defer_text) {
      const bool is_time = kind() == ParseTask::Kind::parse_times;
      int days = 0;
      TimeOfDay time;
      converted = !is_missing_cell && kind() != ParseTask::Kind::parse_numbers &&
                  parse_iso_date(cell.text, days, is_time ? &time : nullptr);
      T value = missing<T>;
      if (converted) value = is_time ? to_epoch_seconds<T>(days, time) : static_cast<T>(days);
      values.push_back(T{value});
      has_parsed_ = has_parsed_ || converted;
      if (std::same_as<T, float> && converted && is_time) defer(cell, context, true);
    }
    if (!is_missing_cell && !converted) defer(cell, context);
  }

 private:
  struct Number {
    const char* end = nullptr;  ///< Null if there is no number that starts and ends with a digit.
    T value = 0;
    bool needs_inspection = false;  ///< If false, `inspect_number` would do nothing.
  };

  MLR_INLINE Number read_number(const char* first, const char* last, char mark) {
    // The sign takes no branch, which in centred data would be mispredicted half the time.
    static constexpr std::array<T, 2> signs = {1, -1};
    const std::size_t minus = *first == '-' ? 1 : 0;
    first += minus;
    if (!is_digit(*first)) return {};
    constexpr int max_long_number_count = 8;
    if (long_number_count_ < max_long_number_count) {
      ShortDecimal number(first, last, mark);
      if (!is_digit(number.end()[-1])) return {};
      if (number.is_exact_in<T>()) {
        const T magnitude = number.value<T>();
        // In float and double, digits that are exact are below the limit.
        const bool is_large = std::same_as<T, long double> && magnitude >= exact_integer_limit<T>;
        return {number.end(), std::copysign(magnitude, signs[minus]),
                is_large || (number.decimals() == 0 ? starts_with_padding_zero(first)
                                                    : task_.detects_mark)};
      }
      ++long_number_count_;
    }
    T magnitude = 0;
    const char* const end = parse_plain_number(first, last, mark, magnitude);
    if (!is_digit(end[-1])) return {};
    return {end, std::copysign(opaque(magnitude), signs[minus]),
            task_.detects_mark || magnitude >= exact_integer_limit<T> ||
                starts_with_padding_zero(first)};
  }

  /// Defers the number just added if it may need its spelling. Also defers the first number that
  /// could have either mark, and the first that determines the mark.
  MLR_NOINLINE void inspect_number(std::string_view number, const ParseContext& context) {
    bool shows_mark = false;
    if (task_.detects_mark && number.find(task_.decimal) != std::string_view::npos) {
      const bool ambiguous = could_be_thousands(number, task_.decimal);
      shows_mark = !ambiguous || !has_deferred_ambiguous_;
      has_deferred_ambiguous_ = true;
      task_.detects_mark = ambiguous;
    }
    if (shows_mark || may_need_spelling(number, values.back()))
      defer({number}, context, !shows_mark);
  }

  MLR_INLINE void defer(const Cell& cell, const ParseContext& context, bool converted = false) {
    const DeferredCell entry{static_cast<std::uint32_t>(context.row),
                             static_cast<std::uint32_t>(cell.text.data() - context.text),
                             static_cast<std::uint32_t>(cell.text.size()),
                             cell.quoted,
                             cell.escaped,
                             converted};
    deferred.push_back(entry);
  }

  ParseTask task_;
  char unquoted_mark_ = '.';  // NUL if the decimal mark is also the separator.
  bool has_parsed_ = false;
  int long_number_count_ = 0;
  bool has_deferred_ambiguous_ = false;
};

}  // namespace mlr::detail::csv
