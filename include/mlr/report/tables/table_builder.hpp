#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/report/markup/text_table.hpp>

namespace mlr::detail {

/// How the numbers of a column are written.
struct ColumnStyle {
  enum class Rounding { none, to_decimals, to_largest, p_value };

  int digits = 5;  ///< Significant digits, at most.
  Rounding rounding = Rounding::none;
  int decimals = 0;               ///< For Rounding::to_decimals.
  const char* missing_text = "";  ///< The cell of a NaN.
};

inline constexpr ColumnStyle estimate_style{.digits = 4, .missing_text = "NA"};
inline constexpr ColumnStyle measure_style{};
/// Only differences of AIC, BIC and Cp matter, so they keep their decimals at any magnitude.
inline constexpr ColumnStyle criterion_style{15, ColumnStyle::Rounding::to_decimals, 2};
inline constexpr ColumnStyle r_squared_style{15, ColumnStyle::Rounding::to_decimals, 5};
inline constexpr ColumnStyle p_value_style{4, ColumnStyle::Rounding::p_value};
/// In R's anova(), drop1() and step(): F, and every other column but the p-value.
inline constexpr ColumnStyle f_value_style{5, ColumnStyle::Rounding::to_decimals, 4};
inline constexpr ColumnStyle anova_style{5, ColumnStyle::Rounding::to_largest};

/// Appends a column of `values` to `table`, and returns it.
TextColumn& add_column(TextTable& table, std::string_view header, std::span<const double> values,
                       const ColumnStyle& style);

/// Appends the significance codes and sets their legend, if any p-value is below 0.1.
void add_significance_codes(TextTable& table, std::span<const double> p_values);

/// Appends an asterisk to the cell of row `best`, if any, and a space to the others.
void mark_best(TextColumn& column, std::optional<std::size_t> best);

template <class Row, class Number>
std::vector<double> extract_doubles(const std::vector<Row>& rows, Number Row::* field) {
  std::vector<double> values(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = static_cast<double>(rows[i].*field);
  return values;
}

/// A table whose columns are fields of `rows`, which must outlive it.
template <class Row>
class TableBuilder : public TextTable {
 public:
  /// The rows are named by their field `name`; without one, the caller fills `row_names`.
  explicit TableBuilder(const std::vector<Row>& rows, std::string Row::* name = nullptr)
      : rows_(rows) {
    if (name == nullptr) return;
    for (const Row& row : rows) row_names.push_back(row.*name);
  }

  template <class Number>
  TextColumn& add(std::string_view header, Number Row::* field, const ColumnStyle& style) {
    return add_column(*this, header, extract_doubles(rows_, field), style);
  }

  TextColumn& add_counts(std::string_view header, Index Row::* field) {
    TextColumn& column = columns.emplace_back();
    column.header = header;
    for (const Row& row : rows_) column.cells.push_back(std::to_string(row.*field));
    return column;
  }

 private:
  const std::vector<Row>& rows_;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/report/tables/impl/table_builder.ipp>
#endif
