#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/levels.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/design/transforms/vector_functions.hpp>

// Compiles the functions whose result depends on one row at a time.
namespace mlr::detail {

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_identity(const Call<T>& call) {
  return *call["x"].value;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_math_function(const Call<T>& call) {
  return apply_builtin(call["x"].get_numeric(), call.name());
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_log(const Call<T>& call) {
  Transform<Working<T>>& x = call["x"].get_numeric();
  if (call.find("base") == nullptr) return apply_builtin(x, "log");
  const Working<T> base = call["base"].get_number();
  if (base == 10) return apply_builtin(x, "log10");
  if (base == 2) return apply_builtin(x, "log2");
  if (base <= 0) call["base"].fail("must be positive");
  return apply_operation(call.fold(apply_builtin(x, "log")), Operation::divide, std::log(base));
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_round(const Call<T>& call) {
  const Operand<T>* const digits = call.find("digits");
  Transform<Working<T>>& x = apply_builtin(call["x"].get_numeric(), "round");
  return add_argument(x, digits != nullptr ? digits->get_number() : 0);
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_is_na(const Call<T>& call) {
  return apply_builtin(call["x"].get_column(), "is.na");
}

/// True if all labels of `column` are numbers. Throws DataError if most of them are, but not all.
template <Scalar T>
MLR_COLD bool has_numeric_labels(const Call<T>& call, const Transform<Working<T>>& column) {
  std::size_t invalid_count = 0;
  std::string_view first_invalid;
  for (const std::string& label : column.labels) {
    if (is_missing(parse_number_label<Working<T>>(label)) && invalid_count++ == 0)
      first_invalid = label;
  }
  if (2 * invalid_count >= column.labels.size()) return false;
  if (invalid_count == 0) return true;
  call.fail_on_data(concat({"has the label ", Quoted{first_invalid},
                            " among numbers; correct it, or for the positions of the levels write ",
                            call.name(), "(factor(", deparse_name(column.name), "))"}));
}

/// A column whose labels are numbers gives those numbers. Any other label becomes the index of its
/// level, counting from 1.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_as_numeric(const Call<T>& call) {
  using Real = Working<T>;
  const Operand<T>& operand = call["x"];
  Transform<Real>& x = operand.get_column();
  if (x.has_labels() && operand.is_column_name() && has_numeric_labels(call, x)) {
    apply_label_parser(x, number_parser);
  } else if (x.has_labels()) {
    if (x.is_constant()) operand.fail("is text; write the number without quotes");
    if (!operand.has_fixed_levels()) call.require_all_levels();
    return apply_recoding(x, make_sequence<Real>(1, 1, x.labels.size()), missing<Real>);
  }
  x.kind = ValueKind::number;
  x.time_unit = TimeUnit::none;
  return call.name() == "as.integer" ? apply_builtin(x, "trunc") : x;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_as_logical(const Call<T>& call) {
  return add_argument(apply_builtin(call["x"].get_numeric(), "!="), 0);
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_ifelse(const Call<T>& call) {
  using Real = Working<T>;
  Transform<Real>& x = apply_operation(call["test"].get_numeric(), Operation::choose);
  const Transform<Real>& yes = *call["yes"].value;
  const Transform<Real>& no = *call["no"].value;
  if (yes.kind == no.kind) x.kind = yes.kind;
  if (yes.has_labels() || no.has_labels()) {
    add_labels(set_labels(x, std::vector(yes.labels), /*ordered=*/false).labels, no.labels);
    sort_levels(x.labels, {});
  }
  for (const char* parameter : {"yes", "no"}) {
    const Operand<T>& branch = call[parameter];
    Transform<Real>& value = *branch.value;
    if (value.has_labels()) {
      call.fold(set_levels(value, std::vector(x.labels)));
    } else if (x.has_labels() && !(value.is_constant() && is_missing(value.constants[0]))) {
      branch.fail("is a number, but the other branch of ifelse() holds labels");
    }
    add_argument(x, branch.get_column());
  }
  return x;
}

/// pmin() and pmax().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_row_extremum(const Call<T>& call) {
  const std::vector<Operand<T>> operands = call.list_variadic();
  call.validate_basis_size(operands.size(), "arguments");
  Transform<Working<T>>& x = operands[0].get_numeric();
  for (std::size_t i = 1; i < operands.size(); ++i)
    call.fold(add_argument(apply_builtin(x, call.name()), operands[i].get_numeric()));
  return x;
}

}  // namespace mlr::detail
