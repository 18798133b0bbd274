#define MLR_UNIT_REPORT MLR_CURRENT_UNIT

#include <mlr/report/markup/impl/document.ipp>
#include <mlr/report/markup/impl/escape.ipp>
#include <mlr/report/markup/impl/text_table.ipp>
#include <mlr/report/results/anova_text.hpp>
#include <mlr/report/results/comparison_text.hpp>
#include <mlr/report/results/diagnostics_text.hpp>
#include <mlr/report/results/equation_text.hpp>
#include <mlr/report/results/frame_text.hpp>
#include <mlr/report/results/impl/anova_text.ipp>
#include <mlr/report/results/impl/selection_phrases.ipp>
#include <mlr/report/results/inference_text.hpp>
#include <mlr/report/results/interpretation_text.hpp>
#include <mlr/report/results/model_table_text.hpp>
#include <mlr/report/results/refit_text.hpp>
#include <mlr/report/results/step_text.hpp>
#include <mlr/report/results/summary_text.hpp>
#include <mlr/report/tables/impl/statistic_format.ipp>
#include <mlr/report/tables/impl/summary_blocks.ipp>
#include <mlr/report/tables/impl/table_builder.ipp>
