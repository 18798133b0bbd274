#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/transforms/evaluator.hpp>

namespace mlr::detail {

using RowFlags = std::array<bool, tile_rows>;

/// "row 3, where x = -1": the input cells of `transform`, unless it is itself an input.
template <Scalar T>
MLR_COLD std::string describe_row(Bindings<T> bindings, const Transform<Working<T>>& transform,
                                  std::size_t row) {
  constexpr std::size_t max_cell_count = 6;
  std::vector<const Transform<Working<T>>*> inputs;
  if (transform.operation != Operation::input) collect_inputs(transform, inputs);
  OrderedSet cells;
  for (const Transform<Working<T>>* input : inputs) {
    if (cells.size() == max_cell_count) break;
    const BasicColumn<T>& column = (*bindings.columns)[input->input];
    cells.insert(
        concat({input->name, " = ",
                column.is_numeric() ? describe_cell(column, row) : quote_text(column.label(row))}));
  }
  const std::vector<std::string> texts = std::move(cells).keys();
  return concat({bindings.row_text(row), texts.empty() ? "" : ", where ", join(texts, " and ")});
}

/// Throws RowError: `transform`, a subtree of the variable `name`, gave `value` in `row`.
template <Scalar T>
[[noreturn]] MLR_COLD void throw_not_finite(Bindings<T> bindings, std::string_view name,
                                            const Transform<Working<T>>& transform,
                                            Working<T> value, std::size_t row) {
  throw RowError(row,
                 concat({Quoted{name}, is_missing(value) ? " is undefined in " : " is infinite in ",
                         describe_row(bindings, transform, row),
                         "; correct the value, mark it as missing or leave the row out"}));
}

template <Scalar T>
[[noreturn]] MLR_COLD void throw_unseen_level(Bindings<T> bindings,
                                              const DesignVariable<Working<T>>& variable,
                                              const Transform<Working<T>>& part, std::size_t row) {
  if (part.operation == Operation::input) {
    const std::string_view label = (*bindings.columns)[part.input].label(row);
    throw_error<DataError>({"column ", Quoted{part.name}, " has the level ", Quoted{label}, " in ",
                            bindings.row_text(row), ", which the model was not fitted to",
                            suggest_name(label, part.labels)});
  }
  throw_error<DataError>({Quoted{variable.name},
                          " has a level that the model was not fitted to in ",
                          describe_row(bindings, part, row), suggest_name("", part.labels)});
}

/// Evaluates variables on blocks of rows, and checks the results.
template <Scalar T>
class VariableReader {
 public:
  using Real = Working<T>;
  using Variables = std::span<const DesignVariable<Real>* const>;

  /// `variables` must outlive this, and may have null entries. No block may have more than
  /// `max_rows` rows.
  MLR_NOINLINE VariableReader(Bindings<T> bindings, Variables variables, std::size_t max_rows)
      : bindings_(bindings),
        variables_(variables),
        evaluator_(bindings, list_transforms(variables_), max_rows) {}

  /// Evaluates every variable, or only the categorical ones.
  void read(const RowBlock& block, bool include_numeric = true) {
    block_ = block;
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (is_selected(v, include_numeric)) evaluator_.evaluate(v, block);
    }
  }

  std::span<const Real> values(std::size_t variable, std::size_t column = 0) const {
    return evaluator_.values(variable, column);
  }

  /// True if every variable is a numeric column, unchanged.
  bool are_plain() const {
    return std::ranges::all_of(variables_, [&](const DesignVariable<Real>* variable) {
      // A column of new data that is wholly missing may be of any type.
      return variable == nullptr ||
             (variable->is_plain() &&
              (*bindings_.columns)[Access::transform(*variable).input].is_numeric());
    });
  }

  bool has_invalid_code() const {
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (is_selected(v, /*include_numeric=*/false) && !all_finite(values(v))) return true;
    }
    return false;
  }

  /// Flags the rows that lack a value, and returns true if there are any. In any other row, an
  /// infinite or undefined value or an unseen level is an error.
  MLR_NOINLINE bool find_missing(RowFlags& flags, bool include_numeric) const {
    flags.fill(false);
    bool any_missing = false;
    bool any_invalid = false;
    // A row's sum of magnitudes is NaN exactly if one of them is, so plain columns need no branch.
    std::array<Real, tile_rows> sums{};
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (!is_selected(v, include_numeric)) continue;
      if (variables_[v]->is_plain()) {
        add_magnitudes(values(v), sums.data());
        continue;
      }
      for (std::size_t column = 0; column < Access::transform(*variables_[v]).width; ++column) {
        for (const std::size_t i : NonFiniteIndices(values(v, column))) {
          const bool is_absent = evaluator_.is_absent(v, i);
          flags[i] = flags[i] || is_absent;
          (is_absent ? any_missing : any_invalid) = true;
        }
      }
    }
    for (const std::size_t i : NonFiniteIndices(std::span<const Real>(sums.data(), block_.count))) {
      flags[i] = flags[i] || is_missing(sums[i]);
      (is_missing(sums[i]) ? any_missing : any_invalid) = true;
    }
    if (any_invalid) validate_complete_rows(flags, include_numeric);
    return any_missing;
  }

  /// Throws DataError for the first of the flagged rows, of which there must be one.
  [[noreturn]] MLR_COLD void throw_first_missing(const RowFlags& flags,
                                                 bool include_numeric) const {
    std::size_t i = 0;
    while (!flags[i]) ++i;
    std::size_t v = 0;
    while (!is_selected(v, include_numeric) || !evaluator_.is_absent(v, i)) ++v;
    throw_error<DataError>({Quoted{variables_[v]->name}, " is missing in ",
                            describe_row(bindings_, Access::transform(*variables_[v]), block_[i]),
                            "; fill it in, or allow MissingRows::drop"});
  }

  void zero_non_finite() {
    for (std::size_t v = 0; v < variables_.size(); ++v) {
      if (variables_[v] != nullptr) evaluator_.zero_non_finite(v);
    }
  }

 private:
  static std::vector<const Transform<Real>*> list_transforms(Variables variables) {
    std::vector<const Transform<Real>*> transforms(variables.size());
    for (std::size_t v = 0; v < variables.size(); ++v) {
      if (variables[v] != nullptr) transforms[v] = &Access::transform(*variables[v]);
    }
    return transforms;
  }

  bool is_selected(std::size_t v, bool include_numeric) const {
    return variables_[v] != nullptr && (include_numeric || variables_[v]->is_categorical());
  }

  /// Throws for the first row that has a value that is not finite, and is not among `missing_rows`.
  MLR_NOINLINE void validate_complete_rows(const RowFlags& missing_rows,
                                           bool include_numeric) const {
    for (std::size_t i = 0; i < block_.count; ++i) {
      for (std::size_t v = 0; !missing_rows[i] && v < variables_.size(); ++v) {
        if (!is_selected(v, include_numeric)) continue;
        const Transform<Real>& transform = Access::transform(*variables_[v]);
        for (std::size_t column = 0; column < transform.width; ++column) {
          const Real value = values(v, column)[i];
          if (is_finite(value)) continue;
          if (const Transform<Real>* node = evaluator_.find_unseen_level(v, i))
            throw_unseen_level(bindings_, *variables_[v], *node, block_[i]);
          throw_not_finite(bindings_, variables_[v]->name, transform, value, block_[i]);
        }
      }
    }
  }

  Bindings<T> bindings_;
  Variables variables_;
  Evaluator<T> evaluator_;
  RowBlock block_;
};

}  // namespace mlr::detail
