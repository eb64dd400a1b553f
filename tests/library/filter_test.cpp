// convolve and blur.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "support/guarded_image.h"
#include "support/launch_recorder.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Samples = std::vector<double>;

ReferenceImage make_row(const Samples& samples) {
  return {static_cast<int>(samples.size()), 1, Format::gray, Type::u8, samples};
}

ON_EVERY_TARGET(Filters);

TEST_P(Filters, BordersFollowTheirPatterns) {
  const Image abcd = make_row({1, 2, 3, 4}).to_image();
  const Kernel three_left{{1, 0, 0, 0, 0, 0, 0}};
  const auto shifted = [&](Border border) {
    return get_samples(convolve(abcd, three_left, {border, 9}, target));
  };
  EXPECT_EQ(shifted(Border::replicate), (Samples{1, 1, 1, 1}));
  EXPECT_EQ(shifted(Border::constant), (Samples{9, 9, 9, 1}));
  EXPECT_EQ(shifted(Border::reflect), (Samples{3, 2, 1, 1}));
  EXPECT_EQ(shifted(Border::reflect101), (Samples{4, 3, 2, 1}));
  EXPECT_EQ(shifted(Border::wrap), (Samples{2, 3, 4, 1}));
}

TEST_P(Filters, AKernelMayBeLargerThanTheImage) {
  const Kernel mean(9, 1, Samples(9, 1.0 / 9));
  EXPECT_EQ(
      get_samples(convolve(make_row({10, 20, 30}).to_image(), mean, {Border::reflect101}, target)),
      (Samples{19, 20, 21}));
}

TEST_P(Filters, AnEvenKernelIsAnchoredAtHalfItsSize) {
  EXPECT_EQ(get_samples(convolve(make_row({0, 0, 1, 0, 0}).to_image(), Kernel{{1, 2}}, {}, target)),
            (Samples{0, 0, 2, 1, 0}));
}

TEST_P(Filters, WidthsAroundTheVectorSizeMatchTheReference) {
  const Kernel sharpen{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};
  for (int size = 1; size <= 65; ++size) {
    SCOPED_TRACE(size);
    for (const ReferenceImage& image : {make_noise(size, 3), make_noise(1, size)}) {
      check(make_convolve_case(image, sharpen));
      check(make_blur_case(image, {.taps = 5}));
      check(make_blur_case(image, {.sigma = 6}));
    }
  }
}

TEST_P(Filters, LargeImagesMatchTheReferenceAcrossBandsAndTiles) {
  const ReferenceImage image = make_noise(1501, 403);
  for (const Border border : {Border::reflect101, Border::wrap}) {
    for (const Layout layout : {Layout::padded, Layout::planar}) {
      check(make_convolve_case(image, Kernel{{0.1, -0.3, 0.2}, {0.4, 0.5, 0}, {0.2, 0.1, -0.2}},
                               {border}),
            {{layout, true}});
      check(make_blur_case(image, {.taps = 21, .border = border}), {{layout, true}});
      check(make_blur_case(image, {.sigma = 9, .border = border}), {{layout, true}});
    }
  }
}

TEST_P(Filters, RowsLongerThanAStripMatchTheReference) {
  for (const Type type : {Type::u8, Type::f32}) {
    const ReferenceImage image = make_noise(11003, 5, Format::rgb, type);
    check(make_convolve_case(image, Kernel{{0.1, -0.3, 0.2}, {0.4, 0.5, 0}}));
    check(make_blur_case(image, {.taps = 9}));
  }
}

/// A last bit that differs between targets changes about one byte in a million.
TEST_P(Filters, MillionsOfFixed32SumsGiveTheSameBytes) {
  const ReferenceImage image = make_noise(900, 700, Format::rgba);
  check(make_blur_case(image, {.taps = 21}));
  check(make_blur_case(image, {.sigma = 11}));
  check(make_resize_case(image, {811, 613}));
}

TEST_P(Filters, HardKernelsStayWithinOneLevel) {
  ReferenceImage image = make_noise(80, 70, Format::gray);
  Samples tiny(63UL * 63);
  std::ranges::generate(tiny, [&] { return sample_real(random, 0, 0.8) / (63 * 63); });
  tiny[tiny.size() / 2] = 0.6;
  check(make_convolve_case(image, Kernel(63, 63, tiny)));
  check(make_convolve_case(make_noise(80, 70, Format::gray, Type::u16), Kernel(63, 63, tiny)));

  // Nearly flat, so that weights of a thousand cancel to something in range.
  image.for_each([&](int x, int y, int) { image.at(x, y) = 250 + std::floor((x + y) / 60.0); });
  check(make_convolve_case(image, Kernel{{1023.37, -1023.11, 0.3}, {-1023.29, 1023.53, -0.41}}));
  check(make_convolve_case(image, Kernel::separable({31.3, -31.2, 0.7}, {-15.6, 32.3, -15.9})));
  check(make_convolve_case(make_noise(300, 40, Format::gray),
                           Kernel::separable(Samples(255, 1.0 / 255), Samples(255, 1.0 / 255))));
}

TEST(Kernels, AColumnTimesARowIsFoundToBeSeparable) {
  EXPECT_TRUE((Kernel{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}.is_separable()));
  EXPECT_TRUE((Kernel{{0.1F * 0.3F, 0.1F * 0.7F}, {0.9F * 0.3F, 0.9F * 0.7F}}.is_separable()));
  EXPECT_FALSE((Kernel{{1, 2}, {2, 4.001}}.is_separable()));
}

TEST_P(Filters, ARegionDoesNotReadItsSurroundings) {
  ReferenceImage ring = ReferenceImage::make_flat(5, 5, Format::gray, Type::u8, 255);
  ring.for_each([&](int x, int y, int) { ring.at(x, y) = x % 4 == 0 || y % 4 == 0 ? 255 : 0; });
  const Image whole = upload(ring.to_image(), target);
  EXPECT_EQ(get_samples(blur(whole.region(1, 1, 3, 3), {.sigma = 2}, target)), Samples(9, 0));
  EXPECT_EQ(get_samples(whole), ring.samples);
}

TEST_P(Filters, EverySigmaMatchesTheReferenceOnAnEdge) {
  for (const Type type : all_types) {
    ReferenceImage edge(512, 64, Format::gray, type);
    edge.for_each(
        [&](int x, int y, int) { edge.at(x, y) = (x > 200) != (y > 40) ? edge.full_scale() : 0; });
    for (const double sigma : {0.0, 0.5, 1.0, 4.2, 4.3, 8.0, 8.1, 25.0, 250.0, 1000.0}) {
      SCOPED_TRACE(sigma);
      check(make_blur_case(edge, {.sigma = sigma}));
    }
  }
}

TEST_P(Filters, ATinySigmaChangesNothing) {
  const ReferenceImage image = make_noise(70, 9, Format::gray, Type::u16);
  EXPECT_EQ(get_samples(blur(image.to_image(), {.sigma = 0.1}, target)), image.samples);
}

TEST_P(Filters, RepeatedBlursDoNotDarken) {
  for (int level = 0; level <= 256; ++level) {
    const ReferenceImage flat =
        level < 256 ? ReferenceImage::make_flat(9, 5, Format::gray, Type::u8, level)
                    : ReferenceImage::make_flat(9, 5, Format::gray, Type::u16, 65535);
    Image image = upload(flat.to_image(), target);
    for (int round = 0; round < 20; ++round) {
      image = blur(image,
                   {.sigma = std::array{0.7, 3.0, 20.0, 400.0}.at(round % 4),
                    .rounding = static_cast<Rounding>(round / 10)},
                   target);
    }
    ASSERT_EQ(get_samples(image), flat.samples) << level;
  }
}

TEST_P(Filters, FlatImagesStayFlatOnEveryRoute) {
  const auto check_flat = [&](const ReferenceImage& flat) {
    for (BlurOptions options : {BlurOptions{.taps = 1},
                                {.taps = 5},
                                {.taps = 21},
                                {.taps = 255},
                                {.sigma = 7.9},
                                {.sigma = 1000}}) {
      options.border = Border::reflect;
      options.rounding = Rounding::truncate;
      ASSERT_EQ(get_samples(blur(flat.to_image(), options, target)), flat.samples);
    }
    ASSERT_EQ(get_samples(resize(flat.to_image(), {2, 7}, target)),
              Samples(14UL * flat.channels(), flat.samples[0]));
  };
  const NameSet kernels = record_kernels(target, [&] {
    for (const auto& [type, level] :
         {std::pair{Type::u8, 1}, {Type::u8, 254}, {Type::u16, 1}, {Type::u16, 65534}}) {
      check_flat(ReferenceImage::make_flat(7000, 3, Format::gray, type, level));
      check_flat(ReferenceImage::make_flat(700, 3, Format::rgba, type, level));
    }
  });
  for (const char* kernel : {"convolve", "symmetric", "symmetric_alpha", "separable",
                             "resample_columns", "resample_rows"}) {
    EXPECT_TRUE(kernels.contains(kernel)) << kernel;
  }
}

TEST_P(Filters, HiddenColorDoesNotBleed) {
  const ReferenceImage input(3, 1, Format::rgba, Type::u8,
                             {0, 255, 0, 0, 255, 0, 0, 255, 0, 255, 0, 0});
  const ReferenceImage result =
      ReferenceImage::from_image(blur(input.to_image(), {.sigma = 1}, target));
  for (int x = 0; x < 3; ++x) {
    EXPECT_EQ((Samples{result.at(x, 0, 0), result.at(x, 0, 1)}), (Samples{255, 0}));
  }
}

TEST_P(Filters, WhiteStaysWhiteAtEveryAlpha) {
  ReferenceImage ramp = ReferenceImage::make_flat(256, 2, Format::rgba, Type::u8, 255);
  ramp.for_each([&](int x, int y, int) { ramp.at(x, y, 3) = x; });
  for (const double sigma : {0.3, 2.0, 30.0}) {
    const ReferenceImage result =
        ReferenceImage::from_image(blur(ramp.to_image(), {.sigma = sigma}, target));
    result.for_each([&](int x, int y, int) {
      ASSERT_EQ(result.at(x, y, 0), result.at(x, y, 3) > 0 ? 255 : 0) << x;
    });
  }
}

TEST_P(Filters, RoundingIsUnbiased) {
  const auto slope = [&](Format format) {
    ReferenceImage reference_image = make_noise(200, 150, format);
    reference_image.for_each([&](int x, int y, int c) {
      reference_image.at(x, y, c) =
          std::floor(20 + x * 0.7 + y * 0.3 + reference_image.at(x, y, c) / 8);
    });
    return reference_image;
  };
  const ReferenceImage image = slope(Format::gray);
  const ReferenceImage with_alpha = slope(Format::gray_alpha);
  for (const Case& test :
       {make_blur_case(image, {.sigma = 1.3}), make_blur_case(image, {.sigma = 12}),
        make_blur_case(with_alpha, {.sigma = 1.3}), make_blur_case(with_alpha, {.sigma = 12}),
        make_resize_case(image, {77, 201}), make_square_blur_case(image, {200, 390}),
        make_convolve_case(image, Kernel{{0.11, 0.27, -0.05}, {0.31, 0.13, 0.23}})}) {
    const Image output = test.expected.exact.to_image();
    test.call({test.inputs[0].to_image()}, output, target);
    const Samples result = get_samples(output);
    const double error =
        std::transform_reduce(result.begin(), result.end(), test.expected.exact.samples.begin(),
                              0.0, std::plus(), std::minus());
    EXPECT_LT(std::abs(error) / static_cast<double>(result.size()), 0.1);
  }
}

}  // namespace
}  // namespace pixlathe::test
