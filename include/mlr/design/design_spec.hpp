#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/design/coding.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr {

/// A formula with everything that it learned from data: its terms, levels, contrasts and constants.
/// It is immutable and holds no rows. A fit's or a DesignMatrix's `spec()` returns one.
template <Scalar T>
class BasicDesignSpec {
 public:
  using Real = Working<T>;

  BasicDesignSpec(const BasicDesignSpec&);
  BasicDesignSpec(BasicDesignSpec&&) noexcept;
  BasicDesignSpec& operator=(const BasicDesignSpec&);
  BasicDesignSpec& operator=(BasicDesignSpec&&) noexcept;
  ~BasicDesignSpec();

  const BasicFormula<T>& formula() const { return learned_.formula; }

  /// Throws FitError if this object was moved from, as does each member that depends on the terms.
  const Terms& terms() const { return learned().terms; }

  /// One for each of `terms().variables`.
  const std::vector<DesignVariable<Real>>& variables() const { return learned_.variables; }

  bool has_response() const { return terms().response.has_value(); }
  bool has_intercept() const { return terms().intercept; }
  bool has_offset() const { return !terms().offsets.empty(); }

  /// The text of the response, the weights and the subset. Each is empty if there is none.
  std::string response_name() const;
  std::string weights_name() const { return learned_.weights ? learned_.weights->name : ""; }
  std::string subset() const { return learned_.subset ? learned_.subset->name : ""; }

  /// The names of the columns that prediction needs.
  std::vector<std::string> input_names() const;

  const Coding<Real>& coding() const { return coding_; }

  /// The coding of a new fit of only the terms `term_indices`, over the same raw columns. As in a
  /// formula, they are stably sorted by degree. Throws std::out_of_range unless each is less than
  /// `terms().terms.size()`, and FitError if the contrasts exceed `max_contrast_weights`.
  Coding<Real> coding(std::span<const std::size_t> term_indices,
                      ContrastChoice choice = ContrastChoice::as_specified) const;

 private:
  friend struct detail::Access;

  explicit BasicDesignSpec(detail::LearnedDesign<T>&& learned);

  /// Dense column 0 is always the constant, and the last is the response less the offsets.
  const detail::TileLayout& layout() const { return layout_.tile; }
  const detail::DesignLayout& design_layout() const { return layout_; }
  const detail::LearnedDesign<T>& learned() const {
    move_guard_.check("DesignSpec");
    return learned_;
  }

  detail::MoveGuard<> move_guard_;
  detail::LearnedDesign<T> learned_;
  detail::DesignLayout layout_;
  Coding<Real> coding_;
};

using DesignSpec = BasicDesignSpec<double>;

namespace detail {

/// Computes the layout and the coding of `learned`. Throws FitError if a contrast is invalid or a
/// limit of limits.hpp is exceeded.
template <Scalar T>
std::shared_ptr<const BasicDesignSpec<T>> make_design_spec(LearnedDesign<T>&& learned);

}  // namespace detail
}  // namespace mlr

#include <mlr/design/impl/design_spec.hpp>
