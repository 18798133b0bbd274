// The calls of <mlr/lm.hpp> for frames, CSV files, formulas and designs.

#include <chrono>
#include <cstddef>
#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include <mlr/lm.hpp>

namespace calls {

void call_csv(mlr::DataFrame& frame, std::istream& in, std::ostream& out) {
  frame = mlr::read_csv("in.csv");
  frame = mlr::read_csv(in, {.separator = ';', .types = {{"id", mlr::CsvType::factor}}});
  mlr::write_csv(frame, "out.csv");
  mlr::write_csv(frame, out);
}

void call_data_frame(mlr::DataFrame& frame, const std::vector<double>& numbers,
                     const std::vector<std::string>& labels,
                     const std::vector<std::chrono::sys_days>& dates, std::ostream& out) {
  frame.add("x", numbers).add("g", labels).add("day", dates).add("n", {1, 2, 3});
  frame.set("x", {1, 2.5, 3}).borrow("z", numbers).set_row_names("g");
  frame = frame.select({"x", "g"}).take({0, 1}).head();
  frame = frame.filter([](std::size_t row) { return row > 0; });
  frame = frame.filter(std::vector<bool>{true});
  out << frame.rows() << frame.cols() << frame.contains("x") << frame.position("x")
      << frame.find("x").has_value() << frame.numbers("x")[0] << frame.row_name(0);
}

void call_column(mlr::DataFrame& frame, const std::vector<double>& numbers,
                 const std::vector<std::size_t>& rows, std::ostream& out) {
  frame.add("a", mlr::Column::numeric(numbers).with_time_unit(mlr::TimeUnit::days));
  frame.add("b", mlr::Column::borrowed(numbers).owned().take(rows));
  frame.add("c", mlr::Column::logical({0, 1}).with_doubt("reason"));
  frame.add("d", mlr::Column::factor({0, 1}, {"low", "high"}).as_unusable("reason"));
  const mlr::Column& column = frame["d"];
  out << column.text(0) << column.label(0) << column.is_missing(0) << column.doubt()
      << column.codes()[0] << column.levels()[0] << frame["a"].values()[0];
}

void call_formula(const mlr::DataFrame& frame, const std::vector<std::size_t>& kept,
                  std::ostream& out) {
  mlr::Formula formula = "y ~ half(x) * g";
  formula.define("half", [](double x) { return x / 2; });
  const mlr::Terms terms = formula.terms(frame.names());
  out << formula.update(". ~ . - g") << formula.with_text("y ~ x") << mlr::Formula("y", {"a", "b"})
      << formula.has_response() << formula.function("half")->arity << formula.function_names()[0]
      << mlr::formula_text(terms, kept) << mlr::deparse(terms.variables[0].expression)
      << mlr::contains(terms.terms[0], terms.terms[1]);
}

std::size_t call_design_matrix(const mlr::DataFrame& data, const mlr::DataFrame& new_rows,
                               const mlr::DesignOptions& options, mlr::DesignMatrix& copy) {
  const mlr::DesignMatrix design("y ~ poly(x, 2) * g", data, options);
  copy = design;
  const auto cell_count = design.X().size() + design.X(new_rows).size() + design.y().size() +
                          design.weights().size() + design.offset().size();
  return static_cast<std::size_t>(cell_count) + copy.column_names().size() + design.terms().size() +
         design.column_terms().size() + design.row_indices().size() + design.dropped_as_missing() +
         design.spec().variables().size() + design.to_frame().rows();
}

std::size_t call_design_spec(const mlr::DesignSpec& spec, mlr::DesignSpec& copy) {
  copy = spec;
  const std::vector<std::size_t> term_indices = {0};
  const auto& variable = spec.variables().back();
  const bool has_all = spec.has_response() && spec.has_intercept() && spec.has_offset() &&
                       variable.is_categorical() && variable.is_plain();
  return copy.formula().text().size() + spec.terms().terms.size() + spec.response_name().size() +
         spec.weights_name().size() + spec.subset().size() + spec.input_names().size() +
         spec.coding().size() + spec.coding(term_indices, mlr::ContrastChoice::sum_to_zero).size() +
         variable.levels().size() + variable.size() + variable.column_name(0).size() +
         (has_all ? 1U : 0U);
}

mlr::Contrast call_contrast(int choice, const mlr::Matrix<double>& coding) {
  if (choice == 0) return mlr::Contrast::treatment();
  if (choice == 1) return mlr::Contrast::treatment("b");
  if (choice == 2) return mlr::Contrast::sum();
  if (choice == 3) return mlr::Contrast::helmert();
  if (choice == 4) return mlr::Contrast::polynomial();
  return mlr::Contrast::custom(coding);
}

}  // namespace calls
