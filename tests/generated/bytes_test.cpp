// Each generated function matches the reference, and gives the bytes of the C++ API.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "generated_test.h"
#include "halide_buffer.h"
#include "library_list.h"
#include "support/guarded_image.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

constexpr std::array sizes{Size{1, 1}, Size{71, 19}, Size{333, 131}};
constexpr std::array types{Type::u8, Type::f32};

class Bytes : public GeneratedTest {
 protected:
  using Call = std::function<int(std::vector<Buffer>& inputs, Buffer& output)>;

  /// In every layout. Floats, whose sums depend on the target, are held only to the reference.
  static void check(const Case& test, const Call& call) {
    const ReferenceImage blank = test.expected.exact.make_blank(test.expected.exact.size());
    std::vector<Image> api_inputs;
    std::ranges::transform(test.inputs, std::back_inserter(api_inputs), &ReferenceImage::to_image);
    const Image api_output = blank.to_image();
    test.call({api_inputs.begin(), api_inputs.end()}, api_output, Target("cpu"));

    for (const Layout layout : {Layout::packed, Layout::planar, Layout::spread}) {
      // The stock runtime copies such a buffer to a GPU with one driver call for each pixel.
      if (layout == Layout::spread && blank.samples.size() > 20'000) {
        continue;
      }
      std::vector<GuardedImage> images;
      std::vector<Buffer> inputs;
      inputs.reserve(test.inputs.size());
      for (const ReferenceImage& input : test.inputs) {
        inputs.push_back(make_buffer(images.emplace_back(input, Storage{layout}, Target())));
      }
      const GuardedImage output(blank, {layout}, {});
      Buffer output_buffer = make_buffer(output);
      ASSERT_EQ(call(inputs, output_buffer), 0);
      output_buffer.copy_to_host();
      EXPECT_TRUE(output.surroundings_are_untouched());
      EXPECT_TRUE(matches_reference(ReferenceImage::from_image(output), test.expected));
      if (test.expected.is_reproducible()) {
        EXPECT_TRUE(matches_reference(ReferenceImage::from_image(output),
                                      {ReferenceImage::from_image(api_output)}));
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Bytes, testing::ValuesIn(generated_libraries),
                         GeneratedTest::get_test_name);

TEST_P(Bytes, GrayAndSelect) {
  for (const Size size : sizes) {
    for (const Format format : {Format::rgb, Format::rgba}) {
      check(make_gray_case(make_noise(size, format)), [&](auto& in, auto& out) {
        return library.gray(in[0], 6966, 23436, 2366, false, out);
      });
      check(make_select_case(make_noise(size, format), make_noise(size, format),
                             make_noise(size, Format::gray), 99),
            [&](auto& in, auto& out) { return library.select(in[0], in[1], in[2], 99, out); });
    }
  }
}

TEST_P(Bytes, Gain) {
  for (const Size size : sizes) {
    for (size_t k = 0; k < 3; ++k) {
      const ReferenceImage map =
          make_noise(size, Format::gray, std::array{Type::u8, Type::f16, Type::f32}.at(k));
      check(make_gain_case(make_noise(size, Format::rgb), map, {},
                           {.rounding = static_cast<Rounding>(k % 2)}),
            [&](auto& in, auto& out) { return library.gain.at(k)(in[0], in[1], k % 2 == 1, out); });
    }
  }
}

TEST_P(Bytes, Convolve) {
  const ReferenceImage weights = make_noise({4, 3}, Format::gray, Type::f32);
  const Image kernel = weights.to_image();
  for (const Size size : sizes) {
    for (const Border border : filling_borders) {
      for (size_t k = 0; k < 2; ++k) {
        const Format format = border == Border::reflect ? Format::gray : Format::rgb;
        check(make_convolve_case(make_noise(size, format, types.at(k)),
                                 Kernel(4, 3, weights.samples), {border, 1, -300}),
              [&](auto& in, auto& out) {
                return library.convolve.at(k)(in[0], make_buffer(kernel).sliced(2), -300,
                                              static_cast<int>(border), 1, false, out);
              });
      }
    }
  }
}

TEST_P(Bytes, BlurAndResize) {
  for (const Size size : sizes) {
    for (size_t k = 0; k < 2; ++k) {
      const ReferenceImage image =
          make_noise(size, k == 0 ? Format::rgba : Format::rgb, types.at(k));
      for (const auto& [sigma, taps] : {std::pair{1.25F, 5}, {9.0F, 0}}) {
        check(make_blur_case(
                  image, {sigma, taps > 0 ? std::optional(taps) : std::nullopt, Border::reflect}),
              [&](auto& in, auto& out) {
                return library.blur.at(k)(in[0], sigma, taps, static_cast<int>(Border::reflect), 0,
                                          false, out);
              });
      }
      check(make_resize_case(image, {90, 40}),
            [&](auto& in, auto& out) { return library.resize.at(k)(in[0], out); });
    }
  }
}

TEST_P(Bytes, SquareBlur) {
  for (const Size size : sizes) {
    const ReferenceImage image = make_noise(size, Format::rgb);
    check(make_square_blur_case(
              image, {size.width, size.height + 61},
              {.taps = 21, .anchor = Anchor::start, .rounding = Rounding::truncate}),
          [&](auto& in, auto& out) {
            return library.square_blur(in[0], 5.25F, 21, true, true, out);
          });
    for (const float sigma : {0.0F, 2.0F, 13.0F}) {
      check(make_square_blur_case(image, {size.width + 49, size.height}, {.sigma = sigma}),
            [&](auto& in, auto& out) {
              return library.square_blur(in[0], sigma, 0, false, false, out);
            });
    }
  }
}

}  // namespace
}  // namespace pixlathe::test
