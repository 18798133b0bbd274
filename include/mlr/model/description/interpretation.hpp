#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>

namespace mlr {

template <Scalar T>
struct BasicInterpretationRow {
  std::string term{};  ///< The coefficient's name.
  T estimate = missing<T>;
  T p_value = missing<T>;
  std::optional<bool> significant{};  ///< Empty if no test is possible or meaningful.
  std::string sentence{};
};

/// What each coefficient means, in words.
template <Scalar T>
struct BasicInterpretation {
  double alpha = 0.05;  ///< The significance level.
  std::vector<BasicInterpretationRow<T>> rows{};

  /// The columns term, estimate, p_value and sentence, with one row for each coefficient.
  BasicDataFrame<T> to_frame() const;
};

using InterpretationRow = BasicInterpretationRow<double>;
using Interpretation = BasicInterpretation<double>;

}  // namespace mlr

#include <mlr/model/description/impl/interpretation.hpp>
