// Views, copies, and the helpers that prepare images.
#include <pixlathe/pixlathe.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Samples = std::vector<double>;

TEST(Views, PlanarAndChannelViewsAddressTheExpectedSamples) {
  std::array<uint8_t, 6> planes{1, 2, 10, 20, 100, 200};
  const ImageView view = ImageView(planes.data(), 2, 1, Format::rgb).planar();
  EXPECT_EQ(get_samples(view), (Samples{1, 10, 100, 2, 20, 200}));
  EXPECT_EQ(get_samples(view.channel(2).region(1, 0, 1, 1)), (Samples{200}));
  EXPECT_EQ(ImageView(planes.data(), 2, 1, Format::rgb, {.channel = 2}).strides(), view.strides());
}

TEST(Views, PremultipliedMeansNothingWithoutAlpha) {
  const Image rgbx =
      ReferenceImage(1, 1, Format::rgbx, Type::u8, {1, 2, 3, 4}).to_image().premultiplied();
  EXPECT_FALSE(rgbx.is_premultiplied());
  EXPECT_EQ(get_samples(download(rgbx)), (Samples{1, 2, 3, 4}));
}

TEST(Convert, DepthIsScaledAndRounded) {
  const ReferenceImage deep(4, 1, Format::gray, Type::u16, {0, 256, 32768, 65535});
  EXPECT_EQ(get_samples(convert(deep.to_image(), Format::gray, Type::u8)),
            (Samples{0, 1, 128, 255}));
  ReferenceImage every(65536, 1, Format::gray, Type::u16);
  every.for_each([&](int x, int y, int) { every.at(x, y) = x; });
  EXPECT_EQ(get_samples(convert(convert(every.to_image(), Format::gray, Type::f32), Format::gray,
                                Type::u16)),
            every.samples);
}

TEST(Convert, AlphaIsFlattenedOnWhiteOrChangesKind) {
  const Image half = ReferenceImage(1, 1, Format::rgba, Type::u8, {0, 100, 255, 51}).to_image();
  EXPECT_EQ(get_samples(convert(half, Format::bgr, Type::u8)), (Samples{255, 224, 204}));
  const Image weighted = Image(1, 1, Format::rgba).premultiplied();
  convert(half, weighted);
  EXPECT_EQ(get_samples(weighted), (Samples{0, 20, 51, 51}));
  EXPECT_EQ(get_samples(convert(weighted, Format::rgba, Type::u8)), get_samples(half));
  EXPECT_EQ(get_samples(convert(half.channel(1), Format::rgba, Type::u16)),
            (Samples{25700, 25700, 25700, 65535}));
}

TEST(Orient, AllEightOrientationsAreApplied) {
  const Image stored = ReferenceImage(3, 2, Format::gray, Type::u8, {1, 2, 3, 4, 5, 6}).to_image();
  const std::vector<Samples> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                     {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                     {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    EXPECT_EQ(get_samples(orient(stored, orientation)), upright[orientation - 1]) << orientation;
  }
}

TEST(Masks, TheLargestColorIsComparedAtItsOwnDepth) {
  const Image colors =
      ReferenceImage(3, 1, Format::rgb, Type::u16, {0, 0, 0, 0, 0, 1, 0, 65535, 0}).to_image();
  EXPECT_EQ(get_samples(make_mask(colors, 0)), (Samples{0, 255, 255}));
  EXPECT_EQ(get_samples(make_mask(colors, std::nullopt)), (Samples{0, 0, 255}));
}

TEST(Ranges, NotANumberIsLeftOut) {
  const ValueRange range =
      value_range(ReferenceImage(2, 2, Format::gray, Type::f32, {NAN, -3, 0.5, 7}).to_image());
  EXPECT_EQ((Samples{range.low, range.high}), (Samples{-3, 7}));
}

TEST(Helpers, NotANumberBecomesZero) {
  // Wide enough for the vectorized loop.
  const Image floats = ReferenceImage::make_flat(19, 1, Format::gray, Type::f32, NAN).to_image();
  const std::vector<double> zeros(19, 0);
  EXPECT_EQ(get_samples(convert(floats, Format::gray, Type::u8)), zeros);
  EXPECT_EQ(get_samples(convert(floats, Format::gray, Type::u16)), zeros);
  EXPECT_EQ(get_samples(make_mask(floats, std::nullopt)), zeros);
  EXPECT_EQ(get_samples(make_mask(floats, 0.5)), zeros);
}

}  // namespace
}  // namespace pixlathe::test
