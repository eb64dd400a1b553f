// Every documented refusal: the error names the argument, and the output is untouched.
#include <pixlathe/pixlathe.h>
#include <sys/mman.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "support/reference.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Refusals = std::vector<std::pair<std::string, std::function<void()>>>;

void expect_refused(const Refusals& refusals) {
  for (const auto& [text, call] : refusals) {
    EXPECT_TRUE(throws(call, text)) << text;
  }
}

TEST(Refusals, BadViewsAndKernels) {
  std::array<float, 64> memory{};
  void* odd = reinterpret_cast<char*>(memory.data()) + 1;
  const ImageView view(memory.data(), 4, 4, Format::rgb);
  expect_refused({
      {"pixels is null", [] { ImageView(static_cast<uint8_t*>(nullptr), 1, 1, Format::gray); }},
      {"pixels is not aligned", [&] { ImageView(odd, 1, 1, Format::gray, Type::u16); }},
      {"0x4", [&] { ImageView(memory.data(), 0, 4, Format::gray); }},
      {"1048577x1", [] { Image(max_side + 1, 1, Format::gray); }},
      {"strides.row", [&] { ImageView(memory.data(), 2, 2, Format::gray, {.row = -8}); }},
      {"strides.pixel", [&] { ImageView(memory.data(), 2, 2, Format::gray, {.pixel = 6}); }},
      {"region", [&] { (void)view.region(2, 2, 3, 1); }},
      {"region", [&] { (void)view.region(INT32_MAX, 0, INT32_MAX, 1); }},
      {"index", [&] { (void)view.channel(3); }},
      {"only CUDA", [&] { (void)view.on(Target("cpu")); }},
      {"kernel is 64x1", [] { Kernel(64, 1, std::vector<double>(64)); }},
      {"kernel is 256x1", [] { Kernel::separable(std::vector<double>(256), {1}); }},
      {"has 3 weights", [] { Kernel(2, 2, {1, 2, 3}); }},
      {"different lengths", [] { Kernel{{1, 2}, {3}}; }},
      {"kernel has the weight", [] { Kernel{{1, NAN}}; }},
      {"which has auto, cpu", [] { Target("quantum"); }},
      {"count", [] { set_thread_count(-1); }},
      {"orientation", [&] { orient(view, 9); }},
      {"use gray()", [&] { convert(view, Format::gray, Type::u8); }},
      {"aspect", [] { place({1, 1}, {0, 1}); }},
      {"the canvas", [] { place({max_side, 1}, {1, 2}); }},
  });
}

ON_EVERY_TARGET(Arguments);

TEST_P(Arguments, InvalidArgumentsLeaveTheOutputUntouched) {
  const Image in = make_noise(8, 6).to_image();
  const Image level = make_noise(8, 6, Format::gray).to_image();
  const ReferenceImage before = make_noise(8, 6);
  const Image out = before.to_image();
  const Image small(4, 6, Format::rgb);
  const Image deep(8, 6, Format::rgb, Type::u16);
  const Image alpha(8, 6, Format::rgba);
  const ImageView read_only(static_cast<const void*>(out.data()), 8, 6, Format::rgb, Type::u8);
  const Target on = target;
  expect_refused({
      {"must be gray", [&] { gray(in, out, {}, on); }},
      {"weights", [&] { gray(in, out.channel(0), {{0.5, 0.5, 0.1}}, on); }},
      {"weights", [&] { gray(in, out.channel(0), {{-0.1, 0.5, 0.1}}, on); }},
      {"b is 4x6, but a is 8x6", [&] { select(in, small, level, out, {}, on); }},
      {"b is u16", [&] { blend(in, deep, level, out, on); }},
      {"mask is rgb", [&] { select(in, in, in, out, {}, on); }},
      {"threshold", [&] { select(in, in, level, out, {256}, on); }},
      {"map is u16", [&] { gain(in, deep, out, {}, on); }},
      {"map is rgba", [&] { gain(in, alpha, out, {}, on); }},
      {"dark is u16", [&] { gain(in, level, out, {.dark = deep}, on); }},
      {"white", [&] { gain(in, level, out, {.white = 256}, on); }},
      {"white does not apply to f32",
       [&] { gain(Image(8, 6, Format::gray, Type::f32), level, {.white = 1}, on); }},
      {"4096", [&] { convolve(in, Kernel{{4000, -97}}, out, {}, on); }},
      {"bias", [&] { convolve(in, Kernel{{1}}, out, {.bias = NAN}, on); }},
      {"border_value", [&] { convolve(in, Kernel{{1}}, out, {Border::constant, 256}, on); }},
      {"output is 8x6, but the result is 7x6",
       [&] { convolve(in, Kernel{{1, 1}}, out, {Border::valid}, on); }},
      {"leaves nothing",
       [&] { convolve(in, Kernel(9, 1, std::vector<double>(9)), out, {Border::valid}, on); }},
      {"sigma or taps", [&] { blur(in, out, {}, on); }},
      {"sigma", [&] { blur(in, out, {.sigma = 1001}, on); }},
      {"sigma", [&] { square_blur(in, out, {.sigma = NAN}, on); }},
      {"taps", [&] { blur(in, out, {.taps = 4}, on); }},
      {"border", [&] { blur(in, out, {.sigma = 1, .border = Border::valid}, on); }},
      {"premultiplied",
       [&] { blur(alpha, Image(8, 6, Format::rgba).premultiplied(), {.sigma = 1}, on); }},
      {"f16", [&] { blur(Image(1, 1, Format::gray, Type::f16), {.sigma = 1}, on); }},
      {"factor", [&] { zoom(in, 0, out, on); }},
      {"the zoomed image", [&] { zoom(in, INT32_MAX, out, on); }},
      {"does not hold", [&] { square(in, out.region(0, 0, 7, 6), {}, on); }},
      {"not opaque", [&] { square(in, out, {.color = {0, 0, 0, 0.5}}, on); }},
      {"not neutral", [&] { square(level, out.channel(0), {.color = {1, 0, 0, 1}}, on); }},
      {"source is 8x6 at (0.5, 0)", [&] { resize(in, out, {{{0.5, 0, 8, 6}}}, on); }},
      {"source is 0x6", [&] { resize(in, out, {{{0, 0, 0, 6}}}, on); }},
      {"source is", [&] { resize(in, out, {{{0, NAN, 8, 6}}}, on); }},
      {"const", [&] { resize(in, read_only, on); }},
      {"output overlaps input", [&] { blur(out, out, {.sigma = 1}, on); }},
      {"without having its address",
       [&] {
         gain(out.region(0, 0, 7, 6), level.region(0, 0, 7, 6), out.region(1, 0, 7, 6), {}, on);
       }},
      {"own samples overlap",
       [&] { resize(in, ImageView(out.data(), 8, 6, Format::rgb, Type::u8, {.row = 3}), on); }},
  });
  EXPECT_EQ(get_samples(out), before.samples);
}

TEST(ScratchLimit, AFilterThatExceedsItIsRefusedBeforeAnyBandRuns) {
  // The first band's rows would fit 2 GiB, and the second's would not. Any access faults.
  constexpr Size size{600'000, 300};
  constexpr size_t image_bytes = size_t{16} * size.width * size.height;
  auto* memory = static_cast<char*>(mmap(nullptr, 2 * image_bytes, PROT_NONE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ASSERT_NE(memory, MAP_FAILED);
  const auto make_view = [&](char* samples) {
    return ImageView(samples, size.width, size.height, Format::rgba, Type::f32).premultiplied();
  };
  EXPECT_TRUE(throws(
      [&] {
        blur(make_view(memory), make_view(memory + image_bytes), {.taps = 255}, Target("cpu"));
      },
      "more than 2 GiB"));
  munmap(memory, 2 * image_bytes);
}

TEST_P(Arguments, PartsOfOneImageThatShareNoSampleDoNotOverlap) {
  const ReferenceImage reference_image = make_noise(80, 6);
  const Image image = upload(reference_image.to_image(), target);
  const ReferenceImage left = ReferenceImage::from_image(image.region(0, 0, 40, 6));
  blur(image.region(0, 0, 40, 6), image.region(40, 0, 40, 6), {.sigma = 1}, target);
  EXPECT_TRUE(matches_reference(ReferenceImage::from_image(image.region(40, 0, 40, 6)),
                                reference::blur(left, {.sigma = 1})));
  zoom(image.channel(0), 1, image.channel(2), target);
  EXPECT_EQ(get_samples(image.channel(2)), get_samples(image.channel(0)));
}

}  // namespace
}  // namespace pixlathe::test
