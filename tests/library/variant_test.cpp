// Every generated kernel variant is reachable, and gives the reference's result.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "kernel_keys.h"
#include "support/guarded_image.h"
#include "support/launch_recorder.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

class Variants : public TargetTest {
 protected:
  void check_pointwise_operations(const ReferenceImage& image) {
    const ReferenceImage mask = make_noise(image.width, image.height, Format::gray);
    check(make_gray_case(image, {}, has_alpha(image.format) ? Format::gray_alpha : Format::gray));
    check(make_gray_case(image));
    check(make_select_case(image, image, mask));
    check(make_blend_case(image, image, mask));
    for (const Type map_type : {Type::u8, Type::f16, Type::f32}) {
      for (const Format map_format : {Format::gray, Format::rgb}) {
        if (channel_count(map_format) <= image.channels()) {
          check(make_gain_case(image, make_noise(image.width, image.height, map_format, map_type)));
        }
      }
    }
    check(make_zoom_case(image, 2), {{Layout::spread, true}});
    check(make_square_case(image, {image.width, image.width}));
    check(make_square_case(image, {image.width, 12}, {0.5, 0.5, 0.5, 1}, true));
  }

  void check_filters(const ReferenceImage& image) {
    for (const int side : {3, 5, 7, 9}) {
      ReferenceImage weights = make_noise(side, side, Format::gray, Type::f32);
      for (double& weight : weights.samples) {
        weight /= side * side;
      }
      check(make_convolve_case(image, Kernel(side, side, weights.samples)));
    }
    const Kernel large_weights{{1023.37, -1023.11}, {-1023.29, 1023.53}};
    const std::vector<double> mean(41, 1.0 / 41);
    const Kernel large_separable =
        Kernel::separable(make_noise(41, 1, Format::gray, Type::f32).samples,
                          make_noise(41, 1, Format::gray, Type::f32).samples);
    for (const Kernel& kernel : {large_weights, large_separable, Kernel::separable(mean, mean)}) {
      check(make_convolve_case(image, kernel));
      check(make_convolve_case(image, kernel, {.float_output = true}));
    }
    for (const int taps : {5, 13, 21, 33}) {
      check(make_blur_case(image, {.taps = taps}));
    }
    check(make_resize_case(image, {31, 5}));
    // Filters this long need more precise arithmetic.
    ReferenceImage row = make_noise(5000, 1, image.format, image.type);
    row.premultiplied = image.premultiplied;
    check(make_resize_case(row, {2, 1}));
    ReferenceImage column = make_noise(1, 5000, image.format, image.type);
    column.premultiplied = image.premultiplied;
    check(make_resize_case(column, {1, 2}));
  }

  void check_operations(Type type) {
    for (const Format format : {Format::gray, Format::gray_alpha, Format::rgb, Format::rgba}) {
      ReferenceImage image = make_noise(70, 9, format, type);
      for (int pass = 0; pass < (has_alpha(format) ? 2 : 1); ++pass) {
        image.premultiplied = pass == 1;
        check_pointwise_operations(image);
        check_filters(image);
      }
    }
    const ReferenceImage image = make_noise(70, 9, Format::gray, type);
    const Image copy_on_target(70, 9, Format::gray, type, target);
    copy(upload(image.to_image(), target), copy_on_target);
    EXPECT_EQ(get_samples(copy_on_target), image.samples);
  }
};

INSTANTIATE_TEST_SUITE_P(, Variants, testing::ValuesIn(list_targets()), TargetTest::get_test_name);

/// The helpers run on the best CPU target, whichever target is under test.
void check_helpers(Type type) {
  const double full_scale = ReferenceImage(1, 1, Format::gray, type).full_scale();
  const Image white = ReferenceImage::make_flat(3, 1, Format::gray, type, full_scale).to_image();
  const Image half_white = ReferenceImage::make_flat(3, 1, Format::gray, Type::f16, 1).to_image();
  for (const Type output_type : all_types) {
    const std::vector<double> expected(
        3, ReferenceImage(1, 1, Format::gray, output_type).full_scale());
    EXPECT_EQ(get_samples(convert(white, Format::gray, output_type)), expected);
    EXPECT_EQ(get_samples(convert(half_white, Format::gray, output_type)), expected);
  }
  EXPECT_EQ(get_samples(make_mask(white, 0)), std::vector<double>(3, 255));
  EXPECT_EQ(value_range(white).high, full_scale);
  EXPECT_EQ(get_samples(flat_field(white).map), std::vector<double>(3, 1));
}

/// Only those can apply a gain to a last channel. tests/generated runs these variants.
bool is_for_generated_libraries(const kernels::GainKey& key) {
  return key.channels % 2 == 0 && !key.has_alpha;
}
bool is_for_generated_libraries(const auto& /*key*/) { return false; }

TEST_P(Variants, EveryVariantRunsAndMatchesTheReference) {
  NameSet launched = record_variants(target, [&] {
    std::ranges::for_each(all_types, [&](Type type) { check_operations(type); });
  });
  launched.merge(
      record_variants(Target("cpu"), [] { std::ranges::for_each(all_types, check_helpers); }));
  const auto expect_launched = [&]<typename Key>(const Key& /*key*/) {
    for (const kernels::Variant<Key>& variant : kernels::Variants<Key>::list) {
      const bool is_built = target.is_device() ? variant.is_on_gpu : variant.is_on_cpu;
      EXPECT_TRUE(!is_built || is_for_generated_libraries(variant.key) ||
                  launched.contains(variant.name))
          << variant.name << " never ran";
    }
  };
  std::apply([&](const auto&... keys) { (expect_launched(keys), ...); }, kernels::AllKeys());
}

}  // namespace
}  // namespace pixlathe::test
