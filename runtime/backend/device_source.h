// The compressed source text that CUDA and OpenCL kernels embed.
#pragma once

#include <memory>

namespace pixlathe::detail {

/// The zero-terminated text. Null when out of memory, since Halide's runtime is the caller's
/// caller.
// NOLINTNEXTLINE(modernize-avoid-c-arrays)
std::unique_ptr<char[]> inflate_device_source(const void* compressed) noexcept;

}  // namespace pixlathe::detail
