#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/transforms/label_values.hpp>
#include <mlr/design/transforms/transform.hpp>

// Matching and renumbering labels.
namespace mlr::detail {

/// A number of type T as R labels it, except that a long integer keeps all its digits.
template <Scalar T>
MLR_NOINLINE std::string format_number_label(Working<T> number) {
  auto value = static_cast<double>(number);
  if (!is_finite(value)) return is_missing(value) ? "NA" : (value > 0 ? "Inf" : "-Inf");
  NumberBuffer buffer;
  if (exceeds_exact_integers<T>(number) || (std::abs(value) >= 1e15 && value == std::floor(value)))
    return std::string(format_exact_number(number, buffer));
  if (std::same_as<T, float> && value != std::floor(value)) {  // 0.1f is 0.100000001490116.
    const double unit = std::pow(opaque(10.0), 6 - std::floor(std::log10(std::abs(value))));
    value = std::round(value * unit) / unit;
  }
  return format_number(value, 15);
}

/// The label of constant `index` of `set`, as a time unless `unit` is `none`.
template <Scalar T>
MLR_NOINLINE std::string format_constant(const Transform<Working<T>>& set, std::size_t index,
                                         TimeUnit unit) {
  const std::string_view identifier = set.get_identifier(index);
  if (unit == TimeUnit::none && identifier.empty())
    return format_number_label<T>(set.constants[index]);
  NumberBuffer buffer;
  return std::string(format_cell(set.constants[index], identifier, unit, buffer));
}

/// A cell as a level or a message shows it.
template <Scalar T>
MLR_NOINLINE std::string describe_cell(const BasicColumn<T>& column, std::size_t row) {
  return is_plain_number(column, row) ? format_number_label<T>(column.values()[row])
                                      : column.text(row);
}

/// Appends those of `additions` that `labels` lacks, and returns `labels`.
const std::vector<std::string>& add_labels(std::vector<std::string>& labels,
                                           std::span<const std::string> additions);

/// Those of `labels` that are also in `others`, in the order of `labels`.
std::vector<std::string> intersect_labels(std::span<const std::string> labels,
                                          std::span<const std::string> others);

/// The index of each label of `from` in `to`, or else `absent`.
template <Scalar Real>
MLR_NOINLINE std::vector<Real> find_label_indices(std::span<const std::string> from,
                                                  std::span<const std::string> to, Real absent) {
  std::vector<Real> indices(from.size(), absent);
  std::optional<CodeTable> table;
  for (std::size_t i = 0; i < from.size() && !to.empty(); ++i) {
    if (i < to.size() && from[i] == to[i]) {
      indices[i] = static_cast<Real>(i);
      continue;
    }
    if (!table) table.emplace().add_from(to, 0);
    if (const std::optional<std::size_t> j = table->position(to, from[i]))
      indices[i] = static_cast<Real>(*j);
  }
  return indices;
}

/// `texts` as `x` spells them: levels that were made from numbers match despite leading zeros.
template <Scalar Real>
MLR_COLD std::vector<std::string> match_spellings(const Transform<Real>& x,
                                                  std::vector<std::string> texts) {
  const Transform<Real>* source = &x;
  while (source->operation == Operation::recode) source = &source->arguments.front();
  if (source->operation != Operation::position) return texts;
  const auto normalize = [](std::vector<std::string> labels) {
    for (std::string& label : labels) label = strip_leading_zeros(label);
    return labels;
  };
  const std::vector<Real> exact = find_label_indices<Real>(texts, x.labels, -1);
  const std::vector<Real> normalized =
      find_label_indices<Real>(normalize(texts), normalize(x.labels), -1);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (exact[i] < 0 && normalized[i] >= 0)
      texts[i] = x.labels[static_cast<std::size_t>(normalized[i])];
  }
  return texts;
}

/// Keeps the first occurrence of each label, and returns the new index of each original one.
template <Scalar Real>
MLR_COLD std::vector<Real> remove_duplicate_labels(std::vector<std::string>& labels) {
  OrderedSet distinct;
  std::vector<Real> indices(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i)
    indices[i] = static_cast<Real>(distinct.insert(labels[i]));
  labels = std::move(distinct).keys();
  return indices;
}

/// Makes `x`, which has only labels, the constant vector of those strings.
template <Scalar Real>
MLR_COLD Transform<Real>& encode_strings(Transform<Real>& x) {
  x.kind = ValueKind::label;
  x.constants = remove_duplicate_labels<Real>(x.labels);
  return x;
}

/// x = table[x], or `other` for a label that `x` does not list.
template <Scalar Real>
MLR_COLD Transform<Real>& apply_recoding(Transform<Real>& x, std::vector<Real>&& table, Real other,
                                         Real if_missing = missing<Real>) {
  for (const Real value : {other, if_missing}) table.push_back(value);
  apply_operation(x, Operation::recode).constants.swap(table);
  return x;
}

/// Replaces each label of `x` by its value under `parser`, also those that only new rows have.
template <Scalar Real>
MLR_COLD void apply_label_parser(Transform<Real>& x, std::string_view parser) {
  std::vector<Real> table(x.labels.size());
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = parse_label<Real>(x.labels[i], parser);
  apply_recoding(x, std::move(table), missing<Real>).name = parser;
}

/// Declares the values of `x` to be indices in `labels`.
template <Scalar Real>
MLR_COLD Transform<Real>& set_labels(Transform<Real>& x, std::vector<std::string>&& labels,
                                     bool ordered) {
  x.kind = ValueKind::label;
  x.labels.swap(labels);
  x.ordered = ordered;
  return x;
}

/// Renumbers `x` by the distinct `levels`, with `other` for any label that is not among them.
template <Scalar Real>
MLR_COLD Transform<Real>& set_levels(Transform<Real>& x, std::vector<std::string>&& levels,
                                     Real other = infinity<Real>) {
  const bool ordered = x.ordered;
  // An input is matched by label, so new rows may have a level that the training rows lacked.
  if (x.operation == Operation::input) x.labels = levels;
  apply_recoding(x, find_label_indices<Real>(x.labels, levels, other), other);
  return set_labels(x, std::move(levels), ordered);
}

/// Gives the levels of `x` these `names`. Levels that get the same name are merged.
template <Scalar Real>
MLR_COLD Transform<Real>& rename_levels(Transform<Real>& x, std::vector<std::string>&& names) {
  const bool ordered = x.ordered;
  std::vector<Real> table = remove_duplicate_labels<Real>(names);
  if (names.size() < table.size() || x.operation == Operation::input)
    apply_recoding(x, std::move(table), infinity<Real>);
  return set_labels(x, std::move(names), ordered);
}

MLR_INSTANTIATE(TRANSFORMS, std::string format_number_label<double>(double));
MLR_INSTANTIATE(TRANSFORMS,
                std::vector<double> find_label_indices(std::span<const std::string>,
                                                       std::span<const std::string>, double));
MLR_INSTANTIATE(TRANSFORMS, std::vector<std::string> match_spellings(const Transform<double>&,
                                                                     std::vector<std::string>));
MLR_INSTANTIATE(TRANSFORMS,
                Transform<double>& rename_levels(Transform<double>&, std::vector<std::string>&&));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/design/transforms/impl/labels.ipp>
#endif
