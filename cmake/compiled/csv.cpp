#define MLR_UNIT_CSV MLR_CURRENT_UNIT

#include <mlr/csv/impl/dates.ipp>
#include <mlr/csv/impl/files.ipp>
#include <mlr/csv/impl/layout.ipp>
#include <mlr/csv/impl/numbers.ipp>
#include <mlr/csv/impl/read_csv.ipp>
#include <mlr/csv/impl/reader.ipp>
#include <mlr/csv/impl/write_csv.ipp>
