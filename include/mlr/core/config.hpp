#pragma once

// The two ways to build mlr. In both, `x.hpp` declares, `impl/x.hpp` defines its templates, and
// `impl/x.ipp` defines its other functions.
//
// Header-only, `x.hpp` includes both. Under MLR_COMPILED it leaves out `impl/x.ipp`, and its
// templates are `extern` for double: the library mlr::compiled holds those. Their definitions stay
// visible for float, long double and fixed sizes.

#if !defined(MLR_COMPILED)

/// Precedes each definition in an `.ipp` file.
#define MLR_DECL inline

/// `MLR_INSTANTIATE(CSV, declaration);` is an explicit instantiation in the library's unit CSV, an
/// `extern` one in its other units and its users, and nothing in a header-only build.
#define MLR_INSTANTIATE(unit, ...) static_assert(true)

#else

#include <mlr/core/abi_guard.hpp>

#define MLR_DECL

#define MLR_INSTANTIATE(unit, ...) MLR_EXTERN_IN(MLR_UNIT_##unit) template __VA_ARGS__

// A unit defines MLR_UNIT_ and its name as MLR_CURRENT_UNIT. Its comma shifts the arguments of
// MLR_SECOND, which then yields nothing in place of `extern`.
#define MLR_CURRENT_UNIT ~, ,
#define MLR_SECOND(first, second, ...) second
#define MLR_EXPAND(tokens) tokens
#define MLR_EXTERN_IN(unit) MLR_EXPAND(MLR_SECOND(unit, extern, ~))

#endif
