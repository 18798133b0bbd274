#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/contrast.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/transforms/argument_matching.hpp>
#include <mlr/design/transforms/compiler.hpp>

// Compiles C(object, contr, how.many, base), whose `contr` names a contrast and has no value.
namespace mlr::detail {

template <Scalar Real>
Contrast::Kind get_default_contrast(const Transform<Real>& factor) {
  return factor.ordered ? Contrast::Kind::polynomial : Contrast::Kind::treatment;
}

/// Sets the baseline of `contrast` to the level, given by label or number, that `base` evaluates
/// to.
template <Scalar T>
MLR_COLD void compile_baseline(const Compiler<T>& compiler, const Expression& base,
                               std::span<const std::string> levels, Contrast& contrast) {
  Transform<Working<T>> value;
  const Operand<T> operand = compiler.compile(base, value);
  if (contrast.kind != Contrast::Kind::treatment)
    operand.fail("is a baseline, which only treatment coding has");
  contrast.baseline =
      value.has_labels() ? operand.get_string() : levels[operand.get_integer(1, levels.size()) - 1];
}

/// Compiles a contrast's name, with or without R's prefix "contr.", or a call such as
/// contr.treatment(3, base = 2). As in R, a call has no labels, so its columns are numbered.
template <Scalar T>
MLR_COLD void compile_contrast(const Compiler<T>& compiler, const Expression& source,
                               std::span<const std::string> levels, Contrast& contrast) {
  using Kind = Contrast::Kind;
  constexpr std::array kinds = {Kind::treatment, Kind::sum, Kind::helmert, Kind::polynomial,
                                Kind::treatment};
  const std::vector<std::string> names = split_words("treatment sum helmert poly SAS");
  constexpr std::string_view prefix = "contr.";
  std::string_view name = source.text;
  if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  const std::size_t index = find_index(names, name);
  if (index == names.size()) {
    throw_formula_error(
        compiler.text(), source.position,
        concat({"there is no contrast ", Quoted{deparse(source)}, suggest_name(name, names)}));
  }
  contrast.kind = kinds[index];
  if (name == "SAS") contrast.baseline.emplace(levels.back());
  if (source.kind != Expression::Kind::call) return;
  contrast.numbered = true;
  const std::vector<std::string> parameters = match_arguments(compiler.text(), source, "n base");
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i] == "base") {
      compile_baseline(compiler, source.arguments[i], levels, contrast);
      continue;
    }
    Transform<Working<T>> value;
    const Operand<T> count = compiler.compile(source.arguments[i], value);
    if (count.get_number() != static_cast<Working<T>>(levels.size()))
      count.fail(concat({"must be the number of levels, ", levels.size()}));
  }
}

/// Compiles `call` into the transform and the contrast of `variable`, which are
/// default-constructed.
template <Scalar T>
MLR_COLD void compile_contrast_call(const Compiler<T>& compiler, const Expression& call,
                                    DesignVariable<Working<T>>& variable) {
  const std::vector<std::string> parameters =
      match_arguments(compiler.text(), call, "object contr how.many base");
  const auto find_argument = [&](const char* parameter) {
    const std::size_t i = find_index(parameters, parameter);
    return i < parameters.size() ? &call.arguments[i] : nullptr;
  };
  const Expression* const source = find_argument("object");
  if (source == nullptr) throw_formula_error(compiler.text(), call.position, "C() needs a factor");
  Transform<Working<T>>& factor = Access::transform(variable);
  const Operand<T> object = compiler.compile(*source, factor, /*is_nested=*/true);
  if (factor.kind == ValueKind::number) object.fail("holds numbers; put factor() around it");
  if (!object.get_variable().has_labels()) convert_logical_to_factor(factor);
  const std::span<const std::string> levels = factor.labels;
  // The learner reports a factor of one level.
  if (levels.size() < 2 || compiler.is_provisional()) return;

  Contrast& contrast = variable.contrast;
  contrast.kind = get_default_contrast(factor);
  if (const Expression* name = find_argument("contr"))
    compile_contrast(compiler, *name, levels, contrast);
  if (const Expression* base = find_argument("base"))
    compile_baseline(compiler, *base, levels, contrast);
  if (const Expression* count = find_argument("how.many")) {
    Transform<Working<T>> value;
    contrast.how_many = compiler.compile(*count, value).get_integer(1, levels.size() - 1);
  }
}

MLR_INSTANTIATE(TRANSFORMS, void compile_contrast_call(const Compiler<double>&, const Expression&,
                                                       DesignVariable<double>&));

}  // namespace mlr::detail
