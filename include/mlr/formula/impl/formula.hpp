#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expansion.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/formula/update.hpp>
#include <mlr/formula/user_function.hpp>

namespace mlr {

template <Scalar T>
MLR_NOINLINE BasicFormula<T>::BasicFormula(const BasicFormula&) = default;
template <Scalar T>
MLR_NOINLINE BasicFormula<T>& BasicFormula<T>::operator=(const BasicFormula&) = default;
template <Scalar T>
MLR_NOINLINE BasicFormula<T>& BasicFormula<T>::operator=(BasicFormula&&) noexcept = default;
template <Scalar T>
MLR_NOINLINE BasicFormula<T>::~BasicFormula() = default;

template <Scalar T>
BasicFormula<T>::BasicFormula(std::string_view text)
    : parsed_(std::make_shared<const detail::ParsedFormula>(detail::parse_formula(text))) {}

template <Scalar T>
BasicFormula<T>::BasicFormula(std::string_view response,
                              const std::vector<std::string>& predictors) {
  std::string text =
      detail::concat({detail::deparse_name(response), predictors.empty() ? " ~ 1" : " ~ "});
  for (std::size_t i = 0; i < predictors.size(); ++i)
    text.append(i > 0 ? " + " : "") += detail::deparse_name(predictors[i]);
  parsed_ = std::make_shared<const detail::ParsedFormula>(detail::parse_formula(text));
}

template <Scalar T>
std::string BasicFormula<T>::to_string() const {
  return detail::deparse_formula(parsed());
}

template <Scalar T>
Terms BasicFormula<T>::terms(std::span<const std::string> column_names,
                             std::optional<std::size_t> row_name_column) const {
  return detail::expand_terms(parsed(), {column_names, row_name_column});
}

template <Scalar T>
BasicFormula<T> BasicFormula<T>::update(std::string_view change) const {
  return with_text(detail::apply_update(parsed(), change));
}

template <Scalar T>
BasicFormula<T> BasicFormula<T>::with_text(std::string_view text) const {
  BasicFormula changed(text);
  changed.functions_ = functions_;
  return changed;
}

template <Scalar T>
const UserFunction<T>* BasicFormula<T>::function(std::string_view name) const {
  for (const auto& defined : functions_) {
    if (defined->name == name) return defined.get();
  }
  return nullptr;
}

template <Scalar T>
std::vector<std::string> BasicFormula<T>::function_names() const {
  std::vector<std::string> names;
  names.reserve(functions_.size());
  for (const auto& defined : functions_) names.push_back(defined->name);
  return names;
}

template <Scalar T>
void BasicFormula<T>::add_function(UserFunction<T> function) {
  std::erase_if(functions_, [&](const auto& other) { return other->name == function.name; });
  functions_.push_back(std::make_shared<const UserFunction<T>>(std::move(function)));
}

MLR_INSTANTIATE(FORMULA, class BasicFormula<double>);

}  // namespace mlr
