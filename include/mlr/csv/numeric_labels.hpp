#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/label_shape.hpp>
#include <mlr/data/label_set.hpp>

namespace mlr::detail::csv {

/// Decides whether the labels of a column are numbers or dates with invalid cells: they are if half
/// of the cells, or half of the distinct labels, resemble them.
///
/// Beside plain numbers, every quantity and bound resembles a number. Without them a quantity is
/// only if its affix is a unit, which many numbers share, and not a name, which belongs to one or
/// two: 12 kg and 13 kg, but not 1Fam and 2fmCon.
class NumericLabels {
 public:
  std::size_t size() const { return labels_.size(); }

  /// Adds the labels of `set` from code `size()` on.
  MLR_NOINLINE void add_new(const LabelSet& set) {
    while (size() < set.size()) add(classify_label(trim_blanks(set[size()])));
  }

  /// If the labels are numbers with invalid cells: the code of the first that is not a plain
  /// number. `cell_counts` has the number of cells of each label.
  MLR_NOINLINE std::optional<std::size_t> find_invalid_number(
      std::span<const std::size_t> cell_counts) const {
    if (max_number_ >= 0 && !is_top_coded_count()) {
      return find_invalid(LabelKind::number, cell_counts, [](const Label& label) {
        return label.kind == LabelKind::quantity || label.kind == LabelKind::bound;
      });
    }
    const auto has_unit = [this](const Label& label) {
      return label.kind == LabelKind::quantity &&
             is_unit(units_[static_cast<std::size_t>(label.unit)]);
    };
    if (max_number_ >= 0 || is_lettered() || std::ranges::count_if(labels_, has_unit) < 2)
      return std::nullopt;
    return find_invalid(LabelKind::number, cell_counts, has_unit);
  }

  /// The same for dates.
  std::optional<std::size_t> find_invalid_date(std::span<const std::size_t> cell_counts) const {
    return find_invalid(LabelKind::date, cell_counts,
                        [](const Label& label) { return label.kind == LabelKind::near_date; });
  }

 private:
  static constexpr int not_an_integer = (std::numeric_limits<int>::max)();

  struct Label {
    LabelKind kind;
    LevelCode unit = missing_code;
  };

  struct Unit {
    std::size_t label_count;
    bool is_symbol;
  };

  void add(const LabelShape& shape) {
    labels_.push_back({shape.kind});
    if (shape.kind != LabelKind::missing) ++present_count_;
    if (shape.kind == LabelKind::number) {
      max_number_ = (std::max)(max_number_, shape.integer.value_or(not_an_integer));
    } else if (shape.kind == LabelKind::quantity) {
      labels_.back().unit = unit_names_.find_or_add(shape.unit);
      if (units_.size() < unit_names_.size()) units_.push_back({0, shape.is_symbol});
      ++units_[static_cast<std::size_t>(labels_.back().unit)].label_count;
    } else {
      max_class_start_ = (std::max)(max_class_start_, shape.integer.value_or(-1));
    }
  }

  /// 0, 1, 2+: small counts and a class above them are categories. Ages up to 90+ are not.
  bool is_top_coded_count() const {
    constexpr int max_count = 12;
    return max_number_ <= max_count && max_class_start_ >= max_number_;
  }

  /// 1a, 1b, 2a: the letters enumerate.
  bool is_lettered() const {
    return unit_names_.find("#a") != missing_code && unit_names_.find("#b") != missing_code;
  }

  /// A column has few units, so each is in at least a tenth of its labels.
  bool is_unit(const Unit& unit) const {
    return 10 * unit.label_count >= present_count_ &&
           (unit.is_symbol || unit.label_count >= (std::min)(present_count_, std::size_t{3}));
  }

  MLR_NOINLINE std::optional<std::size_t> find_invalid(
      LabelKind valid, std::span<const std::size_t> cell_counts,
      FunctionRef<bool(const Label&)> is_similar) const {
    std::array<std::size_t, 2> cells{};
    std::array<std::size_t, 2> labels{};
    std::optional<std::size_t> invalid;
    for (std::size_t code = 0; code < size(); ++code) {
      const Label& label = labels_[code];
      if (label.kind == LabelKind::missing) continue;
      const std::size_t side =
          label.kind == valid || (label.kind != LabelKind::text && is_similar(label)) ? 1 : 0;
      cells[side] += cell_counts[code];
      ++labels[side];
      if (!invalid && label.kind != valid) invalid = code;
    }
    if (cells[1] < cells[0] && labels[1] < labels[0]) invalid.reset();
    return invalid;
  }

  std::vector<Label> labels_;
  LabelSet unit_names_;
  std::vector<Unit> units_;
  std::size_t present_count_ = 0;  // Labels other than missing markers.
  int max_number_ = -1;            // Negative if no label is a plain number.
  int max_class_start_ = -1;
};

}  // namespace mlr::detail::csv
