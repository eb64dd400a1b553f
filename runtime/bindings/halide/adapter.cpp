#include "bindings/halide/adapter.h"

#include <HalideRuntime.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <functional>
#include <initializer_list>

#include "backend/device.h"
#include "backend/fork_state.h"
#include "base/buffer_view.h"
#include "base/float_environment.h"
#include "base/throw_error.h"
#include "execution/thread_pool.h"
#include "pixlathe/error.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {
namespace {

/// Halide passes copies of the inputs' descriptions, and checks the real ones against the result.
void answer_bounds_query(std::initializer_list<InputRegion> inputs, const halide_buffer_t& output) {
  for (const auto& [buffer, extent, channel_count] : inputs) {
    for (int axis = 0; axis < 2 && extent != InputRegion::Extent::of_input; ++axis) {
      buffer->dim[axis] = output.dim[axis];
    }
    buffer->dim[2] = channel_count > 0 ? halide_dimension_t(0, channel_count, 0) : output.dim[2];
  }
}

int copy_to_device(const ApiAdapter& adapter, std::initializer_list<InputRegion> inputs,
                   halide_buffer_t* output) {
  const auto copy_buffer = [interface = adapter.get_interface()](halide_buffer_t* buffer) {
    // Halide would take a global lock to find that nothing is to be done.
    const bool is_current =
        buffer->device != 0 && buffer->device_interface == interface && !buffer->host_dirty();
    return is_current ? 0 : halide_copy_to_device(nullptr, buffer, interface);
  };
  for (const InputRegion& input : inputs) {
    if (const int status = copy_buffer(input.buffer); status != 0) {
      return status;
    }
  }
  return copy_buffer(output);
}

int check_on_host(const halide_buffer_t& buffer, const char* name) {
  if (buffer.device_dirty()) {
    return halide_error_device_dirty_with_no_device_support(nullptr, name);
  }
  return buffer.host == nullptr ? halide_error_host_is_null(nullptr, name) : 0;
}

/// The limit that a Halide pipeline would follow, or 0.
int get_halide_thread_limit() {
  const char* setting = std::getenv("HL_NUM_THREADS");
  const int count = halide_get_num_threads();
  return count > 0 || setting == nullptr ? count
                                         : static_cast<int>(std::strtol(setting, nullptr, 10));
}

int run_on_host(const ApiAdapter& adapter, int target_index,
                std::initializer_list<InputRegion> inputs, halide_buffer_t* output,
                const std::function<void(const HalideCall&)>& work) {
  for (const InputRegion& input : inputs) {
    if (const int status = check_on_host(*input.buffer, "An input buffer"); status != 0) {
      return status;
    }
  }
  if (const int status = check_on_host(*output, "The output buffer"); status != 0) {
    return status;
  }
  const ScopedThreadLimit thread_limit(get_halide_thread_limit());
  work({adapter, {target_index}, output});
  output->set_host_dirty();
  return 0;
}

int run_on_device(const ApiAdapter& adapter, int target_index,
                  std::initializer_list<InputRegion> inputs, halide_buffer_t* output,
                  const std::function<void(const HalideCall&)>& work) {
  check_not_forked();
  const auto run = [&](Device& device, void* stream) {
    work({adapter, {target_index, &device, stream}, output});
    output->set_device_dirty();
  };
  const int status = copy_to_device(adapter, inputs, output);
  return status != 0 ? status : adapter.run_in_context(std::cref(run));
}

int to_halide_status(ErrorCode code) {
  if (code == ErrorCode::out_of_memory) {
    return halide_error_code_out_of_memory;
  }
  return code == ErrorCode::invalid_argument ? halide_error_code_requirement_failed
                                             : halide_error_code_device_run_failed;
}

}  // namespace

BufferView HalideCall::get_whole(halide_buffer_t* buffer) const {
  const ptrdiff_t sample_bytes = buffer->type.bytes();
  const halide_dimension_t* dim = buffer->dim;
  const SampleType integer_type = sample_bytes == 1 ? SampleType::uint8 : SampleType::uint16;
  BufferView view{
      .base = buffer->host,
      .width = dim[0].extent,
      .height = dim[1].extent,
      .channels = dim[2].extent,
      .type = buffer->type.code == halide_type_float ? SampleType::float32 : integer_type,
      .strides = {dim[1].stride * sample_bytes, dim[0].stride * sample_bytes,
                  dim[2].stride * sample_bytes},
      .device = context_.device};
  require(std::min({view.width, view.height, view.channels}) > 0, "an input buffer is empty");
  if (context_.is_gpu()) {
    require(std::all_of(dim, dim + 3,
                        [](const auto& axis) { return axis.stride >= 0 || axis.extent == 1; }),
            "a buffer has a negative stride, which a GPU cannot take");
    adapter_.locate_buffer(buffer, view);
  }
  return view;
}

BufferView HalideCall::get_aligned(halide_buffer_t* buffer, Range channels) const {
  const halide_dimension_t* dim = buffer->dim;
  return get_whole(buffer)
      .crop_rectangle(output_->dim[0].min - dim[0].min, output_->dim[1].min - dim[1].min,
                      {output_->dim[0].extent, output_->dim[1].extent})
      .crop_channels({channels.begin - dim[2].min, channels.end - dim[2].min});
}

BufferView HalideCall::get_image(halide_buffer_t* buffer) const {
  const Range channels = get_output_channels();
  return get_whole(buffer).crop_channels(
      {channels.begin - buffer->dim[2].min, channels.end - buffer->dim[2].min});
}

int report_errors(const std::function<int()>& work) {
  try {
    const DefaultFloatEnvironment float_environment;
    return translate_bad_alloc(work);
  } catch (const Error& error) {
    halide_error(nullptr, error.what());
    return to_halide_status(error.code());
  } catch (const std::exception& error) {  // No exception may unwind into a C caller.
    halide_error(nullptr, error.what());
    return halide_error_code_generic_error;
  }
}

int run_extern_stage(const ApiAdapter* adapter, int target_index,
                     std::initializer_list<InputRegion> inputs, halide_buffer_t* output,
                     const std::function<void(const HalideCall&)>& work) {
  if (output->is_bounds_query()) {
    answer_bounds_query(inputs, *output);
    return 0;
  }
  if (output->number_of_elements() == 0) {
    return 0;
  }
  const auto run = [&] {
    return (adapter->get_interface == nullptr ? run_on_host : run_on_device)(*adapter, target_index,
                                                                             inputs, output, work);
  };
  return report_errors(std::cref(run));
}

extern "C" const ApiAdapter* pixlathe_get_adapter_cpu() {
  static constexpr ApiAdapter adapter{};
  return &adapter;
}

}  // namespace pixlathe::detail
