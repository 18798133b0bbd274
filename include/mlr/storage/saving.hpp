#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

#include <mlr/model/linear_fit.hpp>
#include <mlr/online/streams/streaming_lm.hpp>
#include <mlr/storage/files.hpp>
#include <mlr/storage/functions.hpp>
#include <mlr/storage/limits.hpp>

namespace mlr {

/// A fit or model as the text of a saved file, which holds no training rows. Throws DataError past
/// `max_saved_bytes` or `max_saved_step_depth`.
template <Scalar T>
std::string to_json(const BasicLinearFit<T>& fit);

/// The same for a checkpoint: the formula, options and state of `stream`.
template <Scalar T>
std::string to_json(const BasicStreamingLm<T>& stream);

template <class Value>
concept Savable = requires(const Value& value) { mlr::to_json(value); };

/// Replaces the file at `path` atomically, and waits until it is on the disk. Throws DataError if
/// that fails, and leaves any earlier file as it was.
template <Savable Value>
void save(const Value& value, const std::filesystem::path& path) {
  detail::storage::write_file(mlr::to_json(value), path);
}

/// Writes and flushes. Throws DataError if `out` fails.
template <Savable Value>
void save(const Value& value, std::ostream& out) {
  detail::storage::write_file(mlr::to_json(value), out);
}

/// The fit that `text` holds. `T` is the type that was saved. `functions` are those of your own
/// that the formula calls; a formula that defines them may be passed.
///
/// This and the other loaders throw DataError if the file is unreadable or damaged, has a newer
/// version, holds another kind of object or scalar type, or needs a function that is not supplied.
template <Scalar T = double>
BasicLinearFit<T> fit_from_json(std::string_view text,
                                const std::type_identity_t<BasicFunctions<T>>& functions = {});

template <Scalar T = double>
BasicLinearFit<T> load_fit(const std::filesystem::path& path,
                           const std::type_identity_t<BasicFunctions<T>>& functions = {});

/// Reads `in` to its end.
template <Scalar T = double>
BasicLinearFit<T> load_fit(std::istream& in,
                           const std::type_identity_t<BasicFunctions<T>>& functions = {});

/// Resumes a stream. Its `rows()` is the number of rows added before it was saved.
template <Scalar T = double>
BasicStreamingLm<T> stream_from_json(std::string_view text,
                                     const std::type_identity_t<BasicFunctions<T>>& functions = {});

template <Scalar T = double>
BasicStreamingLm<T> load_stream(const std::filesystem::path& path,
                                const std::type_identity_t<BasicFunctions<T>>& functions = {});

/// Reads `in` to its end.
template <Scalar T = double>
BasicStreamingLm<T> load_stream(std::istream& in,
                                const std::type_identity_t<BasicFunctions<T>>& functions = {});

}  // namespace mlr

#include <mlr/storage/impl/saving.hpp>
