// pixlathe's renamed copy of Halide's runtime (see generators/tools/rename_runtime_symbols.cpp).
#pragma once

#include <HalideRuntime.h>

#include <type_traits>

/// Declares pxlhal_`name` with the type that Halide's headers give halide_`name`. A hook that
/// Halide renames or changes then fails to compile, instead of silently restoring a default that
/// aborts.
#define PIXLATHE_DECLARE_PRIVATE(name) PIXLATHE_DECLARE_PRIVATE_AS(name, decltype(halide_##name))

/// The same where the headers have only a type. A test checks that the runtime has such a symbol.
#define PIXLATHE_DECLARE_PRIVATE_AS(name, ...) \
  extern "C" [[gnu::visibility("hidden")]] std::remove_pointer_t<__VA_ARGS__> pxlhal_##name
