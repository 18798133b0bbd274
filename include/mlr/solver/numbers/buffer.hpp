#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/solver/numbers/arena.hpp>
#include <mlr/solver/numbers/double_word.hpp>
#include <mlr/solver/tuning.hpp>

// The solver's arrays. They never shrink, so repeated fits of one shape allocate only once.
namespace mlr::detail {

/// Untyped storage: inside the object if it is short, and otherwise aligned to a cache line, in an
/// arena or on the heap.
class ByteBuffer {
 public:
  ByteBuffer() {}  // NOLINT(modernize-use-equals-default): that would zero the inline storage.
  ByteBuffer(const ByteBuffer& other) { *this = other; }
  ByteBuffer(ByteBuffer&& other) noexcept { *this = std::move(other); }
  ~ByteBuffer() = default;

  MLR_NOINLINE ByteBuffer& operator=(const ByteBuffer& other) {
    if (this == &other) return *this;
    resize(other.size_);
    std::memcpy(data_, other.data_, size_);
    return *this;
  }

  MLR_NOINLINE ByteBuffer& operator=(ByteBuffer&& other) noexcept {
    assert(arena_ == nullptr && other.arena_ == nullptr);
    if (!other.heap_) return *this = other;  // It is stored inline, so this cannot allocate.
    std::swap(heap_, other.heap_);
    data_ = std::exchange(other.data_, other.heap_ ? data_ : other.inline_.data());
    size_ = std::exchange(other.size_, 0);
    std::swap(capacity_, other.capacity_);
    return *this;
  }

  void use_arena(Arena& arena) { arena_ = &arena; }

  /// Leaves the contents unspecified.
  void resize(std::size_t bytes) {
    if (bytes > capacity_) grow(bytes);
    size_ = bytes;
  }

  MLR_NOINLINE void assign_zeros(std::size_t bytes) {
    resize(bytes);
    std::memset(data_, 0, bytes);
  }

  std::byte* data() const { return data_; }

 private:
  struct Release {
    void operator()(void* memory) const { ::operator delete(memory); }
  };

  MLR_NOINLINE void grow(std::size_t bytes) {
    void* memory = arena_ != nullptr ? arena_->allocate(bytes) : nullptr;
    assert(arena_ == nullptr || memory != nullptr);
    if (memory == nullptr) {
      // Aligning by hand is several times faster than the aligned operator new.
      std::size_t allocated = bytes + cache_line;
      memory = ::operator new(allocated);
      heap_.reset(memory);
      prefer_huge_pages(memory, allocated);
      std::align(cache_line, bytes, memory, allocated);
    }
    data_ = static_cast<std::byte*>(memory);
    capacity_ = bytes;
  }

  alignas(std::max_align_t) std::array<std::byte, inline_buffer_bytes> inline_;
  std::unique_ptr<void, Release> heap_;
  Arena* arena_ = nullptr;
  std::byte* data_ = inline_.data();
  std::size_t size_ = 0;
  std::size_t capacity_ = inline_buffer_bytes;
};

template <class Element>
concept PlainElement = std::is_trivially_copyable_v<Element>;

/// An uninitialized array of at most `Capacity` elements. Resizing leaves its contents unspecified.
template <PlainElement Element, std::size_t Capacity = dynamic_size>
class Buffer {
 public:
  Buffer() {}  // NOLINT(modernize-use-equals-default): that would zero the elements.
  void resize([[maybe_unused]] std::size_t size) { assert(size <= Capacity); }
  Element* data() { return elements_.data(); }
  const Element* data() const { return elements_.data(); }
  Element& operator[](std::size_t i) { return elements_[i]; }
  const Element& operator[](std::size_t i) const { return elements_[i]; }

 private:
  static constexpr bool is_long = Capacity * sizeof(Element) > 16 * cache_line;
  alignas(is_long ? cache_line : alignof(Element)) std::array<Element, Capacity> elements_;
};

template <PlainElement Element>
class Buffer<Element, dynamic_size> {
 public:
  Buffer() {}  // NOLINT(modernize-use-equals-default): that would zero the inline storage.
  void use_arena(Arena& arena) { bytes_.use_arena(arena); }
  void resize(std::size_t size) { bytes_.resize(size * sizeof(Element)); }
  void assign_zeros(std::size_t size) { bytes_.assign_zeros(size * sizeof(Element)); }
  Element* data() { return reinterpret_cast<Element*>(bytes_.data()); }
  const Element* data() const { return reinterpret_cast<const Element*>(bytes_.data()); }
  Element& operator[](std::size_t i) { return data()[i]; }
  const Element& operator[](std::size_t i) const { return data()[i]; }

 private:
  ByteBuffer bytes_;
};

/// Points to double-words whose high and low words are in separate arrays, so that kernels can load
/// whole vectors of each. `lo` is null in working precision.
template <class Real>
  requires Scalar<std::remove_const_t<Real>>
struct SplitPointer {
  Real* hi = nullptr;
  Real* lo = nullptr;

  SplitPointer operator+(std::size_t offset) const {
    return {hi + offset, lo == nullptr ? nullptr : lo + offset};
  }
  operator SplitPointer<const Real>() const { return {hi, lo}; }
};

/// An array of scalars, or of double-words in the layout of SplitPointer.
template <SolverNumber Number, std::size_t Capacity = dynamic_size>
class NumberArray {
 public:
  using Real = RealOf<Number>;

  void use_arena(Arena& arena) { words_.use_arena(arena); }

  void assign_zeros(std::size_t size) {
    size_ = size;
    words_.assign_zeros(word_count * size);
  }

  SplitPointer<Real> data() { return {words_.data(), is_double_word<Number> ? lo() : nullptr}; }
  SplitPointer<const Real> data() const {
    return {words_.data(), is_double_word<Number> ? lo() : nullptr};
  }

  Number operator[](std::size_t i) const {
    Number value = words_[i];
    if constexpr (is_double_word<Number>) value.lo = lo()[i];
    return value;
  }

  void set(std::size_t i, Number value) {
    words_[i] = rounded(value);
    if constexpr (is_double_word<Number>) lo()[i] = value.lo;
  }

 private:
  static constexpr std::size_t word_count = is_double_word<Number> ? 2 : 1;

  Real* lo() { return words_.data() + size_; }
  const Real* lo() const { return words_.data() + size_; }

  Buffer<Real, word_count * Capacity> words_;
  std::size_t size_ = 0;
};

}  // namespace mlr::detail
