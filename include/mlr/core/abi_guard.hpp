#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>

// mlr::compiled and its users exchange matrices and containers, so they must agree on how those are
// laid out and allocated. The settings that decide this are template arguments of a function that
// the library defines for its own settings alone. A mismatch is then a link error that shows them.
namespace mlr::detail::abi {

template <int World, int Major, int Minor>
struct EigenVersion;

/// These follow -march, EIGEN_DONT_VECTORIZE, EIGEN_DONT_ALIGN and the like.
template <int DefaultBytes, int MaxBytes, int MaxStaticBytes>
struct EigenAlignment;

/// Otherwise Eigen aligns each block itself, and frees it through a header that precedes it. It
/// does so under g++'s -fsanitize=address, for one.
template <bool Value>
struct EigenUsesPlainMalloc;

/// These follow _GLIBCXX_DEBUG, EIGEN_DEFAULT_DENSE_INDEX_TYPE, -mlong-double-64 and the like.
template <class Type, std::size_t Size = sizeof(Type), std::size_t Alignment = alignof(Type)>
struct Layout;

/// ASan reports false overflows in a container that only some units annotate.
template <bool Value>
struct AnnotatesContainers;

#if defined(_LIBCPP_VERSION) && defined(__has_feature)
using ContainerAnnotations = AnnotatesContainers<__has_feature(address_sanitizer) != 0>;
#elif defined(_GLIBCXX_SANITIZE_VECTOR) && defined(_GLIBCXX_SANITIZE_STD_ALLOCATOR)
using ContainerAnnotations = AnnotatesContainers<true>;
#else
using ContainerAnnotations = AnnotatesContainers<false>;
#endif

template <class...>
struct SettingList;

using Settings = SettingList<
    EigenVersion<EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION>,
    EigenAlignment<EIGEN_DEFAULT_ALIGN_BYTES, EIGEN_MAX_ALIGN_BYTES, EIGEN_MAX_STATIC_ALIGN_BYTES>,
    EigenUsesPlainMalloc<EIGEN_MALLOC_ALREADY_ALIGNED != 0>, Layout<Index>, Layout<Matrix<double>>,
    Layout<std::vector<char>>, Layout<std::string>, Layout<std::optional<long double>>,
    ContainerAnnotations>;

template <class List>
bool mlr_compiled_needs_the_same_flags();

template <>
bool mlr_compiled_needs_the_same_flags<Settings>();

/// Linkers keep static initialisers, even with --gc-sections. Each unit has its own: of an inline
/// variable they would keep one unit's, and leave the others unchecked.
[[maybe_unused]] static const bool has_same_flags = mlr_compiled_needs_the_same_flags<Settings>();

}  // namespace mlr::detail::abi
