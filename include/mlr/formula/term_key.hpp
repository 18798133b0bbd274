#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <mlr/core/text.hpp>

namespace mlr::detail {

/// The ascending indices of a term's variables. A string, so that it can be hashed, and so that a
/// short one needs no allocation.
using TermKey = std::string;
using TermKeys = std::vector<TermKey>;

inline std::size_t get_degree(const TermKey& key) { return key.size() / sizeof(std::uint32_t); }

inline std::size_t get_variable(const TermKey& key, std::size_t k) {
  std::uint32_t index = 0;
  std::memcpy(&index, key.data() + k * sizeof index, sizeof index);
  return index;
}

inline void append_variable(TermKey& key, std::size_t variable) {
  const auto index = static_cast<std::uint32_t>(variable);
  append_text(key, {reinterpret_cast<const char*>(&index), sizeof index});
}

}  // namespace mlr::detail
