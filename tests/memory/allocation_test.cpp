// A program of its own, because it replaces the global allocator: to count blocks, and to fail.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <stdlib.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <thread>

#include "support/launch_recorder.h"
#include "support/mixed_calls.h"

namespace {

std::atomic<int64_t> live_blocks{0};
std::atomic<size_t> allocated_bytes{0};
/// The allocation that brings this to 0 fails.
std::atomic<int64_t> countdown{-1};

void* try_allocate(size_t bytes, std::align_val_t alignment = std::align_val_t{16}) {
  void* memory = nullptr;
  if (--countdown == 0 || posix_memalign(&memory, static_cast<size_t>(alignment), bytes) != 0) {
    return nullptr;
  }
  ++live_blocks;
  allocated_bytes += bytes;
  return memory;
}

void release(void* memory) {
  live_blocks -= memory != nullptr ? 1 : 0;
  std::free(memory);
}

}  // namespace

void* operator new(size_t bytes) {
  void* memory = try_allocate(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(bytes);
}
void* operator new(size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(bytes, alignment);
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }

namespace pixlathe::test {
namespace {

void run_calls(const MixedCalls& mixed_calls, int call_count) {
  for (int index = 0; index < call_count; ++index) {
    mixed_calls.run(index);
  }
}

/// The blocks that are not kept for reuse.
int64_t count_live_blocks() {
  release_cached_memory();
  return live_blocks;
}

/// The same, once what lasts as long as the process, such as the thread pool, exists.
int64_t count_blocks_after_warm_up(const MixedCalls& mixed_calls) {
  run_calls(mixed_calls, MixedCalls::period);
  return count_live_blocks();
}

TEST(Allocation, MixedCallsRunEveryOperationKernel) {
  const MixedCalls mixed_calls({70, 20}, {});
  const NameSet kernels =
      record_kernels(Target("cpu"), [&] { run_calls(mixed_calls, MixedCalls::period); });
  EXPECT_EQ(kernels, (NameSet{"blend", "composite", "convolve", "copy_rows", "gain", "gray",
                              "merge", "pad", "repack", "resample_columns", "resample_rows",
                              "select", "separable", "symmetric", "symmetric_alpha", "zoom"}));
}

TEST(Allocation, AnyFailureIsAnErrorAndLeaksNothing) {
  const MixedCalls mixed_calls({70, 20}, {});
  const int64_t before = count_blocks_after_warm_up(mixed_calls);
  for (int index = 0; index < MixedCalls::period; ++index) {
    for (int64_t failing = 1, left = 0; left <= 0; ++failing) {
      release_cached_memory();  // So that each attempt makes its plans again.
      countdown = failing;
      try {
        mixed_calls.run(index);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
      } catch (const std::bad_alloc&) {
        ADD_FAILURE() << "std::bad_alloc escaped from call " << index << ", allocation " << failing;
      }
      left = countdown.exchange(-1);
    }
  }
  EXPECT_EQ(count_live_blocks(), before);
}

TEST(Allocation, AHundredThousandCallsLeakNothing) {
  const MixedCalls mixed_calls({24, 9}, {});
  const int64_t before = count_blocks_after_warm_up(mixed_calls);
  run_calls(mixed_calls, 100'000);
  EXPECT_EQ(count_live_blocks(), before);
}

TEST(Allocation, ARepeatedCallOnAnyThreadReusesItsPlan) {
  const Image input = ReferenceImage(4000, 2).to_image();
  const Image output(1777, 1, Format::gray);
  const auto count_allocated_bytes = [&] {
    const size_t before = allocated_bytes;
    std::thread([&] { resize(input, output); }).join();
    return allocated_bytes - before;
  };
  release_cached_memory();
  const size_t with_planning = count_allocated_bytes();
  EXPECT_LT(count_allocated_bytes(), with_planning / 2);
}

TEST(Allocation, SquareBlurDoesNotAllocateItsZoomedImage) {
  // The zoomed image would be 167,000 x 1002: 167 MB.
  const Image input = ReferenceImage(1000, 6).to_image();
  const size_t before = allocated_bytes;
  const Image output = square_blur(input);
  const size_t output_bytes = size_t{1000} * 1000;
  EXPECT_GE(allocated_bytes - before, output_bytes);
  EXPECT_LT(allocated_bytes - before, 4 * output_bytes);
}

}  // namespace
}  // namespace pixlathe::test
