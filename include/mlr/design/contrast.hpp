#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>

namespace mlr {

/// The k x (k - 1) matrix C that maps the k levels of a factor to columns: a row at level i has the
/// values C_ij (Chambers and Hastie 1992, Statistical Models in S, chapter 2). Make one with the
/// static functions. They do not validate: a fit throws FitError if the contrast does not suit its
/// factor.
struct Contrast {
  enum class Kind { treatment, sum, helmert, polynomial, custom };

  Kind kind = Kind::treatment;
  std::optional<std::string> baseline{};  ///< Of treatment coding; otherwise the first level.
  Matrix<double> matrix{};                ///< Of custom coding: one row for each level.
  std::vector<std::string> names{};       ///< Of the matrix's columns; otherwise 1, 2, ...
  std::optional<std::size_t> how_many{};  ///< Keeps only this many of the columns.
  bool numbered = false;  ///< Names treatment columns by position instead of by label.

  /// Each level against the first: C_ij = 1 if i = j + 1.
  static Contrast treatment();

  /// Each level against `level`, which must be the label of a level in the fitted rows.
  static Contrast treatment(std::string level);

  /// Each level but the last against the mean of all levels: C_jj = 1 and C_kj = -1.
  static Contrast sum();

  /// Each level against the mean of those before it: C_ij = -1 for i <= j, and C_j+1,j = j.
  static Contrast helmert();

  /// Orthonormal polynomials of degree j over equally spaced levels, for at most
  /// `max_basis_columns` columns.
  static Contrast polynomial();

  /// C = `coding`, with a row for each level in the fitted rows and 1 to k - 1 finite, nonzero
  /// columns. `column_names` is empty or has one name for each column.
  static Contrast custom(Matrix<double> coding, std::vector<std::string> column_names = {});
};

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/design/impl/contrast.ipp>
#endif
