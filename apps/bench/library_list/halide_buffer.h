// A host image as the buffer that a generated function takes.
#pragma once

#include <HalideBuffer.h>
#include <pixlathe/pixlathe.h>

namespace pixlathe {

using Buffer = Halide::Runtime::Buffer<>;

inline Buffer make_buffer(const ImageView& view) {
  const int sample = sample_bytes(view.type());
  const auto make_dimension = [&](int extent, ptrdiff_t stride) {
    return halide_dimension_t(0, extent, static_cast<int>(stride / sample));
  };
  Buffer buffer(
      halide_type_t(view.type() == Type::f32 ? halide_type_float : halide_type_uint, 8 * sample),
      view.data(),
      {make_dimension(view.width(), view.strides().pixel),
       make_dimension(view.height(), view.strides().row),
       make_dimension(view.channels(), view.strides().channel)});
  buffer.set_host_dirty();
  return buffer;
}

}  // namespace pixlathe
