#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fast_float/fast_float.h>

#include <mlr/data/data_frame.hpp>
#include <mlr/model/lm_options.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/tab_separated.hpp"

// Reads what fixtures/model_records.R writes.
namespace mlr::test {

inline std::vector<double> record_numbers(const std::vector<std::string>& fields) {
  std::vector<double> values(fields.size(), na);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] == "NA") continue;
    fast_float::from_chars(fields[i].data(), fields[i].data() + fields[i].size(), values[i]);
  }
  return values;
}

struct ModelRecord {
  std::string formula{};
  DataFrame data{};
  DataFrame new_rows{};
  std::string summary{};
  std::map<std::string, std::vector<std::string>> fields{};

  std::vector<double> numbers(const std::string& key) const {
    return record_numbers(fields.at(key));
  }
};

inline LmOptions robust_options(const ModelRecord& record) {
  const std::map<std::string, Covariance> types = {{"HC0", Covariance::hc0},
                                                   {"HC1", Covariance::hc1},
                                                   {"HC2", Covariance::hc2},
                                                   {"HC3", Covariance::hc3},
                                                   {"NW", Covariance::newey_west}};
  const std::vector<std::string>& covariance = record.fields.at("covariance");
  const std::vector<std::string>& clusters = record.fields.at("clusters");
  LmOptions options{.weights = record.fields.at("weights").at(0),
                    .covariance = types.at(covariance.at(0))};
  if (covariance.size() > 1) options.lag = std::stoi(covariance[1]);
  if (!clusters.empty()) options.cluster = clusters[0];
  if (clusters.size() > 1) options.second_cluster = clusters[1];
  return options;
}

inline DataFrame::Column record_column(const std::string& type,
                                       const std::vector<std::string>& cells,
                                       const std::vector<std::string>& levels) {
  if (type == "number") return DataFrame::Column::numeric(record_numbers(cells));
  if (type == "text") {
    std::vector<std::optional<std::string>> labels;
    labels.reserve(cells.size());
    for (const std::string& cell : cells) {
      labels.push_back(cell == "NA" ? std::nullopt : std::optional(cell));
    }
    return DataFrame().add("text", labels)["text"];
  }
  std::vector<LevelCode> codes(cells.size(), missing_code);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == "NA") continue;
    codes[i] = type == "logical" ? static_cast<LevelCode>(cells[i] == "TRUE") : std::stoi(cells[i]);
  }
  if (type == "logical") return DataFrame::Column::logical(std::move(codes));
  return DataFrame::Column::factor(std::move(codes), levels, type == "ordered");
}

inline std::vector<ModelRecord> read_model_records(const std::filesystem::path& path) {
  std::vector<ModelRecord> records;
  std::map<std::string, DataFrame> frames;
  DataFrame* frame = nullptr;  // While its columns are being read.
  std::vector<std::string> levels;
  for (const std::string& line : lines_in(file_text(path))) {
    std::vector<std::string> fields = split_at(line, '\t');
    const std::string key = fields.front();
    fields.erase(fields.begin());
    if (key == "source") continue;
    if (key == "frame") {
      frame = &(frames[fields.at(0)] = {});
    } else if (key == "model") {
      frame = nullptr;
      records.push_back({fields.at(0), frames["data"], frames["new"]});
    } else if (key == "levels") {
      levels = fields;
    } else if (frame != nullptr) {
      frame->add(fields.at(0), record_column(key, {fields.begin() + 1, fields.end()}, levels));
    } else if (key == "summary") {
      records.back().summary += detail::join(fields, "\t") + '\n';
    } else {
      records.back().fields[key] = fields;
    }
  }
  return records;
}

}  // namespace mlr::test
