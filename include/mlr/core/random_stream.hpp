#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace mlr::detail {

/// The random numbers of one replicate: SplitMix64 (Steele, Lea and Flood 2014, "Fast splittable
/// pseudorandom number generators"). Draw i, from 1, is mix(s + i * increment) modulo 2^64, where
///
///   s = mix(mix(seed) + replicate * increment).
///
/// It uses only integer arithmetic, so every platform draws the same values.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t replicate)
      : state_(mix(mix(seed) + replicate * increment)) {}

  std::uint64_t draw_bits() { return mix(state_ += increment); }

  /// Uniform on [0, bound), for `bound` from 1 to 2^32: floor(u * bound / 2^32) for a 32-bit u,
  /// rejected if u * bound mod 2^32 < 2^32 mod bound (Lemire 2019, "Fast random integer generation
  /// in an interval").
  std::size_t draw_index(std::uint64_t bound) {
    constexpr std::uint64_t range = std::uint64_t{1} << 32U;
    while (true) {
      const std::uint64_t product = (draw_bits() >> 32U) * bound;
      const std::uint64_t low = product % range;
      if (low >= bound || low >= range % bound) return static_cast<std::size_t>(product / range);
    }
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;  ///< 2^64 / the golden ratio.

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ z >> 30U) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27U) * 0x94d049bb133111eb;
    return z ^ z >> 31U;
  }

  std::uint64_t state_;
};

/// Writes `values` to `out` in random order by the Fisher-Yates shuffle (Knuth, The Art of Computer
/// Programming, section 3.4.2). `out` may be `values.data()`. `draw_index(n)` is uniform on [0, n).
/// Unlike std::shuffle, it gives the same order with every standard library.
template <std::copyable Value, std::invocable<std::size_t> DrawIndex>
void shuffle_values(std::span<const Value> values, Value* out, DrawIndex draw_index) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    out[i] = values[i];
    std::swap(out[i], out[draw_index(i + 1)]);
  }
}

}  // namespace mlr::detail
