#include "execution/kernel_buffer.h"

#include <HalideRuntime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/buffer_view.h"

namespace pixlathe::detail {
namespace {

halide_type_t to_halide_type(SampleType type) {
  const auto bits = static_cast<uint8_t>(8 * get_type_bytes(type));
  if (type == SampleType::float32 || type == SampleType::float64) {
    return {halide_type_float, bits};
  }
  const bool is_signed = type == SampleType::int16 || type == SampleType::int32;
  return {is_signed ? halide_type_int : halide_type_uint, bits};
}

/// A dimension of one element may have any stride, even one that 32 bits cannot hold.
halide_dimension_t make_dimension(const BufferView& view, int min, int extent, ptrdiff_t stride) {
  return {min, extent, extent > 1 ? static_cast<int32_t>(stride / view.get_sample_bytes()) : 0};
}

}  // namespace

KernelBuffer::KernelBuffer(const BufferView& view, int top, int min_samples) {
  const int lead = bind(view, 2);
  dimensions_[0] = {-lead, lead + std::max(view.get_row_samples(), min_samples), 1};
  dimensions_[1] = make_dimension(view, top, view.height, view.strides.row);
}

KernelBuffer::KernelBuffer(const BufferView& view) {
  const int lead = bind(view, view.device != nullptr ? 4 : 3);
  dimensions_ = {make_dimension(view, 0, view.width, view.strides.pixel),
                 make_dimension(view, 0, view.height, view.strides.row),
                 make_dimension(view, 0, view.channels, view.strides.channel),
                 {-lead, lead + 1, 1}};
}

int KernelBuffer::bind(const BufferView& view, int dimension_count) {
  buffer_.type = to_halide_type(view.type);
  buffer_.dimensions = dimension_count;
  buffer_.dim = dimensions_.data();
  if (view.device == nullptr) {
    buffer_.host = reinterpret_cast<uint8_t*>(view.get_address());
    return 0;
  }
  return view.device->bind(view, buffer_, handle_) / view.get_sample_bytes();
}

}  // namespace pixlathe::detail
