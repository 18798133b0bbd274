#pragma once

// Plots as self-contained SVG text, a residual plot for terminals, and a report in one HTML file.

#include <mlr/diagnostics.hpp>
#include <mlr/report/html_report.hpp>
#include <mlr/report/plot/plots.hpp>
#include <mlr/report/results/step_text.hpp>
