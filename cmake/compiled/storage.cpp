#define MLR_UNIT_STORAGE MLR_CURRENT_UNIT

#if __has_include(<nlohmann/json.hpp>)
#include <nlohmann/json.hpp>
#endif

// Without nlohmann-json 3.11 the unit is empty, and <mlr/json.hpp> cannot be used.
#if defined(NLOHMANN_JSON_VERSION_MAJOR) && \
    100 * NLOHMANN_JSON_VERSION_MAJOR + NLOHMANN_JSON_VERSION_MINOR >= 311
#include <mlr/storage/encoding/impl/document.ipp>
#include <mlr/storage/encoding/impl/field.ipp>
#include <mlr/storage/encoding/impl/writer.ipp>
#include <mlr/storage/impl/files.ipp>
#include <mlr/storage/parts/impl/saved_options.ipp>
#include <mlr/storage/parts/impl/saved_schema.ipp>
#include <mlr/storage/saving.hpp>
#endif
