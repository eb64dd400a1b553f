// Questions about the target that schedules ask.
#pragma once

#include <Halide.h>

namespace pixlathe::generators {

inline bool is_gpu(const Halide::Target& target) { return target.has_gpu_feature(); }

/// Bytes in one CPU vector register.
inline int get_vector_bytes(const Halide::Target& target) {
  return target.natural_vector_size<float>() * 4;
}

}  // namespace pixlathe::generators
