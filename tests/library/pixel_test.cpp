// gray, select, blend, gain and the flat field.
#include <pixlathe/pixlathe.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Samples = std::vector<double>;

ON_EVERY_TARGET(Pixels);

TEST_P(Pixels, GrayGivesTheStatedCheckValues) {
  ReferenceImage input(5, 10, Format::rgb);
  input.for_each([&](int x, int y, int c) { input.at(x, y, c) = x + y + 20 * c; });
  const Samples result =
      get_samples(gray(input.to_image(), {{0.21, 0.71, 0.07}, Rounding::truncate}, target));
  EXPECT_EQ(Samples(result.begin(), result.begin() + 5), (Samples{17, 17, 18, 19, 20}));
  EXPECT_EQ(Samples(result.end() - 5, result.end()), (Samples{25, 26, 27, 28, 29}));
}

TEST_P(Pixels, GrayPresetsHaveTheirStatedWeightsAndKeepNeutrals) {
  const ReferenceImage primaries(4, 1, Format::rgb, Type::u16,
                                 {32768, 0, 0, 0, 32768, 0, 0, 0, 32768, 65535, 65535, 65535});
  EXPECT_EQ(get_samples(gray(primaries.to_image(), {bt709}, target)),
            (Samples{6966, 23436, 2366, 65535}));
  EXPECT_EQ(get_samples(gray(primaries.to_image(), {bt601, Rounding::truncate}, target)),
            (Samples{9798, 19235, 3735, 65535}));
}

TEST_P(Pixels, WidthsAroundTheVectorSizeMatchTheReference) {
  for (int width = 1; width <= 70; ++width) {
    SCOPED_TRACE(width);
    const ReferenceImage image = make_noise(width, 2);
    const ReferenceImage mask = make_noise(width, 2, Format::gray);
    check(make_gray_case(image));
    for (const Type type : all_types) {
      check(make_gray_case(make_noise(width, 1, Format::rgb, type)));
    }
    check(make_select_case(image, make_noise(width, 2), mask, 100));
    check(make_blend_case(image, make_noise(width, 2), mask));
    check(make_gain_case(image, make_noise(width, 2, Format::gray, Type::f16)));
  }
}

TEST_P(Pixels, GainSaturatesInTheTailOfARowAndInPlace) {
  for (int width = 1; width <= 70; ++width) {
    const ReferenceImage input =
        ReferenceImage::make_flat(width, 2, Format::gray, Type::u16, 60000);
    const Case test =
        make_gain_case(input, ReferenceImage::make_flat(width, 2, Format::gray, Type::f32, 60000));
    ASSERT_EQ(test.expected.exact.samples, Samples(2UL * width, 65535));
    check(test, {{.on_device = true}}, width % 2 == 0);
  }
}

TEST_P(Pixels, NonFiniteGainsSaturateOrGiveZero) {
  // Long enough to be read by vectors as well as by the tail.
  ReferenceImage map(68, 1, Format::gray, Type::f32);
  const std::array gains{double{INFINITY}, 3e9, -1.0, double{NAN}};
  map.for_each([&](int x, int y, int) { map.at(x, y) = gains.at(x % 4); });
  for (const Type type : {Type::f32, Type::f16}) {
    map.type = type;
    const Samples result =
        get_samples(gain(ReferenceImage::make_flat(68, 1, Format::gray, Type::u8, 100).to_image(),
                         map.to_image(), {}, target));
    for (size_t x = 0; x < result.size(); ++x) {
      ASSERT_EQ(result[x], x % 4 < 2 ? 255 : 0) << x;
    }
  }
}

TEST_P(Pixels, EveryFloat16GainIsDecodedExactly) {
  Image map(256, 256, Format::gray, Type::f16);
  for (int bits = 0; bits < 65536; ++bits) {
    map.at<Half>(bits % 256, bits / 256) = static_cast<Half>(bits);
  }
  check(make_gain_case(ReferenceImage::make_flat(256, 256, Format::gray, Type::u16, 40000),
                       ReferenceImage::from_image(map)));
  check(make_gain_case(make_noise(256, 256), ReferenceImage::from_image(map)));
  check(
      make_gain_case(make_noise(256, 256), ReferenceImage::from_image(map), make_noise(256, 256)));
}

TEST_P(Pixels, GainTiesGoToEven) {
  const ReferenceImage input(4, 1, Format::gray, Type::u8, {1, 3, 5, 7});
  EXPECT_EQ(
      get_samples(gain(input.to_image(),
                       ReferenceImage::make_flat(4, 1, Format::gray, Type::f32, 0.5).to_image(), {},
                       target)),
      (Samples{0, 2, 2, 4}));
}

TEST_P(Pixels, AFlatFieldCorrectsItsOwnFlat) {
  const ReferenceImage dark = ReferenceImage::make_flat(33, 9, Format::rgb, Type::u16, 64);
  ReferenceImage flat = dark;
  flat.for_each([&](int x, int y, int c) { flat.at(x, y, c) += (c + 1) * (x < 11 ? 400 : 1000); });
  const FlatField field = flat_field(flat.to_image(), dark.to_image());
  const ReferenceImage even = ReferenceImage::from_image(
      gain(flat.to_image(), field.map, {.dark = dark.to_image()}, target));
  even.for_each([&](int x, int y, int c) { ASSERT_EQ(even.at(x, y, c), (c + 1) * 800); });
  EXPECT_EQ(field.dead_pixels, 0);
}

TEST(FlatField, ADeadPixelIsCountedAndLeftOutOfTheMean) {
  const FlatField field =
      flat_field(ReferenceImage(3, 1, Format::gray, Type::u8, {100, 0, 50}).to_image());
  EXPECT_EQ(get_samples(field.map), (Samples{0.75, 1, 1.5}));
  EXPECT_EQ(field.dead_pixels, 1);
}

}  // namespace
}  // namespace pixlathe::test
