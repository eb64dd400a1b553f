// A BufferView as the halide_buffer_t that a kernel takes.
#pragma once

#include "backend/device.h"

namespace pixlathe::detail {

/// A temporary, for an argument of run_kernel().
class KernelBuffer {
 public:
  /// Flat rows, numbered from `top`, which times their stride must fit 32 bits. Scratch rows may be
  /// declared `min_samples` long, since they have that capacity.
  static KernelBuffer from_rows(const BufferView& view, int top = 0, int min_samples = 0) {
    return {view, top, min_samples};
  }

  /// Packed rows, whose stride is their width even if there is only one.
  static KernelBuffer from_table(const BufferView& view) { return {view, view.width}; }

  /// (x, y, channel), with any strides.
  static KernelBuffer from_strided(const BufferView& view) { return KernelBuffer(view); }

  KernelBuffer(const KernelBuffer&) = delete;
  KernelBuffer& operator=(const KernelBuffer&) = delete;
  ~KernelBuffer() = default;

  operator halide_buffer_t*() const { return &buffer_; }

 private:
  KernelBuffer(const BufferView& view, int top, int min_samples);
  KernelBuffer(const BufferView& view, int stride) : KernelBuffer(view, 0, 0) {
    dimensions_[1].stride = stride;
  }
  explicit KernelBuffer(const BufferView& view);

  /// Returns how many samples before the first one the buffer starts.
  int bind(const BufferView& view, int dimension_count);

  mutable halide_buffer_t buffer_{};  ///< Kernels set its dirty flags.
  std::array<halide_dimension_t, 4> dimensions_{};
  DeviceHandle handle_{};
};

}  // namespace pixlathe::detail
