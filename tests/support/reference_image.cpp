#include "support/reference_image.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace pixlathe::test {
namespace {

double decode_half(Half half) {
  const auto bits = static_cast<int>(half);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const double special = fraction == 0 ? INFINITY : NAN;
  const double finite =
      std::ldexp(exponent == 0 ? fraction : 1024 + fraction, std::max(exponent, 1) - 25);
  return (exponent == 31 ? special : finite) * (bits >= 0x8000 ? -1 : 1);
}

/// The largest half that is not above the value's magnitude.
Half to_half(double value) {
  if (std::isnan(value)) {
    return Half{0x7E00};
  }
  int bits = 0;
  for (int step = 0x4000; step > 0; step /= 2) {
    bits += decode_half(static_cast<Half>(bits + step)) <= std::abs(value) ? step : 0;
  }
  return static_cast<Half>(bits + (value < 0 ? 0x8000 : 0));
}

double load(const ImageView& view, int x, int y, int c) {
  switch (view.type()) {
    case Type::u8:
      return view.at<uint8_t>(x, y, c);
    case Type::u16:
      return view.at<uint16_t>(x, y, c);
    case Type::f16:
      return decode_half(view.at<Half>(x, y, c));
    case Type::f32:
      break;
  }
  return view.at<float>(x, y, c);
}

}  // namespace

ReferenceImage::ReferenceImage(int width, int height, Format format, Type type,
                               std::vector<double> samples)
    : width(width), height(height), format(format), type(type), samples(std::move(samples)) {
  this->samples.resize(static_cast<size_t>(width) * height * channels());
}

ReferenceImage ReferenceImage::from_image(const ImageView& image) {
  const std::optional<Image> fetched =
      image.location().is_device() ? std::optional(download(image)) : std::nullopt;
  const ImageView& view = fetched ? *fetched : image;
  ReferenceImage reference_image(view.width(), view.height(), view.format(), view.type());
  reference_image.premultiplied = view.is_premultiplied();
  reference_image.for_each(
      [&](int x, int y, int c) { reference_image.at(x, y, c) = load(view, x, y, c); });
  return reference_image;
}

ReferenceImage ReferenceImage::make_noise(Random& random, int width, int height, Format format,
                                          Type type) {
  ReferenceImage reference_image(width, height, format, type);
  const int top = static_cast<int>(reference_image.full_scale());
  reference_image.for_each([&](int x, int y, int c) {
    double& sample = reference_image.at(x, y, c);
    if (type == Type::u8 || type == Type::u16) {
      // The ends of the range are where saturation and hidden color show.
      sample = std::clamp(sample_integer(random, -top / 8, top + top / 8), 0, top);
    } else {
      sample = reference_image.is_alpha(c) ? std::clamp(sample_real(random, -0.1, 1.1), 0.0, 1.0)
                                           : sample_real(random, -1, 2);
      sample = type == Type::f16 ? decode_half(to_half(sample)) : static_cast<float>(sample);
    }
  });
  return reference_image;
}

ReferenceImage ReferenceImage::make_flat(int width, int height, Format format, Type type,
                                         double value) {
  ReferenceImage reference_image(width, height, format, type);
  std::ranges::fill(reference_image.samples, value);
  return reference_image;
}

ReferenceImage ReferenceImage::make_blank(Size size) const {
  ReferenceImage reference_image(size.width, size.height, format, type);
  reference_image.premultiplied = premultiplied;
  return reference_image;
}

double ReferenceImage::full_scale() const {
  if (type == Type::u8) {
    return 255;
  }
  return type == Type::u16 ? 65535 : 1;
}

void ReferenceImage::store(const ImageView& view) const {
  for_each([&](int x, int y, int c) {
    const double value = at(x, y, c);
    switch (type) {
      case Type::u8:
        view.at<uint8_t>(x, y, c) = static_cast<uint8_t>(value);
        break;
      case Type::u16:
        view.at<uint16_t>(x, y, c) = static_cast<uint16_t>(value);
        break;
      case Type::f16:
        view.at<Half>(x, y, c) = to_half(value);
        break;
      case Type::f32:
        view.at<float>(x, y, c) = static_cast<float>(value);
        break;
    }
  });
}

Image ReferenceImage::to_image() const {
  Image result = Image(width, height, format, type).premultiplied(premultiplied);
  store(result);
  return result;
}

}  // namespace pixlathe::test
