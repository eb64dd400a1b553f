// Targets in one build are compared with each other. This compares builds: x86-64, arm64 and any
// other must all arrive at one checksum.
#include <pixlathe/pixlathe.h>

#include <cstdint>

#include "support/target_test.h"

namespace pixlathe::test {
namespace {

ON_EVERY_TARGET(Portability);

TEST_P(Portability, BytesAreThoseOfEveryOtherPlatform) {
  uint32_t checksum = 0;
  const auto add = [&](const ImageView& image) {
    for (const double sample : get_samples(image)) {
      checksum = checksum * 31 + static_cast<uint32_t>(sample);
    }
  };
  for (const Format format : {Format::rgb, Format::rgba}) {
    const Image a = make_noise(131, 45, format).to_image();
    const Image b = make_noise(131, 45, format).to_image();
    const Image mask = make_noise(131, 45, Format::gray).to_image();
    add(gray(a, {}, target));
    add(blend(a, b, mask, target));
    add(gain(a, convert(mask, Format::gray, Type::f32), {}, target));
    add(convolve(a, Kernel{{0.11, -0.3, 0.2}, {0.43, 0.5, 0}, {0.2, 0.07, -0.2}}, {}, target));
    add(convolve(a, Kernel{{900.1, -899.7}}, {}, target));
    add(blur(a, {.taps = 21}, target));
    add(blur(a, {.sigma = 11}, target));
    add(resize(a, {50, 77}, target));
    add(square_blur(a, {}, target));
  }
  // Recorded from x86-64, where the property test holds the same calls to the reference.
  EXPECT_EQ(checksum, 1593812600U);
}

}  // namespace
}  // namespace pixlathe::test
