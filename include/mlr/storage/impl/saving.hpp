#pragma once

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

#include <mlr/core/config.hpp>
#include <mlr/core/paths.hpp>
#include <mlr/storage/saved_fit.hpp>
#include <mlr/storage/saved_stream.hpp>
#include <mlr/storage/saving.hpp>

namespace mlr {
namespace detail::storage {

/// Returns `action()`, and prefixes any DataError with "cannot `verb` `object`".
template <std::invocable Action>
auto with_error_context(const char* verb, std::string_view object, Action action) {
  try {
    return action();
  } catch (const DataError& error) {
    throw_error<DataError>({"cannot ", verb, " ", object, ": ", error.what()});
  }
}

}  // namespace detail::storage

template <Scalar T>
std::string to_json(const BasicLinearFit<T>& fit) {
  using namespace detail::storage;
  return with_error_context("save", "the fit", [&] { return write_fit(fit); });
}

template <Scalar T>
BasicLinearFit<T> fit_from_json(std::string_view text,
                                const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", "the fit", [&] { return read_fit(text, functions); });
}

template <Scalar T>
BasicLinearFit<T> load_fit(const std::filesystem::path& path,
                           const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", detail::quote_path(path),
                            [&] { return read_fit(read_file(path), functions); });
}

template <Scalar T>
BasicLinearFit<T> load_fit(std::istream& in,
                           const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", "the fit", [&] { return read_fit(read_file(in), functions); });
}

template <Scalar T>
std::string to_json(const BasicStreamingLm<T>& stream) {
  using namespace detail::storage;
  return with_error_context("save", "the stream", [&] { return write_stream(stream); });
}

template <Scalar T>
BasicStreamingLm<T> stream_from_json(std::string_view text,
                                     const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", "the stream", [&] { return read_stream(text, functions); });
}

template <Scalar T>
BasicStreamingLm<T> load_stream(const std::filesystem::path& path,
                                const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", detail::quote_path(path),
                            [&] { return read_stream(read_file(path), functions); });
}

template <Scalar T>
BasicStreamingLm<T> load_stream(std::istream& in,
                                const std::type_identity_t<BasicFunctions<T>>& functions) {
  using namespace detail::storage;
  return with_error_context("load", "the stream",
                            [&] { return read_stream(read_file(in), functions); });
}

MLR_INSTANTIATE(STORAGE, std::string to_json(const LinearFit&));
MLR_INSTANTIATE(STORAGE, LinearFit fit_from_json<double>(std::string_view, const Functions&));
MLR_INSTANTIATE(STORAGE,
                LinearFit load_fit<double>(const std::filesystem::path&, const Functions&));
MLR_INSTANTIATE(STORAGE, LinearFit load_fit<double>(std::istream&, const Functions&));
MLR_INSTANTIATE(STORAGE, std::string to_json(const StreamingLm&));
MLR_INSTANTIATE(STORAGE, StreamingLm stream_from_json<double>(std::string_view, const Functions&));
MLR_INSTANTIATE(STORAGE,
                StreamingLm load_stream<double>(const std::filesystem::path&, const Functions&));
MLR_INSTANTIATE(STORAGE, StreamingLm load_stream<double>(std::istream&, const Functions&));

}  // namespace mlr
