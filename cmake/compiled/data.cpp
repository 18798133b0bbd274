#define MLR_UNIT_DATA MLR_CURRENT_UNIT

#include <mlr/core/impl/code_table.ipp>
#include <mlr/core/impl/column_names.ipp>
#include <mlr/core/impl/file_writer.ipp>
#include <mlr/core/impl/indices.ipp>
#include <mlr/core/impl/memory.ipp>
#include <mlr/core/impl/number_format.ipp>
#include <mlr/core/impl/ordered_set.ipp>
#include <mlr/core/impl/parallel.ipp>
#include <mlr/core/impl/paths.ipp>
#include <mlr/core/impl/text.ipp>
#include <mlr/core/quantiles.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/data/impl/cell_spellings.ipp>
#include <mlr/data/impl/cell_text.ipp>
#include <mlr/data/impl/integer_text.ipp>
#include <mlr/data/impl/keys.ipp>
#include <mlr/data/impl/label_set.ipp>
#include <mlr/data/impl/levels.ipp>
#include <mlr/data/impl/time_unit.ipp>
#include <mlr/data/keys.hpp>
