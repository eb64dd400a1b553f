// A sequence of varied calls, for the tests that look for leaks.
#pragma once

#include <pixlathe/pixlathe.h>

#include <array>

#include "support/reference_image.h"

namespace pixlathe::test {

/// Each operation on each kind of image that has filter kernels of its own.
class MixedCalls {
 public:
  static constexpr int operation_count = 7;
  /// After this many calls, every operation has run on every image.
  static constexpr int period = operation_count * 3;

  MixedCalls(Size size, const Target& target)
      : images_{upload(ReferenceImage(size.width, size.height, Format::rgb).to_image(), target),
                upload(ReferenceImage(size.width, size.height, Format::rgba).to_image(), target),
                upload(ReferenceImage(size.width, size.height, Format::rgb, Type::f32).to_image(),
                       target)},
        mask_(upload(ReferenceImage(size.width, size.height).to_image(), target)) {}

  /// The parameters vary with `index`, so that calls need new plans.
  void run(int index) const {
    const Image& image = images_.at(index / operation_count % images_.size());
    const double sigma = 0.5 + index % 23;
    switch (index % operation_count) {
      case 0:
        if (!image.location().is_device()) {
          gray(
              image.planar());  // A device pads its rows, so only the host can read them as planes.
        }
        gain(blend(image, select(image, image, mask_), mask_), gray(image).channel(0));
        break;
      case 1:
        convolve(image, Kernel{{sigma, -1}});
        break;
      case 2:
        blur(image, {.sigma = 0.5 + sigma / 10});
        break;
      case 3:
        blur(image, {.sigma = sigma});
        break;
      case 4:
        resize(image, {1 + index % 29, 9});
        break;
      case 5:
        square_blur(image, {.sigma = sigma});
        break;
      default:
        zoom(square(image, {.composite = true}), 3);
    }
  }

 private:
  std::array<Image, 3> images_;
  Image mask_;
};

}  // namespace pixlathe::test
