#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <mlr/design/limits.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/storage/encoding/field.hpp>
#include <mlr/storage/encoding/writer.hpp>
#include <mlr/storage/parts/saved_options.hpp>

namespace mlr::detail::storage {

inline constexpr EnumNames<Contrast::Kind, 5> contrast_names = {{
    {Contrast::Kind::treatment, "treatment"},
    {Contrast::Kind::sum, "sum"},
    {Contrast::Kind::helmert, "helmert"},
    {Contrast::Kind::polynomial, "polynomial"},
    {Contrast::Kind::custom, "custom"},
}};

inline constexpr EnumNames<Covariance, 6> covariance_names = {{
    {Covariance::classical, "classical"},
    {Covariance::hc0, "hc0"},
    {Covariance::hc1, "hc1"},
    {Covariance::hc2, "hc2"},
    {Covariance::hc3, "hc3"},
    {Covariance::newey_west, "newey_west"},
}};

inline constexpr EnumNames<Method, 3> method_names = {{
    {Method::automatic, "automatic"},
    {Method::qr, "qr"},
    {Method::normal_equations, "normal_equations"},
}};

inline constexpr EnumNames<MissingRows, 2> missing_names = {
    {{MissingRows::drop, "drop"}, {MissingRows::refuse, "refuse"}}};

inline constexpr EnumNames<InstructionSet, 4> instruction_set_names = {{
    {InstructionSet::portable, "portable"},
    {InstructionSet::baseline, "baseline"},
    {InstructionSet::avx2, "avx2"},
    {InstructionSet::best, "best"},
}};

/// A file may not ask for more threads. Results do not depend on their number.
inline constexpr int max_saved_threads = 256;

MLR_DECL void write_contrast(Json& out, const Contrast& contrast) {
  write_member(out, "kind", contrast.kind, contrast_names);
  if (contrast.baseline) write_member(out, "baseline", *contrast.baseline);
  if (contrast.how_many)
    write_member(out, "how_many", (std::min)(*contrast.how_many, max_design_columns));
  if (contrast.numbered) write_member(out, "numbered", true);
  if (contrast.kind != Contrast::Kind::custom) return;
  write_member(out, "names", contrast.names);
  std::vector<std::vector<double>> columns;
  for (Index j = 0; j < contrast.matrix.cols(); ++j) {
    const double* const column = contrast.matrix.data() + j * contrast.matrix.rows();
    columns.emplace_back(column, column + contrast.matrix.rows());
  }
  write_member(out, "columns", columns);
}

MLR_DECL Contrast read_contrast(const Field& saved) {
  Contrast contrast{.kind = saved["kind"].read_enum(contrast_names)};
  if (const auto baseline = saved.find("baseline")) contrast.baseline = baseline->read_text();
  if (const auto count = saved.find("how_many")) contrast.how_many = count->read_count();
  if (const auto numbered = saved.find("numbered")) contrast.numbered = numbered->read_bool();
  if (contrast.kind != Contrast::Kind::custom) return contrast;
  contrast.names = saved["names"].read_texts();
  const std::vector<std::vector<double>> columns =
      saved["columns"].read_list([](const Field& column) { return column.read_doubles(); });
  const std::size_t rows = columns.empty() ? 0 : columns[0].size();
  for (std::size_t j = 0; j < columns.size(); ++j) {
    saved["columns"].item(j).require_size(columns[j].size(), rows);
  }
  contrast.matrix.resize(to_index(rows), std::ssize(columns));
  for (std::size_t j = 0; j < columns.size(); ++j) {
    std::ranges::copy(columns[j], contrast.matrix.data() + j * rows);
  }
  return contrast;
}

MLR_DECL void write_options(Json& out, const LmOptions& options) {
  write_member(out, "weights", options.weights);
  write_member(out, "subset", options.subset);
  write_member(out, "missing", options.missing, missing_names);
  write_list(add_member(out, "contrasts"), options.contrasts, [](Json& entry, const auto& pair) {
    write_member(entry, "variable", pair.first);
    write_contrast(add_member(entry, "contrast"), pair.second);
  });
  write_member(out, "covariance", options.covariance, covariance_names);
  write_member(out, "cluster", options.cluster);
  write_member(out, "second_cluster", options.second_cluster);
  write_member(out, "method", options.method, method_names);
  write_member(out, "threads",
               static_cast<std::size_t>(std::clamp(options.threads, 0, max_saved_threads)));
  write_member(out, "instruction_set", options.instruction_set, instruction_set_names);
  if (options.lag) write_member(out, "lag", static_cast<std::size_t>(*options.lag));
  if (options.tolerance) write_member(out, "tolerance", *options.tolerance);
}

MLR_DECL LmOptions read_options(const Field& saved) {
  LmOptions options{.weights = saved["weights"].read_text(),
                    .covariance = saved["covariance"].read_enum(covariance_names),
                    .cluster = saved["cluster"].read_text(),
                    .method = saved["method"].read_enum(method_names),
                    .threads = static_cast<int>(saved["threads"].read_count(0, max_saved_threads)),
                    .second_cluster = saved["second_cluster"].read_text(),
                    .subset = saved["subset"].read_text(),
                    .missing = saved["missing"].read_enum(missing_names),
                    .instruction_set = saved["instruction_set"].read_enum(instruction_set_names)};
  options.contrasts = saved["contrasts"].read_list([](const Field& entry) {
    return std::pair(entry["variable"].read_text(), read_contrast(entry["contrast"]));
  });
  if (const auto lag = saved.find("lag")) {
    options.lag = static_cast<int>(lag->read_count(0, (std::numeric_limits<int>::max)()));
  }
  if (const auto tolerance = saved.find("tolerance")) options.tolerance = tolerance->read_double();
  saved.validate([&] { check_options(options); });
  return options;
}

}  // namespace mlr::detail::storage
