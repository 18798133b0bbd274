#pragma once

// Fits of rows that do not come as one frame: streams, files, groups and windows.

#include <mlr/groups/lm_by.hpp>
#include <mlr/lm.hpp>
#include <mlr/online/streams/lm_csv.hpp>
#include <mlr/online/streams/streaming_lm.hpp>
#include <mlr/online/windows/rolling.hpp>
#include <mlr/online/windows/rolling_lm.hpp>
#include <mlr/report/results/refit_text.hpp>
#include <mlr/resampling/bootstrap.hpp>
#include <mlr/resampling/permutation.hpp>
