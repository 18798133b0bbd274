# Sets mlr_version from the one place that states it.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../include/mlr/core/version.hpp mlr_version REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" mlr_version "${mlr_version}")
