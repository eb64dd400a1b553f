// Runs the fused pipeline of develop_generator.cpp, and the three calls that it replaces.
//   fused [avx2|cuda|opencl]
#include <HalideBuffer.h>
#include <develop_avx2.h>
#include <develop_cuda.h>
#include <develop_opencl.h>
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <random>
#include <ratio>
#include <string>

namespace {

using Halide::Runtime::Buffer;
using pixlathe::Format;

constexpr int width = 3840;
constexpr int height = 2160;

double measure_microseconds(const std::function<void()>& call, const std::function<void()>& wait) {
  constexpr int calls = 20;
  call();
  wait();
  const auto start = std::chrono::steady_clock::now();
  for (int k = 0; k < calls; ++k) {
    call();
  }
  wait();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         calls;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string name = argc > 1 ? argv[1] : "avx2";
  const pixlathe::Target target(name);
  const std::map<std::string, decltype(&develop_avx2)> pipelines{
      {"avx2", develop_avx2}, {"cuda", develop_cuda}, {"opencl", develop_opencl}};

  std::minstd_rand random;
  Buffer<uint8_t> frame(3 * width, height);
  Buffer<uint16_t> map(width, height);
  frame.for_each_value([&](uint8_t& sample) { sample = static_cast<uint8_t>(random()); });
  map.for_each_value(
      [&](uint16_t& half) { half = static_cast<uint16_t>(0x3800 + random() % 0x800); });
  std::array<int16_t, 9> weights{0, -1, 0, -1, 5, -1, 0, -1, 0};
  Buffer<int16_t> taps(weights.data(), 3, 3);
  Buffer<uint8_t> fused(width, height);
  frame.set_host_dirty();
  map.set_host_dirty();
  taps.set_host_dirty();
  const double fused_time = measure_microseconds(
      [&] { pipelines.at(name)(frame, map, taps, fused); }, [&] { fused.device_sync(); });
  fused.copy_to_host();

  const auto input = upload(pixlathe::ImageView(frame.data(), width, height, Format::rgb), target);
  const auto gains = upload(
      pixlathe::ImageView(map.data(), width, height, Format::gray, pixlathe::Type::f16), target);
  const pixlathe::Kernel kernel(3, 3, {weights.begin(), weights.end()});
  const auto corrected = gain(input, gains, {}, target);
  const auto level = gray(corrected, {}, target);
  const auto result = convolve(level, kernel, {}, target);
  const double separate_time = measure_microseconds(
      [&] {
        gain(input, gains, corrected, {}, target);
        gray(corrected, level, {}, target);
        convolve(level, kernel, result, {}, target);
      },
      [&] { target.wait(); });

  const auto fetched = download(result);
  const bool is_same = std::equal(fused.begin(), fused.end(), &fetched.at<uint8_t>(0, 0));
  std::cout << name << ": fused " << fused_time << " us, three calls " << separate_time << " us, "
            << (is_same ? "same bytes\n" : "DIFFERENT\n");
  return is_same ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
