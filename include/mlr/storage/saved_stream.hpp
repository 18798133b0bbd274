#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/online/streams/streaming_lm.hpp>
#include <mlr/storage/encoding/document.hpp>
#include <mlr/storage/parts/saved_design.hpp>
#include <mlr/storage/parts/saved_formula.hpp>
#include <mlr/storage/parts/saved_gram.hpp>
#include <mlr/storage/parts/saved_schema.hpp>
#include <mlr/storage/parts/saved_sensitivity.hpp>
#include <mlr/storage/parts/version1_stream.hpp>

namespace mlr::detail::storage {

/// Requires that `schema` has the columns that the formula and options read.
template <Scalar T>
void validate_schema(const Field& saved, const Schema& schema, const BasicFormula<T>& formula,
                     const LmOptions& options) {
  const std::vector<ColumnSchema> expected = saved.validate([&] {
    if (schema.empty()) return std::vector<ColumnSchema>();
    BasicDataFrame<T> frame(schema.header, std::vector<BasicColumn<T>>(schema.header.size()));
    if (schema.row_name_column) frame.set_row_names(schema.header[*schema.row_name_column]);
    return make_blank_schema(formula, options, frame).columns;
  });
  saved["columns"].require(extract_field(schema.columns, &ColumnSchema::name) ==
                               extract_field(expected, &ColumnSchema::name),
                           "are not those that the formula reads");
}

template <Scalar Real>
void write_found_levels(Json& out, const FoundLevels<Real>& found) {
  const auto write_entry = [](Json& entry, const auto& pair) {
    write_member(entry, "of", pair.first);
    write_member(entry, "values", pair.second);
  };
  write_list(add_member(out, "numbers"), found.numbers, write_entry);
  write_list(add_member(out, "labels"), found.labels, write_entry);
}

template <Scalar Real>
FoundLevels<Real> read_found_levels(const Field& saved) {
  FoundLevels<Real> found;
  for (std::size_t i = 0; i < saved["numbers"].size(); ++i) {
    const Field entry = saved["numbers"].item(i);
    const auto& values = found.numbers[entry["of"].read_text()] =
        read_numbers<Real>(entry["values"]);
    entry.require(all_finite<Real>(values) && is_ascending<Real>(values),
                  "must have finite values in ascending order");
  }
  for (std::size_t i = 0; i < saved["labels"].size(); ++i) {
    const Field entry = saved["labels"].item(i);
    found.labels[entry["of"].read_text()] = entry["values"].read_distinct_texts();
  }
  return found;
}

template <Scalar T>
std::string write_stream(const BasicStreamingLm<T>& stream) {
  const BasicStreamState<T> checkpoint = stream.state();
  const StreamData<T>& data = *Access::stream_data(checkpoint);
  return write_document("stream", get_scalar_name<T>(), [&](AddMember add) {
    write_value(add("formula"), stream.formula().text());
    write_value(add("rows_read"), data.sums.rows_read);
    write_value(add("dropped_as_missing"), data.sums.dropped_as_missing);
    write_functions(add("functions"), stream.formula(), stream.options());
    write_options(add("options"), stream.options());
    write_schema(add("schema"), data.schema);
    write_found_levels(add("found"), data.found_levels);
    if (data.sums.rows_fitted() == 0) return;
    write_value(add("levels"), data.sums.levels);
    write_ranges(add("ranges"), data.sums.ranges);
    if (!data.sums.sensitivity.empty())
      write_sensitivity(add("sensitivity"), data.sums.sensitivity);
    write_gram(add("cross_products"), data.sums.gram);
  });
}

/// Reads the sums of a stream that has fitted rows, given the rest of its state.
template <Scalar T>
void read_sums(const Field& top, const BasicFormula<T>& formula, const LmOptions& options,
               StreamData<T>& data) {
  const OpenDesign<T> design = top["schema"].validate(
      [&] { return restore_stream_design<T>(formula, options, data, DesignStage::provisional); });
  const auto& variables = design.learned.variables;
  RowSums<T>& sums = data.sums;
  const Field levels = top["levels"];
  sums.levels = levels.read_list([](const Field& entry) { return entry.read_distinct_texts(); });
  levels.require_size(sums.levels.size(), variables.size());
  const bool is_version1 = top["version"].read_count() == 1;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    if (is_version1 && variables[v].is_categorical())
      upgrade_level_names<T>(variables[v].levels(), sums.levels[v], data.schema);
    const bool is_fixed =
        variables[v].is_categorical() && !std::ranges::binary_search(design.droppable, v);
    levels.item(v).require(variables[v].is_categorical() != sums.levels[v].empty() &&
                               (!is_fixed || sums.levels[v] == variables[v].levels()),
                           "does not match its variable");
  }
  const Field products = top["cross_products"];
  const DesignLayout layout =
      levels.validate([&] { return lay_out_levels(design.learned, sums.levels); });
  sums.sensitivity = read_sensitivity<Working<T>>(top, layout);
  sums.gram = read_gram<Working<T>>(products, layout.tile);
  products["arithmetic"].require(sums.gram.arithmetic == Arithmetic::twice, "must be twice");
  products["rows"].read_count(1, sums.rows_read - sums.dropped_as_missing);
  sums.ranges = read_ranges<T>(top["ranges"]);
  if (is_version1) infer_first_values(data.schema, sums.ranges);
  sums.design_signature = make_design_signature(design.learned);
  // Which factor is kept as a diagonal block is a matter of tuning, and may differ by release.
  const ColumnRange expected =
      levels.validate([&] { return choose_batch_diagonal(layout.tile, options); });
  const ColumnRange actual = sums.gram.diagonal();
  if (actual.first == expected.first && actual.count == expected.count) return;
  sums.gram = merge_over_levels<T>(design.learned, sums.levels, {&sums}, options);
}

template <Scalar T>
BasicStreamingLm<T> read_stream(std::string_view text, const BasicFunctions<T>& functions) {
  const auto document = read_document(text, "stream", get_scalar_name<T>());
  const Field top(*document);
  const LmOptions options = read_options(top["options"]);
  const BasicFormula<T> formula = read_formula(top, options, functions);
  StreamData<T> data;
  data.schema = read_schema(top["schema"]);
  validate_schema(top["schema"], data.schema, formula, options);
  data.found_levels = read_found_levels<Working<T>>(top["found"]);
  if (top["version"].read_count() == 1)
    data.schema.ignores_spellings = !data.found_levels.numbers.empty();
  data.sums.rows_read = top["rows_read"].read_count();
  data.sums.dropped_as_missing = top["dropped_as_missing"].read_count(0, data.sums.rows_read);
  if (top.find("cross_products") || top.find("levels")) read_sums(top, formula, options, data);
  BasicStreamingLm<T> stream = top.validate(
      [&] { return BasicStreamingLm<T>(formula, options, make_stream_state(std::move(data))); });
  verify_checksum(top);
  return stream;
}

}  // namespace mlr::detail::storage
