#pragma once

#include <cerrno>
#include <cstddef>
#include <exception>
#include <ios>
#include <optional>
#include <streambuf>
#include <system_error>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/text.hpp>

// Seeking and reading on any stream buffer, however it reports a failure.
namespace mlr::detail::csv {

/// Empty if `seek` fails. Standard buffers then return -1; those of Boost.Iostreams throw.
MLR_NOINLINE inline std::optional<std::streampos> try_seek(FunctionRef<std::streampos()> seek) {
  try {
    const std::streampos position = seek();
    return position == std::streampos(-1) ? std::nullopt : std::optional(position);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

inline std::optional<std::streampos> get_position(std::streambuf& buffer) {
  return try_seek([&] { return buffer.pubseekoff(0, std::ios::cur, std::ios::in); });
}

inline std::optional<std::streampos> seek_to_end(std::streambuf& buffer) {
  return try_seek([&] { return buffer.pubseekoff(0, std::ios::end, std::ios::in); });
}

/// `position` must come from `get_position`. False if the seek fails.
inline bool seek_to(std::streambuf& buffer, std::streampos position) {
  return try_seek([&] { return buffer.pubseekpos(position, std::ios::in); }).has_value();
}

/// Reads `size` bytes, or fewer only at the end of the stream. Throws DataError if a read fails.
///
/// A buffer over C's stdio, as that of std::cin is, returns a short count alike for the end of the
/// file, a signal and an error, and only errno tells them apart. But a successful call may set
/// errno too. So a short read is retried, and errno is a failure if two empty reads in succession
/// set it, or if it is an error that the system may report only once.
MLR_NOINLINE inline std::size_t read_fully(std::streambuf& buffer, char* to, std::size_t size) {
  std::size_t total = 0;
  for (bool has_failed = false;;) {
    std::streamsize count = 0;
    errno = 0;
    try {
      count = buffer.sgetn(to + total, static_cast<std::streamsize>(size - total));
    } catch (const std::ios::failure& failure) {
      throw_error<DataError>({"reading failed: ", failure.what()});
    }
    const int error = errno;
    total += static_cast<std::size_t>(count);
    if (total == size || (count == 0 && error == 0)) return total;
    const bool fails = count == 0 && error != EINTR;
    if ((fails && has_failed) || error == EIO || error == ECONNRESET || error == ETIMEDOUT) {
      throw_error<DataError>({"reading failed: ", std::generic_category().message(error)});
    }
    has_failed = fails;
  }
}

}  // namespace mlr::detail::csv
