#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <mlr/design/design_layout.hpp>
#include <mlr/design/sensitivity.hpp>
#include <mlr/storage/encoding/numbers.hpp>
#include <mlr/storage/encoding/writer.hpp>

namespace mlr::detail::storage {

template <Scalar Real>
void write_sensitivity(Json& out, const Sensitivity<Real>& sensitivity) {
  std::vector<Real> norms;
  std::vector<Real> to_spread;
  std::vector<Real> to_rounding;
  for (const ProductSensitivity<Real>& product : sensitivity.products) {
    norms.push_back(product.norm);
    to_spread.insert(to_spread.end(), product.to_spread.begin(), product.to_spread.end());
    to_rounding.insert(to_rounding.end(), product.to_rounding.begin(), product.to_rounding.end());
  }
  write_member(out, "rows", sensitivity.row_count);
  write_member(out, "norms", norms);
  write_member(out, "to_spread", to_spread);
  write_member(out, "to_rounding", to_rounding);
}

/// Reads the member "sensitivity" of `top`, which a design without computed columns lacks.
template <Scalar Real>
Sensitivity<Real> read_sensitivity(const Field& top, const DesignLayout& layout) {
  const auto saved = top.find("sensitivity");
  if (!saved) return {};
  constexpr std::size_t sketch_size = ChangeSketch<Real>().size();
  std::size_t count = 1;  // The response.
  for (const TermLayout& term : layout.terms) count += term.products;
  const std::vector<Real> norms = read_finite<Real>((*saved)["norms"], count);
  const std::vector<Real> to_spread = read_finite<Real>((*saved)["to_spread"], count * sketch_size);
  const std::vector<Real> to_rounding =
      read_finite<Real>((*saved)["to_rounding"], count * sketch_size);
  Sensitivity<Real> sensitivity{(*saved)["rows"].read_count(1)};
  for (std::size_t a = 0; a < count; ++a) {
    ProductSensitivity<Real>& product = sensitivity.products.emplace_back();
    product.norm = norms[a];
    std::copy_n(&to_spread[a * sketch_size], sketch_size, product.to_spread.begin());
    std::copy_n(&to_rounding[a * sketch_size], sketch_size, product.to_rounding.begin());
  }
  return sensitivity;
}

}  // namespace mlr::detail::storage
