#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <mlr/covariance/sandwich.hpp>
#include <mlr/storage/encoding/numbers.hpp>
#include <mlr/storage/encoding/writer.hpp>

namespace mlr::detail::storage {

/// The other warnings are derived from a fit, and so are not saved.
inline constexpr EnumNames<WarningKind, 1> warning_names = {
    {{WarningKind::leverage_one, "leverage_one"}}};

template <Scalar Real>
void write_sandwich(Json& out, const Sandwich<Real>& sandwich) {
  std::vector<Real> lower;
  std::vector<Real> upper;
  for (Index i = 0; i < sandwich.meat.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) {
      lower.push_back(sandwich.meat(i, j));
      upper.push_back(sandwich.meat(j, i));
    }
  }
  write_member(out, "description", sandwich.description);
  write_member(out, "df", sandwich.df);
  write_member(out, "covariance", lower);
  // Rounding may leave it slightly asymmetric.
  if (upper != lower) write_member(out, "covariance_transposed", upper);
  write_member(out, "unknown", sandwich.unknown);
  write_list(add_member(out, "warnings"), sandwich.warnings,
             [](Json& entry, const Warning& warning) {
               write_member(entry, "kind", warning.kind, warning_names);
               write_member(entry, "message", warning.message);
             });
}

template <Scalar Real>
Sandwich<Real> read_sandwich(const Field& saved, const Solution<Real>& solution) {
  const std::size_t rank = solution.rank;
  const std::vector<Real> lower =
      read_numbers<Real>(saved["covariance"], count_triangle_entries(rank));
  const auto transposed = saved.find("covariance_transposed");
  const std::vector<Real> upper =
      transposed ? read_numbers<Real>(*transposed, lower.size()) : lower;
  Sandwich<Real> sandwich;
  sandwich.meat.resize(to_index(rank), to_index(rank));
  std::size_t next = 0;
  for (Index i = 0; i < sandwich.meat.rows(); ++i) {
    for (Index j = 0; j <= i; ++j, ++next) {
      sandwich.meat(j, i) = upper[next];
      sandwich.meat(i, j) = lower[next];
    }
  }
  sandwich.unknown = saved["unknown"].read_list(
      [&](const Field& direction) { return read_numbers<Real>(direction, rank); });
  sandwich.df = saved["df"].read_count(0, solution.weight_totals.rows);
  sandwich.description = saved["description"].read_text();
  sandwich.warnings = saved["warnings"].read_list([](const Field& warning) {
    return Warning{warning["kind"].read_enum(warning_names), warning["message"].read_text()};
  });
  return sandwich;
}

}  // namespace mlr::detail::storage
