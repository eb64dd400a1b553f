// Random operations, sizes, layouts and options, each held to the exactness table.
// PIXLATHE_TEST_CASES sets how many, and PIXLATHE_TEST_SEED the first seed.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "support/guarded_image.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

int get_setting(const char* name, int default_value) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : default_value;
}

/// Draws one case. The same seed gives the same case on every target.
class CaseGenerator {
 public:
  explicit CaseGenerator(Random& random) : random_(random) {}

  Case draw(int operation) {
    switch (operation) {
      case 0:
        return make_select_case(draw_image(), draw_image(), draw_mask(),
                                sample_choice(random_, {0, 127, 255}));
      case 1:
        return make_blend_case(draw_image(), draw_image(), draw_mask());
      case 2:
        return draw_gain();
      case 3:
        return draw_gray();
      case 4:
        return make_zoom_case(draw_image(), sample_integer(random_, 1, 4));
      case 5:
        return make_resize_case(draw_image(), {draw_side(200), draw_side(60)},
                                {draw_source_rectangle()});
      case 6:
        return draw_square();
      case 7:
        return make_square_blur_case(draw_image(), draw_canvas(),
                                     {{},
                                      draw_sigma(),
                                      draw_taps(),
                                      sample_choice(random_, {Anchor::center, Anchor::start}),
                                      draw_rounding(),
                                      sample_bernoulli()});
      case 8:
      case 9:
        return make_blur_case(draw_image(), {draw_sigma().value_or(1.5), draw_taps(), draw_border(),
                                             draw_border_value(), draw_rounding()});
      default:
        return draw_convolve();
    }
  }

  static constexpr int operations = 12;
  static constexpr int in_place_operations = 3;

 private:
  bool sample_bernoulli() { return sample_integer(random_, 0, 2) == 0; }
  int draw_side(int max_value) {
    return sample_integer(random_, 1, sample_bernoulli() ? 6 : max_value);
  }
  Rounding draw_rounding() { return sample_bernoulli() ? Rounding::truncate : Rounding::nearest; }
  Border draw_border() { return static_cast<Border>(sample_integer(random_, 0, 4)); }
  double draw_border_value() { return type_ == Type::f32 ? 0.75 : sample_integer(random_, 0, 255); }
  Size draw_canvas() {
    return {width_ + (sample_bernoulli() ? 0 : draw_side(50)),
            height_ + (sample_bernoulli() ? 0 : draw_side(50))};
  }
  ReferenceImage draw_mask() {
    return ReferenceImage::make_noise(random_, width_, height_, Format::gray, Type::u8);
  }

  ReferenceImage draw_image() {
    ReferenceImage reference_image =
        ReferenceImage::make_noise(random_, width_, height_, format_, type_);
    reference_image.premultiplied = premultiplied_ && has_alpha(format_);
    // Large blocks, unlike noise, survive a wide blur and show its errors.
    reference_image.for_each([&](int x, int y, int c) {
      reference_image.at(x, y, c) = reference_image.at(x / block_ * block_, y / block_ * block_, c);
    });
    return reference_image;
  }

  std::optional<double> draw_sigma() {
    return sample_bernoulli()
               ? std::nullopt
               : std::optional(std::exp(sample_real(random_, -2, sample_bernoulli() ? 5 : 2.5)));
  }
  std::optional<int> draw_taps() {
    return sample_bernoulli() ? std::optional(2 * draw_side(40) - 1) : std::nullopt;
  }

  Color color() {
    const auto part = [&] { return sample_integer(random_, 0, 4) / 4.0; };
    const double red = part();
    const bool is_gray = colour_count(format_) == 1;
    return {red, is_gray ? red : part(), is_gray ? red : part(), has_alpha(format_) ? part() : 1};
  }

  std::optional<SourceRectangle> draw_source_rectangle() {
    if (!sample_bernoulli()) {
      return std::nullopt;
    }
    const double width = sample_real(random_, 0.1, width_);
    const double height = sample_real(random_, 0.1, height_);
    return SourceRectangle{sample_real(random_, 0, width_ - width),
                           sample_real(random_, 0, height_ - height), width, height};
  }

  Case draw_square() {
    const Color fill = color();
    // The reference compares color by alpha when compositing, so it needs a visible fill.
    const bool composites = fill[3] > 0 && sample_bernoulli();
    return make_square_case(draw_image(), draw_canvas(), fill, composites);
  }

  Case draw_gray() {
    const GrayWeights custom{sample_real(random_, 0, 0.3), sample_real(random_, 0, 0.5),
                             sample_real(random_, 0, 0.21)};
    const GrayOptions options{
        sample_choice(random_, {bt709, bt601, custom, {0, 1.01, 0}, {1, 0, 0}}), draw_rounding()};
    return make_gray_case(
        draw_image(), options,
        has_alpha(format_) && sample_bernoulli() ? Format::gray_alpha : Format::gray);
  }

  Case draw_gain() {
    const bool blue_first =
        format_ == Format::bgr || format_ == Format::bgra || format_ == Format::bgrx;
    const Format colors = blue_first ? Format::bgr : Format::rgb;
    const Format map_format =
        colour_count(format_) == 3 && sample_bernoulli() ? colors : Format::gray;
    const ReferenceImage map =
        ReferenceImage::make_noise(random_, width_, height_, map_format,
                                   sample_choice(random_, {Type::u8, Type::f16, Type::f32}));
    GainOptions options{.rounding = draw_rounding()};
    if (type_ != Type::f32 && sample_bernoulli()) {
      options.white = sample_integer(random_, 0, type_ == Type::u8 ? 255 : 65535);
    }
    const ReferenceImage input = draw_image();
    return make_gain_case(input, map,
                          sample_bernoulli() ? std::optional(draw_image()) : std::nullopt, options);
  }

  std::vector<double> draw_weights(int count, double sum) {
    std::vector<double> values(count);
    const double lowest = sample_bernoulli() ? 0 : -1;
    double total = 0;
    for (double& value : values) {
      value = sample_real(random_, lowest, 1);
      total += std::abs(value);
    }
    std::ranges::transform(values, values.begin(),
                           [&](double value) { return value * sum / total; });
    return values;
  }

  Case draw_convolve() {
    const int max_value = sample_choice(random_, {3, 5, 7, 16, 40});
    const int across = sample_bernoulli() ? max_value : sample_integer(random_, 1, max_value);
    const int down = sample_bernoulli() ? max_value : sample_integer(random_, 1, max_value);
    const double sum = sample_choice(random_, {0.5, 1.0, 1.0, 3.0, 8.0, 100.0, 4096.0});
    const Kernel kernel = sample_bernoulli()
                              ? Kernel::separable(draw_weights(across, 1), draw_weights(down, sum))
                              : Kernel(across, down, draw_weights(across * down, sum));
    const bool is_valid = across <= width_ && down <= height_ && sample_bernoulli();
    return make_convolve_case(draw_image(), kernel,
                              {is_valid ? Border::valid : draw_border(), draw_border_value(),
                               sample_bernoulli() ? sample_real(random_, -100, 200) : 0,
                               draw_rounding(), sample_bernoulli()});
  }

  Random& random_;
  int width_ = draw_side(150);
  int height_ = draw_side(40);
  int block_ = sample_choice(random_, {1, 1, 5, 24});
  Format format_ = all_formats.at(random_() % all_formats.size());
  Type type_ = sample_choice(random_, {Type::u8, Type::u8, Type::u16, Type::f32});
  bool premultiplied_ = sample_bernoulli();
};

ON_EVERY_TARGET(Property);

TEST_P(Property, RandomCallsMeetTheExactnessTable) {
  const int first = get_setting("PIXLATHE_TEST_SEED", 0);
  const int count = get_setting("PIXLATHE_TEST_CASES", 600);
  for (int seed = first; seed < first + count; ++seed) {
    const int operation = seed % CaseGenerator::operations;
    SCOPED_TRACE("seed " + std::to_string(seed) + ", operation " + std::to_string(operation));
    random.seed(seed);
    const Case test = CaseGenerator(random).draw(operation);
    std::vector<Storage> storage;
    for (size_t k = 0; k <= test.inputs.size(); ++k) {
      storage.push_back({static_cast<Layout>(std::max(sample_integer(random, -2, 3), 0)),
                         sample_integer(random, 0, 3) > 0, sample_integer(random, 0, 1) == 0});
    }
    if (sample_integer(random, 0, 7) == 0) {
      storage = {{Layout::planar}};
    }
    check(test, storage,
          operation < CaseGenerator::in_place_operations && sample_integer(random, 0, 2) == 0);
  }
}

}  // namespace
}  // namespace pixlathe::test
