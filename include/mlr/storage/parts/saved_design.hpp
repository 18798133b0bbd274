#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/storage/parts/saved_options.hpp>
#include <mlr/storage/parts/saved_steps.hpp>

namespace mlr::detail::storage {

inline constexpr EnumNames<ColumnType, 3> column_type_names = {{{ColumnType::numeric, "numeric"},
                                                                {ColumnType::logical, "logical"},
                                                                {ColumnType::factor, "factor"}}};

inline constexpr EnumNames<TimeUnit, 2> time_unit_names = {
    {{TimeUnit::days, "days"}, {TimeUnit::seconds, "seconds"}}};

/// Writes the members that every column's entry has.
inline void write_column(Json& out, const std::string& name, ColumnType type, TimeUnit unit) {
  write_member(out, "name", name);
  write_member(out, "type", type, column_type_names);
  if (unit != TimeUnit::none) write_member(out, "time_unit", unit, time_unit_names);
}

inline TimeUnit read_time_unit(const Field& saved, ColumnType type) {
  const std::optional<Field> unit = saved.find("time_unit");
  if (!unit) return TimeUnit::none;
  unit->require(type == ColumnType::numeric, "is given for a column that is not numeric");
  return unit->read_enum(time_unit_names);
}

template <Scalar T>
void write_ranges(Json& out, const std::vector<InputRange<T>>& ranges) {
  write_list(out, ranges, [](Json& entry, const InputRange<T>& range) {
    write_member(entry, "name", range.name);
    write_member(entry, "lowest", Working<T>{range.lowest});
    write_member(entry, "highest", Working<T>{range.highest});
  });
}

template <Scalar T>
std::vector<InputRange<T>> read_ranges(const Field& saved) {
  return saved.read_list([](const Field& entry) {
    InputRange<T> range{entry["name"].read_text(),
                        static_cast<T>(read_number<Working<T>>(entry["lowest"])),
                        static_cast<T>(read_number<Working<T>>(entry["highest"]))};
    entry.require(is_missing(range.lowest) || range.lowest <= range.highest, "is not a range");
    return range;
  });
}

template <Scalar Real>
void write_variable(Json& out, const DesignVariable<Real>& variable) {
  write_member(out, "name", variable.name);
  write_steps(add_member(out, "steps"), Access::transform(variable));
  if (variable.is_categorical()) write_contrast(add_member(out, "contrast"), variable.contrast);
}

template <Scalar T>
void write_design(Json& out, const LearnedDesign<T>& design) {
  write_list(add_member(out, "inputs"), design.inputs, [](Json& entry, const DesignInput& input) {
    write_column(entry, input.name, input.type, input.time_unit);
  });
  write_list(add_member(out, "variables"), design.variables, write_variable<Working<T>>);
  write_member(out, "intercept", design.terms.intercept);
  write_list(add_member(out, "terms"), design.terms.terms,
             [](Json& entry, const Term& term) { write_value(entry, term.variables); });
  write_member(out, "offsets", design.terms.offsets);
  if (design.weights) write_variable(add_member(out, "weights"), *design.weights);
  if (design.subset) write_variable(add_member(out, "subset"), *design.subset);
  write_list(add_member(out, "required"), design.required, write_variable<Working<T>>);
}

template <Scalar T>
DesignVariable<Working<T>> read_variable(const Field& saved, const StepReader<T>& reader) {
  DesignVariable<Working<T>> variable;
  variable.name = saved["name"].read_text();
  Access::transform(variable) = reader.read(saved["steps"]);
  if (!variable.is_categorical()) return variable;
  saved.require(variable.size() >= 2, "is a factor of fewer than two levels");
  variable.contrast = read_contrast(saved["contrast"]);
  return variable;
}

template <Scalar Real>
void require_scalar_variable(const Field& saved, const DesignVariable<Real>& variable) {
  saved.require(!variable.is_categorical() && variable.size() == 1, "must be one number a row");
}

/// The approximate memory of a term's coefficients. It is bounded by the size of the file, since a
/// few levels that are crossed in many terms would otherwise expand without limit.
template <Scalar Real>
double estimate_term_bytes(const Term& term, const std::vector<DesignVariable<Real>>& variables,
                           const std::vector<double>& name_bytes) {
  double columns = 1;
  double bytes = 0;
  for (const std::size_t v : term.variables) {
    columns = (std::min)(columns * static_cast<double>(variables[v].size()), no_code_bound);
    bytes += name_bytes[v] + sizeof(CoefficientPart<Real>);
  }
  return columns * bytes;
}

inline double compute_mean_length(const std::vector<std::string>& texts) {
  double mean = 0;
  for (const std::string& text : texts)
    mean += static_cast<double>(text.size()) / static_cast<double>(texts.size());
  return mean;
}

/// The parser accepts a call without arguments, but no fitted variable has one.
inline bool has_empty_call(const Expression& expression) {
  return has_node(expression, [](const Expression& node) {
    return node.kind == Expression::Kind::call && node.arguments.empty();
  });
}

template <Scalar Real>
Terms read_terms(const Field& saved, const std::vector<DesignVariable<Real>>& variables,
                 std::size_t file_bytes) {
  const Field listed = saved["variables"];
  listed.require(!variables.empty(), "lacks the response");
  listed.require_distinct(extract_field(variables, &DesignVariable<Real>::name));
  require_scalar_variable(listed.item(0), variables[0]);
  Terms terms{.response = 0, .intercept = saved["intercept"].read_bool()};
  std::vector<double> name_bytes;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const std::string& name = variables[v].name;
    const Field text = listed.item(v)["name"];
    terms.variables.push_back(
        {text.validate([&] { return parse_expression(text.read_text()); }), name});
    text.require(!has_empty_call(terms.variables[v].expression), "has a call with no arguments");
    name_bytes.push_back(static_cast<double>(name.size()) +
                         compute_mean_length(Access::transform(variables[v]).labels) +
                         compute_mean_length(variables[v].contrast.names));
  }
  std::vector<bool> used(variables.size());
  const auto read_index = [&](const Field& index) {
    const std::size_t v = index.read_count(1, variables.size() - 1);
    used[v] = true;
    return v;
  };
  terms.offsets = saved["offsets"].read_list(read_index);
  for (const std::size_t v : terms.offsets) require_scalar_variable(listed.item(v), variables[v]);
  // A valid file spends several bytes on every column, whatever its name.
  double byte_budget = 1e7 + 100 * static_cast<double>(file_bytes);
  std::set<std::vector<std::size_t>> seen;
  std::size_t degree = 1;
  terms.terms = saved["terms"].read_list([&](const Field& entry) {
    Term term{.variables = entry.read_list(read_index)};
    const std::vector<std::size_t>& crossed = term.variables;
    entry.require(crossed.size() >= degree && seen.insert(crossed).second &&
                      std::ranges::adjacent_find(crossed, std::greater_equal()) == crossed.end(),
                  "is empty, repeated or out of order");
    degree = crossed.size();
    byte_budget -= estimate_term_bytes(term, variables, name_bytes);
    entry.require(byte_budget >= 0, "has more columns than the file can describe");
    for (const std::size_t v : crossed)
      term.label.append(v == crossed[0] ? "" : ":") += variables[v].name;
    return term;
  });
  listed.require(std::find(used.begin() + 1, used.end(), false) == used.end(),
                 "has one that is in no term");
  return terms;
}

template <Scalar T>
LearnedDesign<T> read_design(const Field& saved, BasicFormula<T> formula, const LmOptions& options,
                             std::size_t file_bytes) {
  LearnedDesign<T> design{.formula = std::move(formula), .missing = options.missing};
  design.inputs = saved["inputs"].read_list([](const Field& input) {
    const ColumnType type = input["type"].read_enum(column_type_names);
    return DesignInput{input["name"].read_text(), type, read_time_unit(input, type)};
  });
  saved["inputs"].require_distinct(extract_field(design.inputs, &DesignInput::name));
  const StepReader<T> reader(design.formula, design.inputs);
  design.variables = saved["variables"].read_list(
      [&](const Field& entry) { return read_variable(entry, reader); });
  design.terms = read_terms(saved, design.variables, file_bytes);
  const auto read_numeric = [&](const Field& entry) {
    DesignVariable<Working<T>> variable = read_variable(entry, reader);
    require_scalar_variable(entry, variable);
    return variable;
  };
  if (!options.weights.empty()) design.weights = read_numeric(saved["weights"]);
  if (!options.subset.empty()) design.subset = read_numeric(saved["subset"]);
  design.required = saved["required"].read_list(read_numeric);
  saved["required"].require(design.required.size() >= to_design_options(options).required.size(),
                            "lacks a cluster");
  return design;
}

}  // namespace mlr::detail::storage
