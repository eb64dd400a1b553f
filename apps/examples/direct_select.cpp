// Calls the generated libraries directly: select on a GPU and on the CPU, on hand-filled buffers.
//   direct_select [cuda|opencl]
#include <HalideRuntime.h>
#include <pixlathe/cuda/pixlathe_select_cuda.h>
#include <pixlathe/opencl/pixlathe_select_opencl.h>
#include <pixlathe/x86_64/pixlathe_select_x86_64.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string_view>

namespace {

constexpr int side = 16;
constexpr int pixel_stride = 4;

/// 16x16 pixels that are four bytes apart, of which the first `channels` are used.
class StridedImage {
 public:
  explicit StridedImage(int channels)
      : axes_{{{0, side, pixel_stride}, {0, side, side * pixel_stride}, {0, channels, 1}}} {
    buffer_.host = bytes_.data();
    buffer_.type = halide_type_of<uint8_t>();
    buffer_.dimensions = static_cast<int>(axes_.size());
    buffer_.dim = axes_.data();
    buffer_.set_host_dirty();
  }
  StridedImage(const StridedImage&) = delete;
  StridedImage& operator=(const StridedImage&) = delete;
  ~StridedImage() { halide_device_free(nullptr, &buffer_); }

  halide_buffer_t* buffer() { return &buffer_; }
  uint8_t& at(int x, int y, int c) { return bytes_.at((y * side + x) * pixel_stride + c); }
  bool operator==(const StridedImage& other) const { return bytes_ == other.bytes_; }

  void print(std::string_view title) {
    std::cout << title << ", channel 0:\n";
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        std::cout << std::setw(4) << static_cast<int>(at(x, y, 0));
      }
      std::cout << '\n';
    }
  }

 private:
  std::array<uint8_t, size_t{side} * side * pixel_stride> bytes_{};
  std::array<halide_dimension_t, 3> axes_;
  halide_buffer_t buffer_{};
};

}  // namespace

int main(int argc, char** argv) {
  // Halide's own handler would abort.
  halide_set_error_handler([](void*, const char* message) { std::cerr << message << '\n'; });
  const std::string_view api = argc > 1 ? argv[1] : "opencl";
  auto* select_on_gpu = api == "cuda" ? pixlathe_select_cuda : pixlathe_select_opencl;

  StridedImage a(3);
  StridedImage b(3);
  StridedImage mask(1);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      mask.at(x, y, 0) = x > y ? 255 : 0;
      for (int c = 0; c < 3; ++c) {
        a.at(x, y, c) = static_cast<uint8_t>(200 + x + c);
        b.at(x, y, c) = static_cast<uint8_t>(y + c);
      }
    }
  }

  StridedImage from_cpu(3);
  StridedImage from_gpu(3);
  if (select_on_gpu(a.buffer(), b.buffer(), mask.buffer(), 0, from_gpu.buffer()) != 0 ||
      halide_copy_to_host(nullptr, from_gpu.buffer()) != 0 ||
      pixlathe_select_x86_64(a.buffer(), b.buffer(), mask.buffer(), 0, from_cpu.buffer()) != 0) {
    return 1;
  }
  from_gpu.print(api);
  from_cpu.print("x86-64");
  std::cout << (from_gpu == from_cpu ? "identical\n" : "DIFFERENT\n");
  return from_gpu == from_cpu ? 0 : 1;
}
