// What the generated libraries' functions share: from the stock Halide runtime's buffers, context
// and error handler to pixlathe's own. generators/entry_points.cpp has their signatures.
#pragma once

#include <HalideRuntime.h>

#include <functional>
#include <initializer_list>
#include <span>

#include "base/buffer_view.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {

/// One API of the stock runtime. Each is in a file of its own, so that a CPU library links against
/// a stock runtime without GPU support.
struct ApiAdapter {
  /// Null for the CPU, as are the others.
  const halide_device_interface_t* (*get_interface)();
  /// Sets the base and the offset of `view` to those of the buffer's device memory.
  void (*locate_buffer)(halide_buffer_t* buffer, BufferView& view);
  /// Acquires the runtime's context, and calls `work` with its device and stream. Returns Halide's
  /// status.
  int (*run_in_context)(const std::function<void(Device& device, void* stream)>& work);
};

/// Calls `release` when it is destroyed.
class ContextLease {
 public:
  explicit ContextLease(int (*release)(void*)) : release_(release) {}
  ContextLease(const ContextLease&) = delete;
  ContextLease& operator=(const ContextLease&) = delete;
  ~ContextLease() { release_(nullptr); }

 private:
  int (*release_)(void*);
};

/// The views of one call's buffers.
class HalideCall {
 public:
  HalideCall(const ApiAdapter& adapter, const ExecutionContext& context, halide_buffer_t* output)
      : adapter_(adapter), context_(context), output_(output) {}

  [[nodiscard]] const ExecutionContext& get_context() const { return context_; }
  [[nodiscard]] BufferView get_output() const { return get_whole(output_); }

  /// The part of `buffer` at the output's x and y, and at `channels`.
  [[nodiscard]] BufferView get_aligned(halide_buffer_t* buffer, Range channels) const;
  /// All x and y of `buffer`, at the output's channels.
  [[nodiscard]] BufferView get_image(halide_buffer_t* buffer) const;
  [[nodiscard]] Range get_output_channels() const {
    return {output_->dim[2].min, output_->dim[2].min + output_->dim[2].extent};
  }

 private:
  [[nodiscard]] BufferView get_whole(halide_buffer_t* buffer) const;

  const ApiAdapter& adapter_;
  ExecutionContext context_;
  halide_buffer_t* output_;
};

/// The part of an input that a call requires to exist.
struct InputRegion {
  enum class Extent : uint8_t { of_output, of_input };

  halide_buffer_t* buffer;
  Extent extent;
  int channel_count = 0;  ///< From channel 0 on; or 0 for the output's channels.
};

/// Returns the Halide status that `work` returns, or reports its exception through halide_error().
int report_errors(const std::function<int()>& work);

/// The body of an extern stage. Answers Halide's bounds query, or copies the buffers to the device,
/// runs `work`, and sets the output's dirty flag.
int run_extern_stage(const ApiAdapter* adapter, int target_index,
                     std::initializer_list<InputRegion> inputs, halide_buffer_t* output,
                     const std::function<void(const HalideCall&)>& work);

inline Rounding to_rounding(bool truncates) {
  return truncates ? Rounding::truncate : Rounding::nearest;
}

}  // namespace pixlathe::detail
