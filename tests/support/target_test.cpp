#include "support/target_test.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "support/guarded_image.h"
#include "support/reference.h"
#include "support/test_targets.h"

namespace pixlathe::test {
namespace {

double round_expected(const Expected& expected, double value) {
  if (expected.exact.type == Type::f32) {
    return value;
  }
  // The nudge keeps the reference's own float64 noise from tipping a whole number.
  const double lift = expected.rounding == Rounding::nearest ? 0.5 : 0;
  return std::clamp(std::floor(value + lift + 1e-9), 0.0, expected.exact.full_scale());
}

bool is_near(const ReferenceImage& actual, const Expected& expected, int x, int y, int c) {
  const double value = actual.at(x, y, c);
  const double expected_value = round_expected(expected, expected.exact.at(x, y, c));
  const auto& [canvas, left, top] = expected.photo;
  const bool in_photo = x >= left && x < left + expected.photo_size.width && y >= top &&
                        y < top + expected.photo_size.height;
  if (in_photo || value == expected_value) {
    return value == expected_value && (in_photo || !expected.by_alpha || actual.is_alpha(c) ||
                                       actual.at(x, y, actual.channels() - 1) > 0 || value == 0);
  }
  if (!expected.by_alpha || actual.is_alpha(c)) {
    return std::abs(value - expected_value) <= expected.tolerance;
  }
  const double alpha = actual.at(x, y, actual.channels() - 1) / actual.full_scale();
  // Dividing by a faint float alpha magnifies a color, and its error with it.
  const double scale = actual.type == Type::f32 ? std::max(1.0, std::abs(expected_value) / 2) : 1;
  return alpha > 0 ? std::abs(value - expected_value) * alpha <= expected.tolerance * scale
                   : value == 0;
}

ReferenceImage copy_x_channel(ReferenceImage reference_image, const ReferenceImage& other) {
  reference_image.for_each([&](int x, int y, int c) {
    reference_image.at(x, y, c) = (reference_image.is_x(c) ? other : reference_image).at(x, y, c);
  });
  return reference_image;
}

}  // namespace

testing::AssertionResult matches_reference(const ReferenceImage& actual, const Expected& expected) {
  const ReferenceImage& exact = expected.exact;
  if (actual.size() != exact.size() || actual.format != exact.format || actual.type != exact.type) {
    return testing::AssertionFailure() << "the size, format or type differs";
  }
  int wrong = 0;
  std::ostringstream first;
  first.precision(9);
  actual.for_each([&](int x, int y, int c) {
    if (!actual.is_x(c) && !is_near(actual, expected, x, y, c) && wrong++ == 0) {
      first << "(" << x << ", " << y << ", " << c << ") is " << actual.at(x, y, c)
            << ", not within " << expected.tolerance << " of " << exact.at(x, y, c);
    }
  });
  if (wrong == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << wrong << " wrong samples in " << actual.width << "x" << actual.height << " "
         << to_string(actual.format) << " " << to_string(actual.type) << "; " << first.str();
}

testing::AssertionResult throws(const std::function<void()>& call, const std::string& text,
                                ErrorCode code) {
  try {
    call();
  } catch (const Error& error) {
    const bool is_right =
        error.code() == code && std::string(error.what()).find(text) != std::string::npos;
    return testing::AssertionResult(is_right)
           << "code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

std::string TargetTest::get_test_name(const testing::TestParamInfo<TargetInfo>& info) {
  std::string name = info.param.name;
  std::ranges::replace_if(name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

void TargetTest::SetUp() {
  if (const auto reason = get_skip_reason(GetParam().name)) {
    GTEST_SKIP() << *reason;
  }
  target = Target(GetParam().name);
}

void TargetTest::check(const Case& test, const std::vector<Storage>& storage, bool in_place) {
  const auto storage_of = [&](size_t k) { return storage[std::min(k, storage.size() - 1)]; };
  std::vector<GuardedImage> inputs;
  inputs.reserve(test.inputs.size());
  for (const ReferenceImage& input : test.inputs) {
    inputs.emplace_back(input, storage_of(inputs.size()), target);
  }
  const ReferenceImage& exact = test.expected.exact;
  ReferenceImage before =
      in_place ? test.inputs[0] : make_noise(exact.width, exact.height, exact.format, exact.type);
  before.premultiplied = exact.premultiplied;
  const GuardedImage output =
      in_place ? inputs[0] : GuardedImage(before, storage_of(inputs.size()), target);

  test.call({inputs.begin(), inputs.end()}, output, target);
  ASSERT_EQ(last_target(), target);
  const ReferenceImage actual = ReferenceImage::from_image(output);
  ASSERT_TRUE(matches_reference(actual, test.expected));
  ASSERT_TRUE(output.surroundings_are_untouched());
  ASSERT_TRUE(copy_x_channel(actual, before).samples == actual.samples) << "an X changed";

  static const Target baseline(list_targets().front().name);
  if (test.expected.is_reproducible() && target != baseline) {
    std::vector<Image> plain;
    std::ranges::transform(test.inputs, std::back_inserter(plain), &ReferenceImage::to_image);
    const Image other = before.to_image();
    test.call({plain.begin(), plain.end()}, other, baseline);
    ASSERT_TRUE(matches_reference(actual, {ReferenceImage::from_image(other)}))
        << "against " << baseline.name();
  }
}

}  // namespace pixlathe::test
