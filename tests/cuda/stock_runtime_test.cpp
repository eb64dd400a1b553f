// The generated CUDA library runs in the stock Halide runtime's context, and on its stream.
#include <HalideBuffer.h>
#include <HalideRuntime.h>
#include <HalideRuntimeCuda.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <pixlathe/cuda/pixlathe_blur_u8_cuda.h>
#include <pixlathe/pixlathe.h>

#include <cstddef>
#include <cstdint>

#include "backend/cuda/cuda_driver.h"
#include "support/test_targets.h"

namespace pixlathe::test {
namespace {

namespace declared = detail::cuda;

static_assert(declared::out_of_memory == CUDA_ERROR_OUT_OF_MEMORY &&
              declared::host_memory == CU_MEMORYTYPE_HOST &&
              declared::device_memory == CU_MEMORYTYPE_DEVICE &&
              declared::capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR &&
              declared::capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR &&
              declared::pointer_memory_type == CU_POINTER_ATTRIBUTE_MEMORY_TYPE &&
              declared::pointer_device_ordinal == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL &&
              declared::portable == CU_MEMHOSTALLOC_PORTABLE &&
              declared::non_blocking == CU_STREAM_NON_BLOCKING &&
              declared::relaxed_capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED &&
              declared::no_destructor_sync == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC &&
              declared::move_user_object == CU_GRAPH_USER_OBJECT_MOVE);
static_assert(sizeof(declared::Copy2D) == sizeof(CUDA_MEMCPY2D) &&
              offsetof(declared::Copy2D, to) == offsetof(CUDA_MEMCPY2D, dstXInBytes) &&
              offsetof(declared::Copy2D, row_bytes) == offsetof(CUDA_MEMCPY2D, WidthInBytes) &&
              offsetof(declared::CopySide, memory_type) == offsetof(CUDA_MEMCPY2D, srcMemoryType) &&
              offsetof(declared::CopySide, device) == offsetof(CUDA_MEMCPY2D, srcDevice) &&
              offsetof(declared::CopySide, pitch) == offsetof(CUDA_MEMCPY2D, srcPitch));

using Bytes = Halide::Runtime::Buffer<uint8_t>;

class StockRuntime : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto reason = get_skip_reason("cuda")) {
      GTEST_SKIP() << *reason;
    }
  }

  /// Sigma 9 needs tables and scratch memory on the device.
  static int blur_wide(Bytes& input, Bytes& output) {
    return pixlathe_blur_u8_cuda(input, 9, 0, 0, 0, false, output);
  }
};

TEST_F(StockRuntime, CallsWorkAfterItsContextIsReleased) {
  for (int round = 0; round < 4; ++round) {
    {
      Bytes input(300, 200, 1);
      Bytes output(300, 200, 1);
      ASSERT_EQ(blur_wide(input.fill(40 + round), output), 0);
      output.copy_to_host();
      EXPECT_TRUE(output.all_equal(40 + round));
    }
    halide_device_release(nullptr, halide_cuda_device_interface());
    if (round == 1) {
      release_cached_memory();
    }
  }
}

TEST_F(StockRuntime, CallsRunInTheCallersContextAndStream) {
  static void* context = nullptr;
  static cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  declared::get_driver().retain_primary_context(&context, 0);
  const auto previous_context_hook = halide_set_cuda_acquire_context(
      [](void*, void** result, bool) { return *result = context, 0; });
  const auto previous_stream_hook =
      halide_set_cuda_get_stream([](void*, void*, void** result) { return *result = stream, 0; });
  {
    Bytes input(300, 200, 1);
    Bytes output(300, 200, 1);
    input.fill(90).copy_to_device(halide_cuda_device_interface());
    output.fill(0).copy_to_device(halide_cuda_device_interface());
    // Only work on that stream is captured, and none of it runs before the graph does.
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    EXPECT_EQ(blur_wide(input, output), 0);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    output.copy_to_host();
    cudaStreamSynchronize(stream);
    EXPECT_TRUE(output.all_equal(0));

    cudaGraphExec_t executable = nullptr;
    ASSERT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
    cudaGraphLaunch(executable, stream);
    output.set_device_dirty();
    output.copy_to_host();
    cudaStreamSynchronize(stream);
    EXPECT_TRUE(output.all_equal(90));
  }
  halide_set_cuda_acquire_context(previous_context_hook);
  halide_set_cuda_get_stream(previous_stream_hook);
}

}  // namespace
}  // namespace pixlathe::test
