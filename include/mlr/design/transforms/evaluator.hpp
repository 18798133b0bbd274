#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <forward_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/transforms/identifiers.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/row_kernels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/design/transforms/transform.hpp>
#include <mlr/formula/formula.hpp>

namespace mlr::detail {

/// Columns for one block of rows. They start uninitialised, so an unused one costs nothing.
template <class Value>
class Scratch {
 public:
  Scratch() = default;
  Scratch(std::size_t columns, std::size_t rows)
      : stride_((std::min)(rows, tile_rows)), values_(new Value[columns * stride_]) {}

  std::size_t stride() const { return stride_; }
  Value* operator[](std::size_t column) const { return values_.get() + column * stride_; }

 private:
  std::size_t stride_ = 0;
  std::unique_ptr<Value[]> values_;  // NOLINT(modernize-avoid-c-arrays): a vector would fill it.
};

/// What transforms refer to: the user's functions, and the columns by input number.
template <Scalar T>
struct Bindings {
  const BasicFormula<T>* formula = nullptr;
  const std::vector<BasicColumn<T>>* columns = nullptr;
  std::size_t rows_before = 0;  ///< In earlier batches. Messages count them.

  std::string row_text(std::size_t row) const { return concat({"row ", rows_before + row + 1}); }
};

/// Computes transforms for one block of rows at a time, without allocating.
template <Scalar T>
class Evaluator {
 public:
  using Real = Working<T>;

  /// A result is identified by its index in `roots`, which may have null entries. No block may have
  /// more than `max_rows` rows. The transforms and the targets of `bindings` must outlive this.
  MLR_NOINLINE Evaluator(Bindings<T> bindings, std::span<const Transform<Real>* const> roots,
                         std::size_t max_rows);

  MLR_NOINLINE void evaluate(std::size_t root, const RowBlock& block);

  std::span<const Real> values(std::size_t root, std::size_t column = 0) const {
    return {nodes_[root].values + column * scratch_.stride(), count_};
  }

  /// True if the result in row `i` is NaN because an input is missing, and not as log(-1) is.
  MLR_NOINLINE bool is_absent(std::size_t root, std::size_t i) const {
    const Node* node = &nodes_[root];
    if (!is_missing(node->values[i])) return false;
    // Only the other arguments are followed by recursion, since the first may nest deeply.
    for (; !node->transform->arguments.empty(); node = &nodes_[node->first_argument]) {
      const Transform<Real>& transform = *node->transform;
      if (transform.operation == Operation::choose) {
        if (select_branch(*node, i) == 0) continue;
        return is_absent(node->first_argument + select_branch(*node, i), i);
      }
      for (std::size_t k = 1; k < transform.arguments.size(); ++k) {
        if (is_absent(node->first_argument + k, i)) return true;
      }
      if (is_missing(get_argument(*node, 0)[i])) continue;
      // What falls outside the breaks of cut() or the levels of factor() is missing, as in R.
      return transform.operation == Operation::interval ||
             (transform.operation == Operation::recode && transform.has_labels());
    }
    return true;
  }

  /// The deepest node whose value in row `i` is a label that it does not list, or null.
  MLR_COLD const Transform<Real>* find_unseen_level(std::size_t root, std::size_t i) const {
    const auto is_unseen = [i](const Node& node) {
      return node.transform->has_labels() && classify(node.values[i]) == NumberClass::infinite;
    };
    for (std::size_t k = nodes_[root].descendants_end; k-- > nodes_[root].first_argument;) {
      if (is_unseen(nodes_[k])) return nodes_[k].transform;
    }
    return is_unseen(nodes_[root]) ? nodes_[root].transform : nullptr;
  }

  /// Replaces results that are not finite by zero, which is also a valid level.
  void zero_non_finite(std::size_t root) {
    Node& node = nodes_[root];
    for (std::size_t column = 0; column < node.transform->width; ++column) {
      for (const std::size_t i : NonFiniteIndices(values(root, column))) {
        if (node.values != node.scratch) std::copy_n(node.values, count_, node.scratch);
        node.values = node.scratch;
        node.scratch[column * scratch_.stride() + i] = 0;
      }
    }
  }

 private:
  /// What only some nodes need. It is apart so that a Node is trivially copyable.
  struct LookupTables {
    std::vector<Real> value_of_code{};  ///< Of a factor column, from `missing_code` up.
    CodeTable identifier_index{};
  };

  struct Node {
    const Transform<Real>* transform = nullptr;
    std::size_t first_argument = 0;
    /// Of a root. Its descendants start at `first_argument`, and each precedes its own arguments.
    std::size_t descendants_end = 0;
    Real* scratch = nullptr;
    const Real* values = nullptr;  ///< The scratch, or else the frame's own memory.
    const BasicColumn<T>* column = nullptr;
    const LookupTables* tables = nullptr;
    const ScalarFunction<Real>* builtin = nullptr;
    const UserFunction<T>* user = nullptr;
    bool reads_text = false;  ///< Whether the text of a cell may correct a result.
  };

  void bind(Node& node, Bindings<T> bindings, std::size_t max_rows) {
    const Transform<Real>& transform = *node.transform;
    if (transform.operation == Operation::input) {
      node.column = &(*bindings.columns)[transform.input];
      if (!node.column->is_numeric()) make_tables(node, max_rows);
    } else if (transform.is_constant()) {
      std::fill_n(node.scratch, scratch_.stride(), transform.constants.front());
    } else if (transform.operation == Operation::builtin) {
      node.builtin = find_scalar_function<Real>(transform.name);
      node.reads_text = is_comparison(transform.name) || transform.name.starts_with('%');
    } else if (transform.operation == Operation::user) {
      node.user = bindings.formula->function(transform.name);
      if (user_arguments_.size() < transform.arguments.size())
        user_arguments_ = std::vector<T>(transform.arguments.size());
    } else {
      node.reads_text = !transform.identifiers.empty() ||
                        (transform.operation == Operation::recode && !transform.name.empty());
      if (node.reads_text) make_tables(node, max_rows);
    }
  }

  MLR_NOINLINE void make_tables(Node& node, std::size_t max_rows) {
    LookupTables& tables = tables_.emplace_front();
    node.tables = &tables;
    const Transform<Real>& transform = *node.transform;
    // With fewer rows than identifiers, a search for each costs less than an index.
    if (!transform.identifiers.empty() && max_rows >= transform.identifiers.size())
      tables.identifier_index.add_from(transform.identifiers, 0);
    if (node.column == nullptr) return;
    const std::vector<Real> indices =
        find_label_indices(node.column->levels(), transform.labels, infinity<Real>);
    tables.value_of_code = std::vector<Real>(indices.size() + 1, missing<Real>);
    std::copy_n(indices.data(), indices.size(), tables.value_of_code.data() + 1);
  }

  /// The column or the long constant that argument `k` is, apart from rounding by
  /// `make_comparable`.
  ExactOperand<T> get_exact_operand(const Node& node, std::size_t k) const {
    const Node* source = &nodes_[node.first_argument + k];
    if (source->builtin != nullptr && source->builtin->name.starts_with("to_"))
      source = &nodes_[source->first_argument];
    if (source->transform->is_constant()) return {nullptr, source->transform->get_identifier(0)};
    return {source->column};
  }

  MLR_NOINLINE void correct_from_text(const Node& node, const RowBlock& block) const {
    const Transform<Real>& transform = *node.transform;
    const ExactOperand<T> source = get_exact_operand(node, 0);
    const Real* const x = get_argument(node, 0);
    if (transform.name.starts_with('%')) {
      return divide_identifiers(transform.name == "%/%", source, block, x, get_argument(node, 1),
                                node.scratch);
    }
    if (node.builtin != nullptr) {
      return break_ties(node.builtin->call, source, get_exact_operand(node, 1), block, x,
                        get_argument(node, 1), node.scratch);
    }
    if (source.column == nullptr) return;
    if (source.column->is_numeric()) {
      if (transform.identifiers.empty()) return;
      return write_identifier_positions(transform, node.tables->identifier_index, *source.column,
                                        block, x, node.scratch);
    }
    for (const std::size_t i : NonFiniteIndices(values(node.first_argument))) {
      if (!is_missing(x[i]))
        node.scratch[i] = parse_label<Real>(source.column->label(block[i]), transform.name);
    }
  }

  const Real* get_argument(const Node& node, std::size_t k) const {
    return nodes_[node.first_argument + k].values;
  }

  /// The index of the argument of ifelse() that gives the result in row `i`.
  std::size_t select_branch(const Node& node, std::size_t i) const {
    const Real test = get_argument(node, 0)[i];
    return is_missing(test) ? 0 : 1 + static_cast<std::size_t>(test == 0);
  }

  template <std::invocable<std::size_t> Value>
  void fill(Real* out, Value value) const {
    for (std::size_t i = 0, count = count_; i < count; ++i) out[i] = value(i);
  }

  MLR_NOINLINE void evaluate_node(Node& node, const RowBlock& block) {
    if (node.column != nullptr) return load(node, block);
    compute(node);
    if (node.reads_text) correct_from_text(node, block);
  }

  void load(Node& node, const RowBlock& block) const {
    node.values = node.scratch;
    if (!node.column->is_numeric()) {
      const LevelCode* const codes = node.column->codes().data();
      const Real* const value_of = node.tables->value_of_code.data() - missing_code;
      return fill(node.scratch, [=](std::size_t i) { return value_of[codes[block[i]]]; });
    }
    const T* const numbers = node.column->values().data();
    if (block.indices != nullptr) {
      fill(node.scratch, [=](std::size_t i) { return numbers[block.indices[i]]; });
    } else if constexpr (std::same_as<T, Real>) {
      node.values = numbers + block.first;
    } else {
      std::copy_n(numbers + block.first, count_, node.scratch);
    }
    if constexpr (!std::same_as<T, Real>) {
      if (node.column->time_unit() == TimeUnit::none || Access::spellings(*node.column) == nullptr)
        return;
      fill(node.scratch, [&](std::size_t i) { return get_cell_value(*node.column, block[i]); });
    }
  }

  void compute(const Node& node) {
    const Transform<Real>& transform = *node.transform;
    if (transform.is_constant()) return;
    const std::span<const Real> x = values(node.first_argument);
    const Real* const y = get_argument(node, transform.arguments.size() - 1);
    const std::span<const Real> constants = transform.constants;
    const std::size_t stride = scratch_.stride();
    Real* const out = node.scratch;
    switch (transform.operation) {
      case Operation::add:
        return fill(out, [=](std::size_t i) { return x[i] + y[i]; });
      case Operation::subtract:
        return fill(out, [=](std::size_t i) { return x[i] - y[i]; });
      case Operation::multiply:
        return fill(out, [=](std::size_t i) { return x[i] * y[i]; });
      case Operation::divide:
        return fill(out, [=](std::size_t i) { return x[i] / y[i]; });
      case Operation::builtin:
        return fill(out, [x, y, function = *node.builtin](std::size_t i) {
          const bool skipped = !function.sees_missing && (is_missing(x[i]) || is_missing(y[i]));
          return skipped ? missing<Real> : function.call(x[i], y[i]);
        });
      case Operation::user:
        return fill(out, [&](std::size_t i) { return call_user(node, i); });
      case Operation::choose:
        return fill(out,
                    [&](std::size_t i) { return get_argument(node, select_branch(node, i))[i]; });
      case Operation::position:
        return fill(out, [=](std::size_t i)
                             MLR_INLINE_LAMBDA { return evaluate_position(constants, x[i]); });
      case Operation::interval:
        return fill(out, [=](std::size_t i)
                             MLR_INLINE_LAMBDA { return evaluate_interval(constants, x[i]); });
      case Operation::recode:
        return fill(out, [=](std::size_t i)
                             MLR_INLINE_LAMBDA { return evaluate_recoding(constants, x[i]); });
      case Operation::powers: {
        const auto lowest = static_cast<std::size_t>(constants[0]);
        return write_powers(x, lowest, lowest + transform.width - 1, out, stride);
      }
      case Operation::orthogonal:
        return write_orthogonal(x, constants, out, stride);
      case Operation::products:
        return write_products(node);
      case Operation::piecewise:
        return write_piecewise(x, PiecewisePolynomial<Real>(constants), transform.width, out,
                               stride);
      case Operation::input:
      case Operation::constant:
        return;
    }
  }

  Real call_user(const Node& node, std::size_t i) {
    const std::size_t arity = node.transform->arguments.size();
    for (std::size_t k = 0; k < arity; ++k) {
      if (is_missing(get_argument(node, k)[i])) return missing<Real>;
      user_arguments_[k] = static_cast<T>(get_argument(node, k)[i]);
    }
    return node.user->call(std::span<const T>(user_arguments_.data(), arity));
  }

  void write_products(const Node& node) const {
    const std::size_t arity = node.transform->arguments.size();
    for (std::size_t column = 0; column < node.transform->width; ++column) {
      Real* const out = node.scratch + column * scratch_.stride();
      // Every column is missing where any argument is, even one that it does not use.
      std::fill_n(out, count_, Real{1});
      for (std::size_t k = 0; k < arity; ++k) {
        const auto degree = static_cast<std::size_t>(node.transform->constants[column * arity + k]);
        const std::span<const Real> x =
            values(node.first_argument + k, degree > 0 ? degree - 1 : 0);
        if (degree > 0) fill(out, [=](std::size_t i) { return out[i] * x[i]; });
        for (const std::size_t i : NonFiniteIndices(x)) out[i] = x[i];
      }
    }
  }

  std::vector<Node> nodes_;
  Scratch<Real> scratch_;
  std::forward_list<LookupTables> tables_;
  std::vector<T> user_arguments_;
  std::size_t count_ = 0;
};

template <Scalar T>
Evaluator<T>::Evaluator(Bindings<T> bindings, std::span<const Transform<Real>* const> roots,
                        std::size_t max_rows)
    : nodes_(roots.size()) {
  std::size_t columns = 0;
  for (std::size_t root = 0; root < roots.size(); ++root) {
    if (roots[root] == nullptr) continue;
    nodes_[root].transform = roots[root];
    // Breadth first: the root, and then each node that is appended.
    for (std::size_t i = root, next = nodes_.size(); i < nodes_.size(); i = next++) {
      const Transform<Real>& transform = *nodes_[i].transform;
      nodes_[i].first_argument = nodes_.size();
      for (const Transform<Real>& argument : transform.arguments)
        nodes_.push_back({.transform = &argument});
      columns += transform.width;
    }
    nodes_[root].descendants_end = nodes_.size();
  }
  scratch_ = Scratch<Real>(columns, max_rows);
  columns = 0;
  for (Node& node : nodes_) {
    if (node.transform == nullptr) continue;
    node.values = node.scratch = scratch_[columns];
    columns += node.transform->width;
    bind(node, bindings, max_rows);
  }
}

template <Scalar T>
void Evaluator<T>::evaluate(std::size_t root, const RowBlock& block) {
  assert(block.count <= scratch_.stride());
  count_ = block.count;
  for (std::size_t i = nodes_[root].descendants_end; i-- > nodes_[root].first_argument;)
    evaluate_node(nodes_[i], block);
  evaluate_node(nodes_[root], block);
}

MLR_INSTANTIATE(TRANSFORMS, class Evaluator<double>);

}  // namespace mlr::detail
