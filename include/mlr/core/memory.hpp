#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// Advises the kernel to back untouched `memory` by huge pages: the page faults of a long result
/// can take longer than computing it.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// An uninitialised vector of `rows` values, in huge pages if it is long.
template <Scalar T>
Vector<T> allocate_vector(std::size_t rows) {
  Vector<T> values(to_index(rows));
  prefer_huge_pages(values.data(), rows * sizeof(T));
  return values;
}

/// `values.reserve(count)`, in huge pages if that is long.
template <std::movable Value>
MLR_NOINLINE void reserve_large(std::vector<Value>& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), values.capacity() * sizeof(Value));
}

/// `count` copies of `value`, in huge pages if that is long.
template <std::semiregular Value>
MLR_NOINLINE std::vector<Value> make_large_vector(std::size_t count, const Value& value) {
  std::vector<Value> values;
  reserve_large(values, count);
  values.assign(count, value);
  return values;
}

/// Clears a buffer that will be refilled. If another core has read it, one memset regains ownership
/// of its cache lines much faster than the refill would, with one stall for each line.
template <std::semiregular Value>
  requires std::is_trivially_copyable_v<Value>
void clear_for_reuse(std::vector<Value>& buffer) {
  if (!buffer.empty()) std::memset(buffer.data(), 0, buffer.size() * sizeof(Value));
  buffer.clear();
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/memory.ipp>
#endif
