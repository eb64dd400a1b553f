// zoom, resize, square and square-blur; and images at the limits of size.
#include <pixlathe/pixlathe.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/guarded_image.h"
#include "support/reference.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

TEST(Placement, AnOddRemainderGoesAfterTheImage) {
  EXPECT_EQ(place({5, 2}, {1, 1}), (Placement{{5, 5}, 0, 1}));
  EXPECT_EQ(place({2, 5}, {1, 1}), (Placement{{5, 5}, 1, 0}));
}

TEST(Placement, TheCanvasGrowsToTheAspectAndNeverCrops) {
  EXPECT_EQ(place({160, 90}, {4, 5}).canvas, (Size{160, 200}));
  EXPECT_EQ(place({160, 90}, {9, 16}).canvas, (Size{160, 284}));
  EXPECT_EQ(place({160, 90}, {21, 9}).canvas, (Size{210, 90}));
  EXPECT_EQ(fit_inside({5470, 3646}, {1080, 1350}), (Size{1080, 720}));
  EXPECT_EQ(fit_inside({4000, 1}, {10, 10}), (Size{10, 1}));
}

ON_EVERY_TARGET(Geometry);

TEST_P(Geometry, SquareReturnsThePlacement) {
  const ReferenceImage image = make_noise(5, 2);
  check(make_square_case(image, {5, 5}), {{}});
  EXPECT_EQ(square(image.to_image(), Image(5, 5, Format::rgb), {}, target),
            (Placement{{5, 5}, 0, 1}));
  EXPECT_EQ(square_blur(image.to_image(), {.aspect = {1, 2}}, target).size(), (Size{5, 10}));
}

TEST_P(Geometry, CompositingKeepsOpaquePixelsAndShowsTheFillThroughOthers) {
  const ReferenceImage input(3, 1, Format::gray_alpha, Type::u8, {77, 255, 200, 0, 200, 51});
  const SquareOptions options{.aspect = {3, 1}, .color = {0.4, 0.4, 0.4, 1}, .composite = true};
  // 200 * 0.2 + 102 * 0.8 = 121.6
  EXPECT_EQ(get_samples(square(input.to_image(), options, target)),
            (std::vector<double>{77, 255, 102, 255, 122, 255}));
}

TEST_P(Geometry, AWholeSourceRectangleAtItsOwnSizeIsACrop) {
  const Image image = make_noise(40, 30).to_image();
  EXPECT_EQ(get_samples(resize(image, {20, 10}, {{{7, 9, 20, 10}}}, target)),
            get_samples(image.region(7, 9, 20, 10)));
}

TEST_P(Geometry, WidthsAroundTheVectorSizeMatchTheReference) {
  for (int width = 1; width <= 65; ++width) {
    SCOPED_TRACE(width);
    const ReferenceImage image = make_noise(width, 3);
    check(make_zoom_case(image, 2 + width % 2));
    check(make_resize_case(image, {66 - width, 2}));
    check(make_square_case(image, {66, 4}, {0.25, 0.5, 1, 1}));
    check(make_square_blur_case(image, {66, 4}));
  }
}

TEST_P(Geometry, LargeImagesMatchTheReferenceAcrossBandsAndTiles) {
  const ReferenceImage image = make_noise(1203, 350);
  const ReferenceImage with_alpha = make_noise(503, 300, Format::rgba);
  for (const Layout layout : {Layout::padded, Layout::planar}) {
    check(make_zoom_case(image, 2), {{layout, true}});
    check(make_resize_case(image, {500, 131}), {{layout, true}});
    check(make_resize_case(image, {1300, 900}), {{layout, true}});
    check(make_square_case(image, {1400, 700}), {{layout, true}});
    check(make_square_blur_case(image, {1203, 800}, {.taps = 21}), {{layout, true}});
    check(make_square_blur_case(image, {1500, 350}), {{layout, true}});
    check(make_resize_case(image, {500, 700}, {{{100.25, 30.5, 1000.125, 300}}}), {{layout, true}});
    check(make_square_case(with_alpha, {520, 400}, {0.25, 0.5, 1, 0.75}, true), {{layout, true}});
    check(make_square_blur_case(with_alpha, {520, 400}, {.composite = true}), {{layout, true}});
  }
}

TEST_P(Geometry, ABandOfAZoomMayStartWithinASourceRow) {
  check(make_zoom_case(make_noise(30, 7), 41));
}

TEST_P(Geometry, AnExtremeAspectMatchesTheReference) {
  check(make_square_blur_case(make_noise(1000, 6, Format::gray), {1000, 1000}));
}

TEST_P(Geometry, ALargeShrinkStaysWithinOneLevel) {
  for (const Type type : all_types) {
    check(make_resize_case(make_noise(5000, 3, Format::gray, type), {3, 3}));
    check(make_resize_case(make_noise(3, 5000, Format::gray, type), {3, 2}));
  }
  // Its taps cover more than a cache holds, so it goes in strips of columns.
  check(make_resize_case(make_noise(2501, 600), {1700, 3}));
}

TEST_P(Geometry, TheLongestSidesWork) {
  for (const Size size : {Size{max_side, 1}, Size{1, max_side}}) {
    const ReferenceImage line = make_noise(size.width, size.height, Format::gray);
    check(make_gain_case(line, make_noise(size.width, size.height, Format::gray)), {{}});
    check(make_convolve_case(line, Kernel{{0.2, 0.1}, {0.3, 0.4}}), {{}});
  }
}

TEST_P(Geometry, RowsMaySpanMoreThanTwoGibibytes) {
  constexpr ptrdiff_t stride = (ptrdiff_t{1} << 30) + 3;
  constexpr int height = 6;
  // Only the pages that hold pixels are ever touched.
  void* memory = mmap(nullptr, stride * height, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  const ImageView both(memory, 200, height, Format::rgb, Type::u8, {.row = stride});
  const ReferenceImage image = make_noise(90, height);
  image.store(both.region(0, 0, 90, height));
  const ImageView output = both.region(100, 0, 90, height);
  for (const Case& test : {make_blur_case(image, {.taps = 5, .border = Border::wrap}),
                           make_blur_case(image, {.sigma = 9}), make_zoom_case(image, 1),
                           make_square_case(image, image.size())}) {
    test.call({both.region(0, 0, 90, height)}, output, target);
    EXPECT_TRUE(matches_reference(ReferenceImage::from_image(output), test.expected));
  }
  munmap(memory, stride * height);
}

TEST_P(Geometry, APackedImageMayExceedTwoGibibytes) {
  if (!target.is_device() && target != Target("cpu")) {
    GTEST_SKIP() << "every CPU target has the same bands, so only the best one runs this";
  }
  if (int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE) < int64_t{15} << 30) {
    GTEST_SKIP() << "each run needs 5 GB, and this machine has under 15 GiB of memory";
  }
  const ReferenceImage tile = make_noise(30, 25);
  constexpr int factor = 1000;
  const Image huge = zoom(upload(tile.to_image(), target), factor, target);
  const auto get_corner = [](const ImageView& image) {
    return ReferenceImage::from_image(
        image.region(image.width() - 1100, image.height() - 1100, 1100, 1100));
  };
  const ReferenceImage corner = get_corner(huge);
  EXPECT_EQ(corner.at(1099, 1099, 2), tile.at(29, 24, 2));
  EXPECT_TRUE(matches_reference(get_corner(gray(huge, {}, target)),
                                reference::gray(corner, Format::gray, {})));
  EXPECT_TRUE(matches_reference(get_corner(blur(huge, {.taps = 9}, target)),
                                reference::blur(corner, {.taps = 9})));
  EXPECT_TRUE(matches_reference(get_corner(blur(huge, {.sigma = 10}, target)),
                                reference::blur(corner, {.sigma = 10})));
}

}  // namespace
}  // namespace pixlathe::test
