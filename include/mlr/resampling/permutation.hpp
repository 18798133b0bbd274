#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {

struct PermutationOptions {
  /// The terms or coefficients that are tested together. By default, all but the intercept.
  std::vector<std::string> terms{};
  Index permutations = 9999;  ///< At least 1.
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 means every core that the process may use. Results do not depend on it.
};

template <Scalar T>
struct BasicPermutationTest {
  T statistic = missing<T>;  ///< The usual F.
  Index df1 = 0;
  Index df2 = 0;
  /// (1 + the number of permutations with at least this F) / (1 + `permutations`).
  T p_value = missing<T>;
  Index permutations = 0;

  BasicDataFrame<T> to_frame() const;
};

using PermutationTest = BasicPermutationTest<double>;

/// Tests that some terms have no effect, given the others, by permuting the weighted residuals of
/// the model without them (Freedman-Lane). The statistic and p-value are NaN if the F is undefined.
///
/// Throws an Error for an unknown name, and FitError for fewer than 1 permutation, for a model with
/// robust errors, and if the terms are none or include the intercept.
template <Scalar T>
BasicPermutationTest<T> permutation_test(const BasicLinearModel<T>& model,
                                         const PermutationOptions& options = {});

}  // namespace mlr

#include <mlr/resampling/impl/permutation.hpp>
