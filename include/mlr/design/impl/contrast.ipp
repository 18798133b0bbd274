#pragma once

#include <string>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/design/contrast.hpp>

namespace mlr {

MLR_DECL Contrast Contrast::treatment() { return {}; }
MLR_DECL Contrast Contrast::treatment(std::string level) { return {.baseline = std::move(level)}; }
MLR_DECL Contrast Contrast::sum() { return {.kind = Kind::sum}; }
MLR_DECL Contrast Contrast::helmert() { return {.kind = Kind::helmert}; }
MLR_DECL Contrast Contrast::polynomial() { return {.kind = Kind::polynomial}; }

MLR_DECL Contrast Contrast::custom(Matrix<double> coding, std::vector<std::string> column_names) {
  return {.kind = Kind::custom, .matrix = std::move(coding), .names = std::move(column_names)};
}

}  // namespace mlr
