#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/design/design_input_errors.hpp>
#include <mlr/design/design_options.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/formula/formula.hpp>

namespace mlr {

/// The matrix X and the vector y of a formula, for inspection or for other linear algebra.
template <Scalar T>
class BasicDesignMatrix {
 public:
  /// Learns `formula` from `frame`, with the weights, subset and contrasts of `options`, and builds
  /// X. Throws FormulaError if the formula or an option does not suit the frame's columns,
  /// DataError for an invalid value or if no row is left, and FitError if a limit of limits.hpp is
  /// exceeded.
  BasicDesignMatrix(const BasicFormula<T>& formula, const BasicDataFrame<T>& frame,
                    const DesignOptions& options = {});

  /// One row for each kept row, and one column for each coefficient.
  const Matrix<T>& X() const { return encoded_.x; }  // NOLINT(readability-identifier-naming)

  /// The matrix for other rows, with the levels and constants learned here. A row that lacks an
  /// input is NaN. Throws DataError for an absent column, an unseen level or an infinite value.
  Matrix<T> X(const BasicDataFrame<T>& new_rows) const;  // NOLINT(readability-identifier-naming)

  /// The response, with any offset still in it. Each of these three is empty if there is none.
  const Vector<T>& y() const { return encoded_.y; }
  const Vector<T>& weights() const { return encoded_.weights; }
  const Vector<T>& offset() const { return encoded_.offset; }

  const std::vector<std::string>& column_names() const { return spec().coding().names; }

  /// The terms' labels.
  std::vector<std::string> terms() const;

  /// For each column its index in terms(), or nothing for the intercept.
  const std::vector<std::optional<std::size_t>>& column_terms() const {
    return spec().coding().term_of;
  }

  /// The frame's index of each row of X.
  std::vector<std::size_t> row_indices() const { return design_rows().original_rows(); }
  std::size_t dropped_as_missing() const { return design_rows().dropped_as_missing(); }

  const BasicDesignSpec<T>& spec() const { return design_rows().spec(); }

  /// The row names if the frame has them, the response, the columns of X, then "(offset)" and
  /// "(weights)".
  BasicDataFrame<T> to_frame() const;

 private:
  friend struct detail::Access;

  const detail::DesignRows<T>& design_rows() const {
    move_guard_.check("DesignMatrix");
    return rows_;
  }

  using Real = Working<T>;

  struct Encoded {
    Matrix<T> x;
    Vector<T> y;
    Vector<T> weights;
    Vector<T> offset;
  };

  static Encoded encode(const detail::DesignRows<T>& rows, bool with_response);

  detail::MoveGuard<> move_guard_;
  detail::DesignRows<T> rows_;
  Encoded encoded_;
};

using DesignMatrix = BasicDesignMatrix<double>;

}  // namespace mlr

#include <mlr/design/impl/design_matrix.hpp>
