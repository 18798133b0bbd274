// All units of mlr::compiled as one, for a build without CMake.

#if !defined(MLR_COMPILED)
#define MLR_COMPILED
#endif

// Every unit must be named before the first header is read.
#define MLR_UNIT_COVARIANCE MLR_CURRENT_UNIT
#define MLR_UNIT_CSV MLR_CURRENT_UNIT
#define MLR_UNIT_DATA MLR_CURRENT_UNIT
#define MLR_UNIT_DECOMPOSITIONS MLR_CURRENT_UNIT
#define MLR_UNIT_DESCRIPTION MLR_CURRENT_UNIT
#define MLR_UNIT_DESIGN MLR_CURRENT_UNIT
#define MLR_UNIT_DIAGNOSTICS MLR_CURRENT_UNIT
#define MLR_UNIT_DISTRIBUTIONS MLR_CURRENT_UNIT
#define MLR_UNIT_FORMULA MLR_CURRENT_UNIT
#define MLR_UNIT_GROUPS MLR_CURRENT_UNIT
#define MLR_UNIT_HYPOTHESES MLR_CURRENT_UNIT
#define MLR_UNIT_KERNELS MLR_CURRENT_UNIT
#define MLR_UNIT_MODEL MLR_CURRENT_UNIT
#define MLR_UNIT_OLS MLR_CURRENT_UNIT
#define MLR_UNIT_PLOT MLR_CURRENT_UNIT
#define MLR_UNIT_REPORT MLR_CURRENT_UNIT
#define MLR_UNIT_RESAMPLING MLR_CURRENT_UNIT
#define MLR_UNIT_SELECTION MLR_CURRENT_UNIT
#define MLR_UNIT_SOLVER MLR_CURRENT_UNIT
#define MLR_UNIT_STORAGE MLR_CURRENT_UNIT
#define MLR_UNIT_STREAMS MLR_CURRENT_UNIT
#define MLR_UNIT_TRANSFORMS MLR_CURRENT_UNIT
#define MLR_UNIT_WINDOWS MLR_CURRENT_UNIT

#include "compiled/abi_guard.cpp"
#include "compiled/covariance.cpp"
#include "compiled/csv.cpp"
#include "compiled/data.cpp"
#include "compiled/decompositions.cpp"
#include "compiled/description.cpp"
#include "compiled/design.cpp"
#include "compiled/diagnostics.cpp"
#include "compiled/distributions.cpp"
#include "compiled/formula.cpp"
#include "compiled/groups.cpp"
#include "compiled/hypotheses.cpp"
#include "compiled/kernels.cpp"
#include "compiled/model.cpp"
#include "compiled/ols.cpp"
#include "compiled/plot.cpp"
#include "compiled/report.cpp"
#include "compiled/resampling.cpp"
#include "compiled/selection.cpp"
#include "compiled/solver.cpp"
#include "compiled/storage.cpp"
#include "compiled/streams.cpp"
#include "compiled/transforms.cpp"
#include "compiled/windows.cpp"
