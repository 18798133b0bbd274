#define MLR_UNIT_PLOT MLR_CURRENT_UNIT

#include <mlr/plot.hpp>
#include <mlr/report/impl/html_report.ipp>
#include <mlr/report/plot/impl/coefficient_plots.ipp>
#include <mlr/report/plot/impl/fit_plot.ipp>
#include <mlr/report/plot/impl/histogram.ipp>
#include <mlr/report/plot/impl/residual_plots.ipp>
#include <mlr/report/plot/impl/text_plot.ipp>
