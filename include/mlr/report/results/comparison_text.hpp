#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/report/results/selection_phrases.hpp>
#include <mlr/report/tables/table_builder.hpp>
#include <mlr/selection/compare.hpp>
#include <mlr/selection/cross_validation.hpp>
#include <mlr/selection/subsets/best_subsets.hpp>

namespace mlr::detail {

template <Scalar T>
void write_result(Document& out, const BasicComparison<T>& comparison) {
  using Row = BasicComparedModel<T>;
  const BestModels& best = comparison.best;
  TableBuilder<Row> table(comparison.rows, &Row::name);
  table.add_counts("Rank", &Row::rank);
  table.add("Sigma", &Row::sigma, measure_style);
  mark_best(table.add("R2", &Row::r_squared, r_squared_style), best.r_squared);
  mark_best(table.add("Adj. R2", &Row::adjusted_r_squared, r_squared_style),
            best.adjusted_r_squared);
  mark_best(table.add("AIC", &Row::aic, criterion_style), best.aic);
  mark_best(table.add("BIC", &Row::bic, criterion_style), best.bic);
  mark_best(table.add("PRESS", &Row::press, measure_style), best.press);
  table.legend = "* marks the best by each measure";
  out.add_paragraph({"Models compared ", describe_rows(comparison.nobs, 0)});
  for (const Row& row : comparison.rows) out.add_paragraph({row.name, ": ", row.formula});
  out.append({"\n"});
  out.add_table(table);
  write_adjustment(out, comparison.adjustment);
}

template <Scalar T>
void write_result(Document& out, const BasicBestSubsets<T>& subsets) {
  using Row = BasicSubset<T>;
  const auto mark_if = [&](Criterion criterion, TextColumn& column) {
    if (criterion == subsets.criterion) mark_best(column, subsets.best);
  };
  TableBuilder<Row> table(subsets.rows);
  table.add("RSS", &Row::rss, measure_style);
  table.add("R2", &Row::r_squared, r_squared_style);
  mark_if(Criterion::adjusted_r_squared,
          table.add("Adj. R2", &Row::adjusted_r_squared, r_squared_style));
  table.add("Cp", &Row::cp, criterion_style);
  mark_if(Criterion::aic, table.add("AIC", &Row::aic, criterion_style));
  mark_if(Criterion::bic, table.add("BIC", &Row::bic, criterion_style));
  table.legend = concat({"* marks the best by ", get_criterion_name(subsets.criterion)});
  out.add_paragraph({subsets.stopped_early ? "Stopped early: the best so far" : "The best model",
                     " of each size, ",
                     describe_rows(subsets.full.nobs(), subsets.full.dropped_as_missing())});
  for (const Row& row : subsets.rows) {
    table.row_names.push_back(std::to_string(row.size));
    out.add_paragraph({table.row_names.back(), ": ", row.formula});
  }
  out.append({"\n"});
  out.add_table(table);
  write_adjustment(out, subsets.adjustment);
}

template <Scalar T>
void write_result(Document& out, const BasicCrossValidation<T>& validation) {
  using Row = BasicHeldOutError<T>;
  std::vector<Row> rows = validation.folds;
  rows.push_back(static_cast<const Row&>(validation));
  TableBuilder<Row> table(rows);
  for (std::size_t k = 1; k < rows.size(); ++k) table.row_names.push_back(concat({"Fold ", k}));
  table.row_names.emplace_back("All");
  table.add_counts("Rows", &Row::predicted);
  table.add("RMSE", &Row::rmse, measure_style);
  table.add("MAE", &Row::mae, measure_style);
  if (validation.unpredicted > 0) {
    table.legend = concat({"Rows left out, as the other folds cannot estimate them: ",
                           to_size(validation.unpredicted)});
  }
  out.add_paragraph({"Cross-validation of ", validation.formula,
                     validation.clusters.empty() ? "" : ", holding out whole clusters of ",
                     validation.clusters, validation.stopped_early ? ", stopped early" : ""});
  out.append({"\n"});
  out.add_table(table);
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const Comparison&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const BestSubsets&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const CrossValidation&));

}  // namespace mlr::detail
