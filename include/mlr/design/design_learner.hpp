#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/design/design_options.hpp>
#include <mlr/design/input_table.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/lost_levels.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/row_selection.hpp>
#include <mlr/design/sensitivity_probe.hpp>
#include <mlr/design/transforms/compiler.hpp>
#include <mlr/design/transforms/contrast_call.hpp>
#include <mlr/formula/parser.hpp>

namespace mlr::detail {

/// Restricts a factor to `levels`, which are a subsequence of its own.
template <Scalar Real>
MLR_COLD void keep_levels(DesignVariable<Real>& variable, std::vector<std::string> levels) {
  Transform<Real>& transform = Access::transform(variable);
  if (levels.size() == variable.size()) return;
  if (transform.operation == Operation::input) {
    transform.labels.swap(levels);
  } else {
    set_levels(transform, std::move(levels));
  }
}

/// Restricts a factor to the levels whose element of `seen` is not zero.
template <Scalar Real>
MLR_NOINLINE void keep_seen_levels(DesignVariable<Real>& variable, const std::vector<char>& seen) {
  if (std::count(seen.begin(), seen.end(), char{0}) == 0) return;
  std::vector<std::string> levels;
  for (std::size_t level = 0; level < seen.size(); ++level) {
    if (seen[level] != 0) append_item(levels, variable.levels()[level]);
  }
  keep_levels(variable, std::move(levels));
}

/// `cause` is empty, or describes the incomplete rows that had the other levels.
template <Scalar Real>
[[noreturn]] MLR_COLD void throw_one_level(const DesignVariable<Real>& variable,
                                           std::string_view cause) {
  throw_error<DataError>(
      {Quoted{variable.name}, " has only the level ", Quoted{variable.levels().front()},
       " in the rows that are fitted; a factor needs two, so remove it from the formula",
       cause.empty() ? "" : ". ", cause});
}

/// Learns a design in four steps, whose order matters: it drops rows of weight zero, learns the
/// transforms, drops incomplete rows and those outside the subset, and drops unused levels.
template <Scalar T>
class DesignLearner {
 public:
  using Real = Working<T>;

  /// Learns from `frame`, which must outlive this. Throws FormulaError, DataError or FitError.
  DesignLearner(const BasicFormula<T>& formula, const BasicDataFrame<T>& frame,
                const DesignOptions& options, RowCheck check, int threads);

  /// Learns from `pool`, whose columns `schema` describes without rows. It filters no rows, so it
  /// drops no level.
  DesignLearner(const BasicFormula<T>& formula, const Terms& terms, const BasicDataFrame<T>& schema,
                const DesignOptions& options, RowPool<T>& pool);

  /// The factors whose unused levels are dropped. A logical variable keeps both, as in R.
  const std::vector<std::size_t>& droppable() const { return droppable_; }

  LearnedDesign<T>&& release_design() { return std::move(design_); }
  BoundColumns<T> release_columns() { return std::move(inputs_).release(); }
  KeptRows release_rows() { return std::move(selection_).release(); }

 private:
  Bindings<T> bindings() const { return {&design_.formula, &inputs_.columns()}; }

  /// Positions refer to `text`, and errors name `variable`.
  MLR_NOINLINE Compiler<T> make_compiler(std::string_view text, std::string_view variable) {
    return {text,
            inputs_,
            {bindings(), &training_rows_, &selection_.rows(), variable, pool_, &design_,
             &inputs_.inputs()}};
  }

  MLR_NOINLINE void learn_variables(const DesignOptions& options) {
    if (!options.weights.empty()) learn_weights(options.weights);
    if (!options.subset.empty()) learn_subset(options.subset);
    design_.variables.resize(design_.terms.variables.size());
    for (std::size_t v = 0, column_count = 0; v < design_.variables.size(); ++v) {
      learn_variable(v);
      // Validated now, because the scan of the rows allocates every column.
      if (v != design_.terms.response)
        column_count += Access::transform(design_.variables[v]).width;
      validate_column_count(design_.variables[v].name, column_count, max_numeric_columns,
                            "max_numeric_columns");
    }
    for (const auto& [name, contrast] : options.contrasts) set_contrast(name, contrast);
    for (const std::string& key : options.required) learn_required(key);
    design_.inputs = inputs_.inputs();
  }

  /// Sets `slot` and drops the rows where it is zero. Returns false if that leaves no row. A pool
  /// filters its rows by the slots that are set, so `transform` must be complete.
  MLR_COLD bool add_filter(std::optional<DesignVariable<Real>>& slot, std::string_view name,
                           Transform<Real>& transform) {
    slot.emplace().name = name;
    Access::transform(*slot) = std::move(transform);
    selection_.drop_zero_rows(*slot);
    return pool_ != nullptr || selection_.rows().size() > 0;
  }

  MLR_COLD void learn_weights(const std::string& text) {
    const BasicDataFrame<T>& frame = inputs_.frame();
    const OptionExpression option = resolve_option(frame, text);
    require_resolved(frame, option);
    Transform<Real> weights;
    if (option.column) {
      require_usable(frame.columns()[*option.column], option.text);
      frame.numbers(option.text);  // Throws, with the reason, unless the column is numeric.
      inputs_.make_input(*option.column, weights);
    } else if (option.expression) {
      const Operand<T> operand = make_compiler(text, text).compile(*option.expression, weights);
      if (weights.kind != ValueKind::number) operand.fail("is a weight, so it must be numeric");
      operand.get_variable();
    }
    if (!add_filter(design_.weights, option.column ? frame.names()[*option.column] : text, weights))
      throw_error<DataError>({"every weight in ", Quoted{text}, " is zero"});
    training_rows_ = selection_.rows();
  }

  MLR_COLD void learn_subset(const std::string& text) {
    const Expression expression = parse_expression(text);
    Transform<Real> condition;
    const Operand<T> operand = make_compiler(text, text).compile(expression, condition);
    if (condition.kind != ValueKind::logical)
      operand.fail("is a subset, so it must be true or false in each row, as x > 0 is");
    if (!add_filter(design_.subset, text, operand.get_variable()))
      throw_error<DataError>({"no row is in the subset ", Quoted{text}});
  }

  void learn_variable(std::size_t v) {
    const auto& [expression, name] = design_.terms.variables[v];
    const Compiler<T> compiler = make_compiler(design_.formula.text(), name);
    DesignVariable<Real>& variable = design_.variables[v];
    append_text(variable.name, name);
    Transform<Real>& transform = Access::transform(variable);
    const std::string_view function =
        expression.kind == Expression::Kind::call ? expression.text : std::string_view();
    if (v == design_.terms.response) {
      compile_numeric(compiler, expression, "the response", transform);
    } else if (function == "offset") {
      if (expression.arguments.size() != 1)
        throw_formula_error(compiler.text(), expression.position, "offset() takes one argument");
      compile_numeric(compiler, expression.arguments[0], "the offset", transform);
    } else if (function == "C" && design_.formula.function("C") == nullptr) {
      compile_contrast_call(compiler, expression, variable);
      droppable_.push_back(v);
    } else {
      const Operand<T> operand = compiler.compile(expression, transform);
      if (transform.is_constant()) operand.get_variable();  // Throws.
      if (transform.has_labels()) droppable_.push_back(v);
      if (transform.kind == ValueKind::logical) convert_logical_to_factor(transform);
      variable.contrast.kind = get_default_contrast(transform);
    }
  }

  MLR_NOINLINE static void compile_numeric(const Compiler<T>& compiler,
                                           const Expression& expression, const char* role,
                                           Transform<Real>& result) {
    const Operand<T> operand = compiler.compile(expression, result);
    if (result.has_labels()) {
      throw_error<DataError>(
          {role, " ", Quoted{deparse(expression)},
           " holds labels, but must be numeric; compare it with one level to get 0 and 1"});
    }
    operand.get_variable();
  }

  MLR_COLD void set_contrast(const std::string& name, const Contrast& contrast) {
    std::vector<std::string> factors;
    for (DesignVariable<Real>& variable : design_.variables) {
      if (!variable.is_categorical()) continue;
      if (variable.name == name || variable.name == deparse_name(name)) {
        variable.contrast = contrast;
        return;
      }
      append_item(factors, variable.name);
    }
    throw_error<FormulaError>({"a contrast is given for ", Quoted{name},
                               ", which is not a factor in the formula",
                               suggest_name(name, factors)});
  }

  MLR_COLD void learn_required(const std::string& key) {
    for (const OptionExpression& part : split_key(inputs_.frame(), key)) {
      require_resolved(inputs_.frame(), part);
      DesignVariable<Real>& variable = design_.required.emplace_back();
      variable.name = part.text;
      Transform<Real>& x = Access::transform(variable);
      if (part.column) {
        make_presence_input(*part.column, x);
      } else if (part.expression) {
        make_compiler(key, part.text).compile(*part.expression, x).get_variable();
        if (x.kind != ValueKind::number)
          apply_operation(x, Operation::add, 0);  // Labels become codes.
      }
    }
  }

  /// Only the presence of a key matters, so new rows may have new labels, and an identifier may be
  /// beyond the range of T.
  void make_presence_input(std::size_t column, Transform<Real>& x) {
    inputs_.make_input(column, x);
    if (x.kind != ValueKind::number) {
      x.labels.clear();
      apply_recoding<Real>(x, {}, 0);
    } else if (Access::spellings(inputs_.frame().columns()[column]) != nullptr) {
      apply_builtin(x, "presence");
    }
  }

  [[noreturn]] MLR_COLD void throw_single_level(std::size_t v) {
    const std::vector<char>& seen = selection_.levels_seen()[v];
    const auto level = static_cast<std::size_t>(std::ranges::find(seen, char{1}) - seen.begin());
    const std::string cause = describe_lost_levels(bindings(), design_, training_rows_, v, level);
    keep_seen_levels(design_.variables[v], seen);
    throw_one_level(design_.variables[v], cause);
  }

  [[noreturn]] MLR_COLD void throw_no_complete_row() const {
    std::size_t min_count = training_rows_.size() + 1;
    std::string_view name;
    for (const DesignVariable<Real>* variable : design_.list_variables(/*for_fit=*/true)) {
      const std::size_t count =
          summarize_values<T>({bindings(), &training_rows_}, Access::transform(*variable)).count;
      if (count < min_count) name = variable->name;
      min_count = (std::min)(min_count, count);
    }
    throw_error<DataError>({"no row is complete: ", Quoted{name}, " is missing in ",
                            training_rows_.size() - min_count, " of ", training_rows_.size(),
                            " rows"});
  }

  LearnedDesign<T> design_;
  InputTable<T> inputs_;
  RowSelection<T> selection_;
  RowSet training_rows_{selection_.rows().frame_rows()};  ///< Those whose weight is not zero.
  std::vector<std::size_t> droppable_;
  RowPool<T>* pool_ = nullptr;
};

template <Scalar T>
DesignLearner<T>::DesignLearner(const BasicFormula<T>& formula, const BasicDataFrame<T>& frame,
                                const DesignOptions& options, RowCheck check, int threads)
    : design_{.formula = formula,
              .terms = formula.terms(frame.names(), frame.row_name_column()),
              .missing = options.missing},
      inputs_(frame, design_.terms.variables.size()),
      selection_(bindings(), frame.rows(), check, threads) {
  if (frame.rows() == 0) throw_error<DataError>({"the data frame has no rows"});
  learn_variables(options);
  selection_.keep_complete_rows(design_);
  if (selection_.rows().size() == 0) throw_no_complete_row();
  for (const std::size_t v : droppable_) {
    const std::vector<char>& seen = selection_.levels_seen()[v];
    if (std::ranges::count(seen, char{1}) < 2) throw_single_level(v);
    keep_seen_levels(design_.variables[v], seen);
  }
  design_.sensitivity = measure_sensitivity(design_, bindings(), selection_.rows());
}

template <Scalar T>
DesignLearner<T>::DesignLearner(const BasicFormula<T>& formula, const Terms& terms,
                                const BasicDataFrame<T>& schema, const DesignOptions& options,
                                RowPool<T>& pool)
    : design_{.formula = formula, .terms = terms, .missing = options.missing},
      inputs_(schema, design_.terms.variables.size()),
      selection_(bindings(), 0, RowCheck::full, 1),
      pool_(&pool) {
  learn_variables(options);
}

MLR_INSTANTIATE(DESIGN, class DesignLearner<double>);

}  // namespace mlr::detail
