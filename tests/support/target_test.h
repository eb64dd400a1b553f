// The fixture that repeats a test on every target, and holds results to the exactness table.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "support/guarded_image.h"
#include "support/reference.h"

namespace pixlathe::test {

/// Whether every sample is as near to the reference as it has to be. An X is not compared.
testing::AssertionResult matches_reference(const ReferenceImage& actual, const Expected& expected);

/// Whether `call` throws an Error of this code whose message holds `text`.
testing::AssertionResult throws(const std::function<void()>& call, const std::string& text,
                                ErrorCode code = ErrorCode::invalid_argument);

/// The samples of an image, to compare with a list.
inline std::vector<double> get_samples(const ImageView& image) {
  return ReferenceImage::from_image(image).samples;
}

/// One call, with what the reference says of it.
struct Case {
  std::vector<ReferenceImage> inputs;
  Expected expected;
  std::function<void(const std::vector<ImageView>& inputs, const ImageView& output, const Target&)>
      call;
};

/// One call of each operation. They return nothing but a Case, so that a test reads as its inputs.
Case make_gray_case(const ReferenceImage& input, const GrayOptions& options = {},
                    Format output = Format::gray);
Case make_select_case(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask,
                      int threshold = 0);
Case make_blend_case(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask);
Case make_gain_case(const ReferenceImage& input, const ReferenceImage& map,
                    const std::optional<ReferenceImage>& dark = {},
                    const GainOptions& options = {});
Case make_convolve_case(const ReferenceImage& input, const Kernel& kernel,
                        const ConvolveOptions& options = {});
Case make_blur_case(const ReferenceImage& input, const BlurOptions& options);
Case make_zoom_case(const ReferenceImage& input, int factor);
Case make_resize_case(const ReferenceImage& input, Size size, const ResizeOptions& options = {});
Case make_square_case(const ReferenceImage& input, Size canvas, const Color& color = {1, 1, 1, 1},
                      bool composites = false);
Case make_square_blur_case(const ReferenceImage& input, Size canvas,
                           const SquareBlurOptions& options = {});

class TargetTest : public testing::TestWithParam<TargetInfo> {
 public:
  static std::string get_test_name(const testing::TestParamInfo<TargetInfo>& info);

 protected:
  void SetUp() override;

  /// Runs a case on guarded images, and checks the result against the reference, the bytes against
  /// the first CPU target's where they must agree, and that nothing else changed.
  /// `storage` is that of each input, then of the output; the last one given repeats.
  void check(const Case& test, const std::vector<Storage>& storage = {{.on_device = true}},
             bool in_place = false);

  ReferenceImage make_noise(int width, int height, Format format = Format::rgb,
                            Type type = Type::u8) {
    return ReferenceImage::make_noise(random, width, height, format, type);
  }

  Target target;
  Random random{1};
};

inline constexpr std::array all_types{Type::u8, Type::u16, Type::f32};
inline constexpr std::array all_formats{Format::gray, Format::gray_alpha, Format::rgb,
                                        Format::bgr,  Format::rgba,       Format::bgra,
                                        Format::rgbx, Format::bgrx};
inline constexpr std::array filling_borders{Border::replicate, Border::constant, Border::reflect,
                                            Border::reflect101, Border::wrap};

}  // namespace pixlathe::test

namespace pixlathe {
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const TargetInfo& target, std::ostream* stream) { *stream << target.name; }
}  // namespace pixlathe

/// Declares a suite whose TEST_Ps run on every target.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define ON_EVERY_TARGET(Suite)        \
  class Suite : public TargetTest {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(list_targets()), TargetTest::get_test_name)
// NOLINTEND(bugprone-macro-parentheses)
