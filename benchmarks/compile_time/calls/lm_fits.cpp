// The calls of <mlr/lm.hpp> for fitting, prediction and printing.

#include <cstddef>
#include <ostream>
#include <span>

#include <mlr/lm.hpp>

#include "print_each.hpp"

namespace calls {

double fit_models(const mlr::DataFrame& data, const mlr::DesignMatrix& design) {
  const mlr::LinearModel model = mlr::lm("y ~ x", data);
  const mlr::LinearFit fit = mlr::lm_fit("y ~ x", data);
  return mlr::lm("y ~ x", data, {.cluster = "g"}).sigma() + mlr::lm(design).sigma() +
         mlr::lm_fit("y ~ x", data, {.weights = "w"}).sigma() + mlr::lm_fit(fit, data).sigma() +
         model.refit(data).sigma();
}

double read_statistics(const mlr::LinearFit& fit) {
  return fit.coefficients()[0] + fit.std_errors()[0] + fit.t_values()[0] + fit.p_values()[0] +
         fit.coefficient(0).p_value + fit.coefficient("x").p_value + fit.vcov()(0, 0) +
         fit.vcov({"x", "z"})(0, 0) + fit.confint(0.9)(0, 0) + fit.rss() + fit.ess() + fit.tss() +
         fit.r_squared() + fit.adjusted_r_squared() + fit.f_test().p_value + fit.log_likelihood() +
         fit.aic() + fit.bic() +
         static_cast<double>(fit.nobs() + fit.rank() + fit.df_residual() + fit.df_inference() +
                             fit.coefficient_index("x"));
}

double read_rows(const mlr::LinearModel& model) {
  return model.fitted()[0] + model.weighted_residuals()[0] + model.response()[0] +
         model.weights()[0] + model.align(model.residuals())[0] +
         static_cast<double>(model.row_indices()[0] + model.row_name(0).size());
}

std::size_t describe_fits(const mlr::LinearFit& fit, const mlr::LinearModel& model) {
  mlr::ModelTable table = mlr::side_by_side(fit, model);
  return fit.warnings().size() + fit.summary().to_frame().rows() + model.summary().names.size() +
         table.add("third", fit).to_frame().rows();
}

double predict_rows(const mlr::LinearFit& fit, const mlr::DataFrame& rows,
                    std::span<const double> row) {
  mlr::BoundPredictor predictor(fit, {"x", "g"});
  const mlr::Prediction prediction = fit.predict(rows, {.interval = mlr::Interval::prediction});
  return fit.predict(rows)[0] + static_cast<double>(prediction.to_frame().rows()) + predictor(row) +
         predictor(1.5, predictor.code("g", "a"));
}

void print_model(std::ostream& out, mlr::Format format, const mlr::LinearModel& model,
                 const mlr::LinearFit& fit, const mlr::DataFrame& data) {
  const mlr::Summary summary = model.summary();
  const mlr::Equation equation = model.equation({{"cyl", "6"}});
  const mlr::Interpretation interpretation = model.interpret();
  print_each(out, format, model, fit, data, summary, equation, interpretation);
  out << mlr::to_string(data, format, 3) << mlr::to_string(equation, format, 3)
      << equation.to_frame() << interpretation.to_frame()
      << mlr::render(mlr::coefficient_table(summary), format) << mlr::escape("a & b", format);
}

}  // namespace calls
