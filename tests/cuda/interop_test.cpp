// pixlathe among a program's own CUDA calls: its memory, its streams and its context.

#include <cuda_runtime.h>
#include <pixlathe/pixlathe.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>
#include <vector>

#include "support/mixed_calls.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

/// Holds a stream up until it is opened, or for so long that whoever waited on it has failed.
class StreamBlocker {
 public:
  explicit StreamBlocker(cudaStream_t stream) { cudaLaunchHostFunc(stream, hold, this); }

  /// Returns whether the stream was still being held.
  bool open() { return !is_open_.exchange(true); }

 private:
  static void hold(void* gate) {
    std::atomic<bool>& is_open = static_cast<StreamBlocker*>(gate)->is_open_;
    for (int tick = 0; tick < 10000 && !is_open; ++tick) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    is_open = true;
  }

  std::atomic<bool> is_open_{false};
};

size_t get_free_memory() {
  size_t free = 0;
  size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return free;
}

class CudaInterop : public testing::Test {
 protected:
  void SetUp() override {
    if (const cudaError_t status = cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        status != cudaSuccess) {
      GTEST_SKIP() << cudaGetErrorString(status);
    }
    gpu_ = Target::cuda(0, stream_);
  }

  void TearDown() override {
    for (void* memory : allocations_) {
      cudaFree(memory);
    }
  }

  /// Exactly the bytes that the view needs, so that compute-sanitizer sees any access past them.
  ImageView allocate_exactly(const ReferenceImage& reference_image, int misalignment = 0,
                             bool planar = false) {
    const size_t lead = static_cast<size_t>(misalignment) * sample_bytes(reference_image.type);
    void* memory = nullptr;
    EXPECT_EQ(cudaMalloc(&memory, lead + reference_image.samples.size() *
                                             sample_bytes(reference_image.type)),
              cudaSuccess);
    allocations_.push_back(memory);
    const ImageView packed(static_cast<char*>(memory) + lead, reference_image.width,
                           reference_image.height, reference_image.format, reference_image.type);
    const ImageView view = (planar ? packed.planar() : packed).on(gpu_);
    copy(reference_image.to_image(), view);
    return view;
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] const Target& gpu() const { return gpu_; }
  ReferenceImage make_noise(Format format, Type type = Type::u8) {
    return ReferenceImage::make_noise(random_, 203, 41, format, type);
  }

 private:
  cudaStream_t stream_ = nullptr;
  Target gpu_;
  std::vector<void*> allocations_;
  Random random_{1};
};

TEST_F(CudaInterop, TheCallersMemoryWorksAtAnyAlignment) {
  for (const Type type : all_types) {
    const ReferenceImage image = make_noise(Format::rgb, type);
    for (const Case& test :
         {make_gray_case(image), make_gain_case(image, make_noise(Format::gray, Type::f16)),
          make_select_case(image, make_noise(Format::rgb, type), make_noise(Format::gray), 99),
          make_convolve_case(image, Kernel{{0.1, 0.3, 0}, {-0.2, 0.5, 0.1}, {0.1, 0, 0.1}}),
          make_blur_case(image, {.taps = 21}), make_zoom_case(image, 2),
          make_resize_case(image, {70, 50}), make_square_case(image, {230, 50}),
          make_square_blur_case(image, {260, 41})}) {
      for (int misalignment = 0; misalignment < 7; ++misalignment) {
        std::vector<ImageView> inputs;
        inputs.reserve(test.inputs.size());
        for (const ReferenceImage& input : test.inputs) {
          inputs.push_back(allocate_exactly(input, misalignment, misalignment >= 5));
        }
        const ReferenceImage& exact = test.expected.exact;
        const ImageView output = allocate_exactly(exact.make_blank(exact.size()), misalignment * 3,
                                                  misalignment == 4 || misalignment == 6);
        test.call(inputs, output, {});
        ASSERT_EQ(last_target(), gpu());
        ASSERT_TRUE(matches_reference(ReferenceImage::from_image(output), test.expected))
            << misalignment;
      }
    }
  }
}

TEST_F(CudaInterop, CallsAreOrderedOnTheStreamAndWaitForNothing) {
  const ReferenceImage reference_image = make_noise(Format::rgb);
  const ImageView source = allocate_exactly(reference_image);
  const ImageView frame = allocate_exactly(make_noise(Format::rgb));
  const ImageView output = allocate_exactly(make_noise(Format::gray));
  const auto chain = [&](const ImageView& input, const ImageView& result) {
    blur(gray(blur(input, {.sigma = 9})), result, {.sigma = 1});
  };
  chain(frame, output);
  gpu().wait();

  // A slow producer on our stream, and an unrelated stream that a device-wide wait would meet.
  cudaStream_t other = nullptr;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  StreamBlocker unrelated(other);
  StreamBlocker producer(stream());
  cudaMemcpyAsync(frame.data(), source.data(), reference_image.samples.size(),
                  cudaMemcpyDeviceToDevice, stream());
  chain(frame, output);
  EXPECT_TRUE(producer.open()) << "a call waited for its stream";
  EXPECT_TRUE(unrelated.open()) << "a call waited for the device";
  cudaStreamSynchronize(other);

  const Image expected(reference_image.width, reference_image.height, Format::gray);
  chain(reference_image.to_image(), expected);
  EXPECT_EQ(get_samples(output), get_samples(expected));
}

TEST_F(CudaInterop, WarmCallsAllocateNothing) {
  const Image photo(3000, 2000, Format::rgb, Type::u8, gpu());
  cudaMemsetAsync(photo.data(), 7, photo.strides().row * photo.height(), stream());
  square_blur(blur(photo, {.sigma = 20}));
  gpu().wait();
  const size_t before = get_free_memory();
  for (int round = 0; round < 100; ++round) {
    square_blur(blur(photo, {.sigma = 20}));
  }
  gpu().wait();
  EXPECT_EQ(get_free_memory(), before);
}

TEST_F(CudaInterop, AGraphGivesTheSameBytesAfterOtherCallsAndOnOtherStreams) {
  const ReferenceImage reference_image = make_noise(Format::rgb);
  const ImageView input = allocate_exactly(reference_image);
  const ImageView output = allocate_exactly(make_noise(Format::rgb));
  const ImageView other = allocate_exactly(make_noise(Format::rgb));
  const auto run_chain = [](const ImageView& from, const ImageView& to, double sigma) {
    resize(square_blur(blur(from, {.sigma = sigma})), to);
  };
  // The first capture of each sigma is also its first call.
  for (const double sigma : {1.5, 1.5, 12.0, 12.0}) {
    const Image expected = reference_image.to_image();
    run_chain(reference_image.to_image(), expected, sigma);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    run_chain(input, output, sigma);
    ASSERT_EQ(cudaStreamEndCapture(stream(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
    cudaGraphDestroy(graph);

    run_chain(input, other, sigma);
    EXPECT_EQ(get_samples(other), get_samples(expected)) << "before any replay";
    for (cudaStream_t replay_stream : {stream(), cudaStreamPerThread}) {
      release_cached_memory();
      for (int index = 0; index < 100; ++index) {
        blur(input, other, {.sigma = 0.6 + index / 7.0});
      }
      cudaMemsetAsync(output.data(), 0, reference_image.samples.size(), replay_stream);
      ASSERT_EQ(cudaGraphLaunch(executable, replay_stream), cudaSuccess);
      ASSERT_EQ(cudaStreamSynchronize(replay_stream), cudaSuccess);
      EXPECT_EQ(get_samples(output), get_samples(expected)) << sigma;
    }
    run_chain(input, other, sigma);
    cudaGraphExecDestroy(executable);
  }
}

TEST_F(CudaInterop, ADestroyedGraphReturnsItsMemory) {
  const Image photo(6000, 4000, Format::rgb, Type::u8, gpu());
  gray(photo);
  release_cached_memory();
  const size_t before = get_free_memory();
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
  gray(photo);
  ASSERT_EQ(cudaStreamEndCapture(stream(), &graph), cudaSuccess);
  release_cached_memory();
  EXPECT_LT(get_free_memory(), before);
  cudaGraphDestroy(graph);
  // CUDA releases it on a thread of its own.
  for (int attempt = 0; attempt < 10'000 && get_free_memory() < before; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    release_cached_memory();
  }
  EXPECT_GE(get_free_memory(), before);
}

TEST_F(CudaInterop, PerThreadStreamsDoNotShareMemory) {
  const Target per_thread = Target::cuda(0, cudaStreamPerThread);
  const auto allocate_and_release = [&] {
    return Image(640, 480, Format::rgb, Type::u8, per_thread).data();
  };
  void* const first = allocate_and_release();
  EXPECT_EQ(allocate_and_release(), first) << "one stream reuses its memory";
  std::thread([&] { EXPECT_NE(allocate_and_release(), first); }).join();
}

// CUDA reports the whole card's memory, so this sees OpenCL's too.
TEST_F(CudaInterop, AHundredThousandCallsLeakNoDeviceMemory) {
  for (const TargetInfo& info : list_targets()) {
    if (!info.usable || (info.name != "cuda:0" && info.name != "opencl:0")) {
      continue;
    }
    const Target target(info.name);
    const MixedCalls mixed_calls(make_noise(Format::rgb).size(), target);
    const auto free_after = [&](int calls) {
      for (int round = 0; round < calls; ++round) {
        mixed_calls.run(round);
      }
      target.wait();
      release_cached_memory();
      return get_free_memory();
    };
    const size_t before = free_after(5'000);
    EXPECT_GE(free_after(100'000), before) << info.name;
  }
}

TEST_F(CudaInterop, HostMemoryAndOtherStreamsAreRefused) {
  const Image host = make_noise(Format::rgb).to_image();
  EXPECT_TRUE(
      throws([&] { (void)host.on(gpu()); }, "not memory of cuda:0", ErrorCode::wrong_device));
  const ImageView ours = allocate_exactly(make_noise(Format::rgb));
  const Image elsewhere = upload(host, Target("cuda"));
  EXPECT_TRUE(throws([&] { zoom(ours, 1, elsewhere); }, "is on stream", ErrorCode::wrong_device));
}

}  // namespace
}  // namespace pixlathe::test
