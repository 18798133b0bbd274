#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/design/contrast.hpp>
#include <mlr/solver/gram/column_map.hpp>

namespace mlr {

/// Which contrasts `DesignSpec::coding` uses: each factor's own, or ones whose columns sum to zero.
enum class ContrastChoice { as_specified, sum_to_zero };

/// A nonzero entry in a column of a contrast matrix.
template <Scalar Real>
struct LevelWeight {
  std::size_t level = 0;  ///< An index in `DesignVariable::levels()`.
  Real weight = 1;
};

/// What one variable contributes to a coefficient's column, which is the product of its parts.
template <Scalar Real>
struct CoefficientPart {
  std::size_t variable = 0;  ///< An index in `DesignSpec::variables()`.
  std::size_t column = 0;    ///< Which of the variable's columns, or of its contrast's.
  /// Of a factor: the value at each level where it is not zero. Empty for a numeric variable.
  std::vector<LevelWeight<Real>> levels{};
  /// Of a factor: its contrast, or nothing if every level has an indicator of its own.
  std::optional<Contrast::Kind> contrast{};
  std::optional<std::size_t> baseline{};  ///< Of a treatment indicator: the reference level.
};

/// A model's coefficients, in R's order. Each vector has one element for each coefficient.
template <Scalar Real>
class Coding {
 public:
  std::vector<std::string> names{};
  std::vector<std::optional<std::size_t>> term_of{};        ///< Nothing for the intercept.
  std::vector<std::vector<CoefficientPart<Real>>> parts{};  ///< One for each variable of the term.
  /// True if the column is one of the frame's, with no transform or product.
  std::vector<bool> straight{};

  std::size_t size() const { return names.size(); }

 private:
  friend struct detail::Access;

  /// Each coefficient's column, and then the response, as a combination of the raw columns.
  detail::ColumnMap<Real> map_{};
};

}  // namespace mlr
