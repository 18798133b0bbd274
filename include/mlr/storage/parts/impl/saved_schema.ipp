#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/storage/encoding/writer.hpp>
#include <mlr/storage/parts/saved_design.hpp>
#include <mlr/storage/parts/saved_schema.hpp>

namespace mlr::detail::storage {

MLR_DECL void write_schema(Json& out, const Schema& schema) {
  write_member(out, "header", schema.header);
  if (schema.row_name_column) write_member(out, "row_names", *schema.row_name_column);
  if (schema.ignores_spellings) write_member(out, "ignores_spellings", true);
  for (const auto& [level, name] : schema.merged_levels)
    write_value(add_item(add_member(out, "merged_levels")), std::vector{level, name});
  write_list(add_member(out, "columns"), schema.columns,
             [](Json& entry, const ColumnSchema& column) {
               write_column(entry, column.name, column.type, column.time_unit);
               write_member(entry, "has_values", column.has_values);
               write_member(entry, "levels", column.levels);
               write_member(entry, "ordered", column.ordered);
               write_member(entry, "doubt", column.doubt);
               write_member(entry, "first_value", column.first_value);
             });
}

MLR_DECL ColumnSchema read_column_schema(const Field& saved) {
  ColumnSchema column{.name = saved["name"].read_text(),
                      .has_values = saved["has_values"].read_bool(),
                      .type = saved["type"].read_enum(column_type_names),
                      .levels = saved["levels"].read_distinct_texts(),
                      .ordered = saved["ordered"].read_bool(),
                      .doubt = saved["doubt"].read_text()};
  column.time_unit = read_time_unit(saved, column.type);
  if (const auto first = saved.find("first_value")) column.first_value = first->read_double();
  std::vector<std::string> expected;
  if (column.type == ColumnType::numeric && !column.has_values) expected = column.levels;
  if (column.type == ColumnType::logical) expected = {"FALSE", "TRUE"};
  saved.require(column.type == ColumnType::factor || (column.levels == expected && !column.ordered),
                "has levels that do not match its type");
  return column;
}

MLR_DECL Schema read_schema(const Field& saved) {
  Schema schema{.header = saved["header"].read_texts(),
                .columns = saved["columns"].read_list(read_column_schema)};
  if (const auto names = saved.find("row_names"))
    schema.row_name_column = names->read_index(schema.header.size());
  if (const auto flag = saved.find("ignores_spellings"))
    schema.ignores_spellings = flag->read_bool();
  const auto merged = saved.find("merged_levels");
  for (std::size_t i = 0; merged && i < merged->size(); ++i) {
    const std::vector<std::string> pair = merged->item(i).read_texts();
    merged->item(i).require_size(pair.size(), 2);
    schema.merged_levels[pair[0]] = pair[1];
  }
  return schema;
}

}  // namespace mlr::detail::storage
