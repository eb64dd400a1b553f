// pixlathe inside a CUDA program: gain, gray and convolve on the program's own buffers and stream,
// with nothing crossing the bus and nothing waiting in between.
#include <cuda_runtime.h>
#include <pixlathe/pixlathe.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace {

constexpr int width = 1921;
constexpr int height = 1080;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

/// Memory from cudaMallocPitch, as a view on `gpu`.
pixlathe::ImageView allocate_pitched(pixlathe::Format format, pixlathe::Type type,
                                     const pixlathe::Target& gpu) {
  void* pixels = nullptr;
  size_t pitch = 0;
  check(cudaMallocPitch(&pixels, &pitch, size_t{width} * channel_count(format) * sample_bytes(type),
                        height));
  return pixlathe::ImageView(pixels, width, height, format, type,
                             {.row = static_cast<ptrdiff_t>(pitch)})
      .on(gpu);
}

}  // namespace

int main() try {
  using pixlathe::Format;
  using pixlathe::Type;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto gpu = pixlathe::Target::cuda(0, stream);

  const auto frame = allocate_pitched(Format::rgb, Type::u8, gpu);
  const auto map = allocate_pitched(Format::gray, Type::u8, gpu);
  const auto level = allocate_pitched(Format::gray, Type::u8, gpu);
  const auto sharp = allocate_pitched(Format::gray, Type::u8, gpu);
  const pixlathe::Kernel sharpen{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};

  // The program's own work, then pixlathe's, then its own again: all are only queued.
  check(
      cudaMemset2DAsync(frame.data(), frame.strides().row, 200, size_t{3} * width, height, stream));
  check(cudaMemset2DAsync(map.data(), map.strides().row, 51, width, height, stream));
  pixlathe::gain(frame, map, frame);
  pixlathe::gray(frame, level);
  pixlathe::convolve(level, sharpen, sharp);
  std::vector<uint8_t> result(size_t{width} * height);
  check(cudaMemcpy2DAsync(result.data(), width, sharp.data(), sharp.strides().row, width, height,
                          cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));

  for (const auto& view : {frame, map, level, sharp}) {
    check(cudaFree(view.data()));
  }
  // 200 * 51 / 255, which neither gray nor sharpening changes.
  const bool is_right = result == std::vector<uint8_t>(result.size(), 40);
  std::cout << "Ran on " << pixlathe::last_target().name()
            << (is_right ? ": every pixel is 40\n" : ": WRONG\n");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
