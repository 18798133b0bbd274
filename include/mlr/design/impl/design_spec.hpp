#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/design/term_coder.hpp>

namespace mlr {

template <Scalar T>
BasicDesignSpec<T>::BasicDesignSpec(detail::LearnedDesign<T>&& learned)
    : learned_(std::move(learned)),
      layout_(
          detail::compute_layout<Real>(learned_.terms, variables(), learned_.weights.has_value())),
      coding_(detail::TermCoder<Real>(learned_.terms, variables(), layout_,
                                      detail::make_contrast_columns<Real>)
                  .code(detail::list_term_indices(learned_.terms))) {}

template <Scalar T>
BasicDesignSpec<T>::BasicDesignSpec(const BasicDesignSpec&) = default;
template <Scalar T>
BasicDesignSpec<T>::BasicDesignSpec(BasicDesignSpec&&) noexcept = default;
template <Scalar T>
BasicDesignSpec<T>& BasicDesignSpec<T>::operator=(const BasicDesignSpec&) = default;
template <Scalar T>
BasicDesignSpec<T>& BasicDesignSpec<T>::operator=(BasicDesignSpec&&) noexcept = default;
template <Scalar T>
BasicDesignSpec<T>::~BasicDesignSpec() = default;

template <Scalar T>
std::string BasicDesignSpec<T>::response_name() const {
  return has_response() ? variables()[*terms().response].name : "";
}

template <Scalar T>
std::vector<std::string> BasicDesignSpec<T>::input_names() const {
  const std::vector<bool> is_used = learned().find_used_inputs(/*for_fit=*/false);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (is_used[i]) names.push_back(learned_.inputs[i].name);
  }
  return names;
}

template <Scalar T>
auto BasicDesignSpec<T>::coding(std::span<const std::size_t> term_indices,
                                ContrastChoice choice) const -> Coding<Real> {
  std::vector<std::size_t> order;
  for (std::size_t degree = 1; order.size() < term_indices.size(); ++degree) {
    for (const std::size_t t : term_indices) {
      if (terms().terms.at(t).variables.size() == degree) order.push_back(t);
    }
  }
  const auto make_contrast = choice == ContrastChoice::sum_to_zero
                                 ? detail::make_zero_sum_columns<Real>
                                 : detail::make_contrast_columns<Real>;
  return detail::TermCoder<Real>(terms(), variables(), layout_, make_contrast).code(order);
}

MLR_INSTANTIATE(DESIGN, class BasicDesignSpec<double>);

namespace detail {

template <Scalar T>
std::shared_ptr<const BasicDesignSpec<T>> make_design_spec(LearnedDesign<T>&& learned) {
  using Spec = const BasicDesignSpec<T>;
  // NOLINTNEXTLINE(modernize-make-shared): it cannot call the private constructor.
  return std::shared_ptr<Spec>(new Spec(Access::make<BasicDesignSpec<T>>(std::move(learned))));
}

MLR_INSTANTIATE(DESIGN,
                std::shared_ptr<const DesignSpec> make_design_spec(LearnedDesign<double>&&));

}  // namespace detail
}  // namespace mlr
