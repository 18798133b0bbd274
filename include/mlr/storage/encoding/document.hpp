#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/storage/encoding/field.hpp>

// What every saved file has: a header with its version, kind and scalar type, and a checksum.
namespace mlr::detail::storage {

template <Scalar T>
constexpr std::string_view get_scalar_name() {
  if (std::same_as<T, float>) return "float";
  return std::same_as<T, double> ? "double" : "long double";
}

/// Appends a null member to the top level of a file, and returns it.
using AddMember = FunctionRef<Json&(const char*)>;

/// The text of a file, with one line for each member that `write_members` adds to the top level.
/// `kind` is "fit" or "stream". Throws DataError past `max_saved_bytes`.
std::string write_document(std::string_view kind, std::string_view scalar,
                           FunctionRef<void(AddMember)> write_members);

/// Throws DataError unless `text` is JSON within the limits, of a known version, and of this `kind`
/// and `scalar` type.
std::shared_ptr<const Json> read_document(std::string_view text, std::string_view kind,
                                          std::string_view scalar);

/// Call it last, because other checks can say which field is damaged. Memory safety does not depend
/// on it.
void verify_checksum(const Field& top);

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/encoding/impl/document.ipp>
#endif
