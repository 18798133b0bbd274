#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include <mlr/design/option_expression.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/storage/encoding/field.hpp>
#include <mlr/storage/encoding/writer.hpp>
#include <mlr/storage/functions.hpp>

namespace mlr::detail::storage {

using Arities = std::map<std::string, std::size_t>;

/// The user's functions that a formula or its options call.
template <Scalar T>
Arities find_called_functions(const BasicFormula<T>& formula, const LmOptions& options) {
  Arities called;
  const auto collect_call = [&](const Expression& node) {
    const auto* function = formula.function(node.text);
    if (node.kind == Expression::Kind::call && function != nullptr)
      called[function->name] = function->arity;
  };
  const ParsedFormula parsed = parse_formula(formula.text());
  if (parsed.response) for_each_node(*parsed.response, collect_call);
  for_each_node(parsed.predictors, collect_call);
  if (!options.subset.empty()) {
    const Expression subset = parse_expression(options.subset);
    for_each_node(subset, collect_call);
  }
  for (const std::string& text : {options.weights, options.cluster, options.second_cluster}) {
    if (text.empty()) continue;
    if (const auto expression = try_parse_expression(text))
      for_each_node(*expression, collect_call);
  }
  return called;
}

template <Scalar T>
void write_functions(Json& out, const BasicFormula<T>& formula, const LmOptions& options) {
  write_list(out, find_called_functions(formula, options), [](Json& entry, const auto& function) {
    write_member(entry, "name", function.first);
    write_member(entry, "arguments", function.second);
  });
}

template <Scalar T>
BasicFormula<T> read_formula(const Field& top, const LmOptions& options,
                             const BasicFunctions<T>& functions) {
  const Field text = top["formula"];
  BasicFormula<T> formula = text.validate([&] { return functions.formula(text.read_text()); });
  text.require(formula.has_response(), "has no response");
  Arities supplied =
      top["options"].validate([&] { return find_called_functions(formula, options); });
  const Field saved = top["functions"];
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const std::string name = saved.item(i)["name"].read_text();
    const std::size_t arity = saved.item(i)["arguments"].read_count(1, max_function_arity);
    if (supplied[name] != arity) {
      throw_error<DataError>({"its formula calls your own function ", Quoted{name}, " of ", arity,
                              arity == 1 ? " argument" : " arguments",
                              (", which a file cannot hold; supply it again, as in "
                               "Functions().define(name, function)")});
    }
    supplied.erase(name);
  }
  if (supplied.empty()) return formula;
  throw_error<DataError>(
      {"its formula called the built-in ", Quoted{supplied.begin()->first},
       ", which a function that you supply would replace; leave that function out"});
}

}  // namespace mlr::detail::storage
