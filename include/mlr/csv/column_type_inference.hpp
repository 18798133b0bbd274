#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/options.hpp>

namespace mlr::detail::csv {

/// How the cells of a column are converted to values.
struct ColumnFormat {
  CsvType type = CsvType::numeric;
  char decimal = '.';
  bool day_first = true;

  bool operator==(const ColumnFormat&) const = default;
};

/// The decimal marks that the numeric columns of a file require.
struct FileDecimalMarks {
  bool points = false;
  bool commas = false;
  char separator = ',';
};

/// The first cell of a column that has some property.
struct CellLocation {
  std::string cell;
  std::size_t line = 0;  ///< 0 if there is no such cell.

  explicit operator bool() const { return line != 0; }
  bool is_before(std::size_t other_line) const { return line != 0 && line < other_line; }
  std::string describe() const { return describe_cell(cell, line); }

  void record(std::string_view text, std::size_t text_line) {
    if (line != 0) return;
    append_text(cell, text);
    line = text_line;
  }
};

/// Infers the format of one column from its cells. Reading a cell twice changes nothing, and a
/// column that has become a factor stays one.
class ColumnTypeInference {
 public:
  /// Must precede the first cell.
  void configure(const CsvOptions& options, std::optional<CsvType> declared) {
    declared_ = declared;
    decimal_ = options.decimal;
    date_order_ = options.date_order;
    format_ = {declared.value_or(CsvType::numeric), decimal_.value_or('.'),
               date_order_ != DateOrder::month_first};
  }

  const ColumnFormat& format() const { return format_; }
  bool is_declared() const { return declared_.has_value(); }
  bool has_mark() const { return first_[needs_point] || first_[needs_comma]; }

  /// Whether the cells are text, or of several types, so that no further cell can matter.
  bool is_mixed() const {
    return first_[invalid] || int{has_numbers_} + int{has_logicals_} + int{has_dates_} > 1;
  }

  /// Why numbers or dates were left as labels; else empty.
  const std::string& doubt() const { return doubt_; }

  /// The first cell that is no number, date or logical, or not of the declared type.
  const CellLocation& first_invalid_cell() const { return first_[invalid]; }

  void record_plain_numbers() { has_numbers_ = lacks_currency_ = true; }

  /// Records a cell and returns its value, which is valid if `update_format` keeps the format.
  template <Scalar T>
  T read(std::string_view text, std::size_t line) {
    text = trim_blanks(text);
    if (is_missing_number(text)) return missing<T>;
    const bool is_true = equal_ignoring_case(text, "true");
    if ((is_true || equal_ignoring_case(text, "false")) && accepts(CsvType::logical)) {
      has_logicals_ = true;
      return is_true ? 1 : 0;
    }
    if (accepts(CsvType::date) || accepts(CsvType::timestamp)) {
      const std::optional<DateText> date = has_numbers_ ? std::nullopt : parse_date(text);
      if (date && date->is_valid() && (!date->time || accepts(CsvType::timestamp))) {
        record_date(*date, text, line);
        const int days = (format_.day_first ? date->day_first : date->month_first).value_or(0);
        if (format_.type != CsvType::timestamp) return static_cast<T>(days);
        return to_epoch_seconds<T>(days, date->time.value_or(TimeOfDay()));
      }
    }
    if (const NumberText number(text); number.is_number() && accepts(CsvType::numeric)) {
      record_number(number, text, line);
      return number.value<T>(format_.decimal);
    }
    first_[invalid].record(text, line);
    return missing<T>;
  }

  /// Adds the decimal mark that this column requires, if it is numeric.
  void add_marks_to(FileDecimalMarks& file) const {
    if (is_mixed() || (first_[needs_point] && first_[needs_comma])) return;
    file.points = file.points || first_[needs_point];
    file.commas = file.commas || first_[needs_comma];
  }

  /// Until `has_seen_all`, an ambiguous column gets a provisional format.
  MLR_COLD void update_format(const FileDecimalMarks& file, bool has_seen_all) {
    if (format_.type == CsvType::factor) return;
    if (is_mixed()) {
      if (declared_)
        add_doubt(invalid, " is not of that type; correct it, or list it in CsvOptions::missing");
    } else if (has_numbers_) {
      infer_decimal_mark(file);
    } else if (has_dates_) {
      infer_date_order();
    } else if (has_logicals_) {
      format_.type = CsvType::logical;
    }
    if (!has_seen_all && !is_mixed()) doubt_.clear();
    if (is_mixed() || !doubt_.empty()) format_.type = CsvType::factor;
  }

  /// Whether the cells before `line` have other values now than under the format `old`.
  bool changes_earlier_rows(const ColumnFormat& old, std::size_t line) const {
    return old.type != format_.type ||
           (old.decimal != format_.decimal && first_[ambiguous_mark].is_before(line)) ||
           (old.day_first != format_.day_first && first_[ambiguous_order].is_before(line));
  }

 private:
  /// The properties of a cell that bear on the format.
  enum Property : std::uint8_t {
    invalid,
    needs_point,
    needs_comma,
    ambiguous_mark,
    ambiguous_comma,
    has_currency,
    has_other_currency,
    needs_day_first,
    needs_month_first,
    ambiguous_order,
    short_year,
    property_count
  };

  bool accepts(CsvType type) const { return !declared_ || *declared_ == type; }

  void record_number(const NumberText& number, std::string_view text, std::size_t line) {
    has_numbers_ = true;
    if (!number.fits(',')) first_[needs_point].record(text, line);
    if (!number.fits('.')) first_[needs_comma].record(text, line);
    if (number.is_ambiguous()) {
      first_[ambiguous_mark].record(text, line);
      const bool has_leading_currency = !number.currency().empty() && is_digit(text.back());
      if (is_one_of(',', text) && !has_leading_currency) first_[ambiguous_comma].record(text, line);
    }
    if (number.currency().empty()) {
      lacks_currency_ = true;
    } else if (!first_[has_currency]) {
      first_[has_currency].record(text, line);
      currency_ = number.currency();
    } else if (number.currency() != currency_) {
      first_[has_other_currency].record(text, line);
    }
  }

  void record_date(const DateText& date, std::string_view text, std::size_t line) {
    has_dates_ = true;
    has_times_ = has_times_ || date.time;
    if (date.short_year) first_[short_year].record(text, line);
    if (date.day_first == date.month_first) return;
    first_[!date.month_first ? needs_day_first
           : !date.day_first ? needs_month_first
                             : ambiguous_order]
        .record(text, line);
  }

  /// If a cell has `property`, appends that cell and `text` to the doubt.
  MLR_COLD void add_doubt(Property property, const char* text) {
    if (first_[property]) doubt_ += concat({first_[property].describe(), text});
  }

  void infer_decimal_mark(const FileDecimalMarks& file) {
    if (first_[has_currency] && (first_[has_other_currency] || lacks_currency_)) {
      return add_doubt(
          first_[has_other_currency] ? has_other_currency : has_currency,
          " has a currency sign that other cells lack; use one sign throughout, or none");
    }
    if (decimal_)
      return add_doubt(*decimal_ == '.' ? needs_comma : needs_point,
                       " does not fit CsvOptions::decimal");
    if (first_[needs_point] && first_[needs_comma]) {
      add_doubt(needs_point, " and ");
      return add_doubt(needs_comma, " need different decimal marks; correct one of them");
    }
    format_.decimal =
        first_[needs_comma] || (!first_[needs_point] && file.commas && !file.points) ? ',' : '.';
    const bool comma_separated = file.separator == ',';
    if (comma_separated && file.points)
      add_doubt(needs_comma,
                " has a comma, but other columns have decimal points; use one mark throughout");
    if (has_mark() || file.points != file.commas) return;
    // Files separated by commas or spaces default to a decimal point. So 1.580 is unambiguous
    // there, and so is $1,580, whose leading sign belongs to the same convention.
    const bool presumes_point = (comma_separated || file.separator == ' ') && !file.commas;
    add_doubt(presumes_point ? ambiguous_comma : ambiguous_mark,
              " could have a decimal mark or a thousands separator; set CsvOptions::decimal");
  }

  void infer_date_order() {
    if (!declared_) format_.type = has_times_ ? CsvType::timestamp : CsvType::date;
    if (date_order_ != DateOrder::automatic)
      return add_doubt(format_.day_first ? needs_month_first : needs_day_first,
                       " does not fit CsvOptions::date_order");
    if (first_[short_year]) {
      return add_doubt(short_year,
                       " has a year of two digits; set CsvOptions::date_order to read the last "
                       "part as a year from 1969 to 2068");
    }
    if (first_[needs_day_first] && first_[needs_month_first]) {
      add_doubt(needs_day_first, " has the day first, but ");
      return add_doubt(needs_month_first, " has the month first; correct one of them");
    }
    format_.day_first = !first_[needs_month_first];
    if (!first_[needs_day_first] && !first_[needs_month_first])
      add_doubt(ambiguous_order,
                " could have the day or the month first; set CsvOptions::date_order");
  }

  std::optional<CsvType> declared_;
  std::optional<char> decimal_;
  DateOrder date_order_ = DateOrder::automatic;
  ColumnFormat format_;
  std::string doubt_;  ///< Empty unless the format is a factor.

  bool has_numbers_ = false;
  bool has_logicals_ = false;
  bool has_dates_ = false;
  bool has_times_ = false;
  bool lacks_currency_ = false;
  std::string_view currency_;
  std::array<CellLocation, property_count> first_;  ///< The first cell with each property.
};

}  // namespace mlr::detail::csv
