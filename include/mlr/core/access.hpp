#pragma once

#include <cstddef>
#include <utility>

namespace mlr::detail {

/// The one friend of the public classes. Through it the library's other layers reach what users
/// must not; each private member documents itself.
struct Access {
  /// Calls a private constructor.
  template <class Object, class... Arguments>
  static Object make(Arguments&&... arguments) {
    return Object(std::forward<Arguments>(arguments)...);
  }

  // Fits.
  static auto solution(const auto& fit) -> decltype(fit.solution()) { return fit.solution(); }
  static decltype(auto) sandwich(const auto& fit) { return fit.sandwich(); }
  static decltype(auto) statistics(const auto& fit) { return fit.statistics(); }
  static decltype(auto) basis(const auto& fit) { return fit.basis(); }
  static decltype(auto) covariance(const auto& fit) { return fit.covariance(); }
  static auto result(const auto& fit) { return fit.result(); }

  // Models and design matrices.
  static decltype(auto) design_rows(const auto& model) { return model.design_rows(); }

  // Design specifications.
  static decltype(auto) learned(const auto& spec) { return spec.learned(); }
  static decltype(auto) layout(const auto& spec) { return spec.layout(); }
  static decltype(auto) design_layout(const auto& spec) { return spec.design_layout(); }
  static auto& transform(auto& variable) { return variable.transform_; }
  static auto& column_map(auto& coding) { return coding.map_; }

  // Columns.
  static decltype(auto) spellings(const auto& column) { return column.spellings(); }
  static auto spelling(const auto& column, std::size_t row) { return column.spelling(row); }
  static auto with_spellings(const auto& column, auto spellings) {
    return column.with_spellings(std::move(spellings));
  }
  static auto with_shared_spellings(const auto& column, auto spellings) {
    return column.with_shared_spellings(std::move(spellings));
  }

  // Streams.
  static decltype(auto) stream_data(const auto& state) { return state.stream_data(); }
  static auto exact_magnitude(const auto& cell) { return cell.exact_magnitude_; }
  static auto exact_time(const auto& cell) { return cell.exact_time_; }
};

}  // namespace mlr::detail
