#include "color/color_conversion.h"

#include <lcms2.h>
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "color/color_space.h"
#include "color/lcms.h"

namespace pixlathe::cli {
namespace {

/// `space` is one of Little CMS's PT_ constants.
cmsUInt32Number get_layout(const ImageView& image, int space) {
  const int color_count = space == PT_CMYK ? 4 : colour_count(image.format());
  return FLOAT_SH(image.type() == Type::f32 ? 1U : 0U) | COLORSPACE_SH(space) |
         CHANNELS_SH(color_count) | EXTRA_SH(image.channels() - color_count) |
         BYTES_SH(sample_bytes(image.type()));
}

cmsUInt32Number get_layout(const ImageView& image) {
  return get_layout(image, colour_count(image.format()) == 1 ? PT_GRAY : PT_RGB);
}

Image transform_image(const ImageView& input, cmsUInt32Number input_layout, const Profile& from,
                      const ColorSpace& to, Format format, Type type) {
  Image output(input.width(), input.height(), format, type);
  // Optimized tables are off by several steps in dark colors, except for 8-bit matrix profiles.
  const bool is_precise = type != Type::u8 || input.type() != Type::u8 || output.channels() < 3;
  const Transform transform = make_transform(
      from, input_layout, open_profile(to.icc, colour_count(format)), get_layout(output),
      cmsFLAGS_BLACKPOINTCOMPENSATION | (has_alpha(format) ? cmsFLAGS_COPY_ALPHA : 0) |
          (is_precise ? cmsFLAGS_NOOPTIMIZE : 0));
  for (int y = 0; y < input.height(); ++y) {
    cmsDoTransform(transform.get(), get_row(input, y), get_row(output, y), input.width());
  }
  return output;
}

[[noreturn]] void refuse_conversion(const Cicp& encoding) {
  throw FileError(
      format_text("colors cannot be converted to or from {}", get_encoding_name(encoding)));
}

/// The HDR sample for `light`, where 1 is reference white.
double encode_hdr_light(double light, const Cicp& encoding) {
  if (encoding.transfer == Cicp::pq) {
    const double power = std::pow(light * encoding.white_luminance / 10000, 2610.0 / 16384);
    return light > 0
               ? std::pow((3424 + 32 * 2413 * power) / (4096 + 32 * 2392 * power), 2523.0 / 32)
               : 0;
  }
  if (encoding.transfer != Cicp::hlg) {
    refuse_conversion(encoding);
  }
  const double scene = std::pow(light * encoding.white_luminance / 1000, 1 / 1.2);
  return scene <= 1.0 / 12 ? std::sqrt(3 * scene)
                           : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
}

}  // namespace

Image convert_colors(const Image& pixels, const ColorSpace& from, const ColorSpace& to) {
  if (from == to) {
    return pixels;
  }
  if (from.non_icc_encoding || to.non_icc_encoding) {
    refuse_conversion(from.non_icc_encoding ? *from.non_icc_encoding : *to.non_icc_encoding);
  }
  const Image straight =
      pixels.is_premultiplied() ? convert(pixels, pixels.format(), pixels.type()) : pixels;
  return transform_image(straight, get_layout(straight),
                         open_profile(from.icc, colour_count(pixels.format())), to, pixels.format(),
                         pixels.type());
}

Color convert_srgb_color(const Color& srgb, const ColorSpace& to, int color_count) {
  // Black and white are the ends of the range in every profile, and must stay exactly so.
  const bool is_black_or_white =
      srgb[0] == srgb[1] && srgb[1] == srgb[2] && (srgb[0] == 0 || srgb[0] == 1);
  Color color = srgb;
  if (!is_black_or_white && !to.icc.empty()) {
    const Image pixel(1, 1, get_format(color_count, false), Type::f32);
    for (int c = 0; c < color_count; ++c) {
      pixel.at<float>(0, 0, c) = static_cast<float>(srgb.at(c));
    }
    const Image converted = convert_colors(pixel, {}, {to.icc});
    for (int c = 0; c < 3; ++c) {
      color.at(c) = std::clamp<double>(converted.at<float>(0, 0, c % color_count), 0, 1);
    }
  }
  for (int c = 0; c < 3 && to.non_icc_encoding; ++c) {
    const double sample = encode_hdr_light(color.at(c), *to.non_icc_encoding);
    color.at(c) = to.non_icc_encoding->is_full_range ? sample : (16 + 219 * sample) / 255;
  }
  return color;
}

Image convert_cmyk(const ImageView& inks, const ColorSpace& from, bool is_inverted) {
  if (!from.icc.empty()) {
    return transform_image(inks, get_layout(inks, PT_CMYK) | FLAVOR_SH(is_inverted ? 1U : 0U),
                           open_profile(from.icc, 4), {}, Format::rgb, inks.type());
  }
  // Without a profile, a color is the light that its ink lets through, times what black does.
  const Image light = is_inverted ? download(inks) : invert_samples(inks);
  return gain(view_colors(light), convert(light.channel(3), Format::gray, Type::f32), {},
              Target("cpu"));
}

std::pair<Image, ColorSpace> convert_lab(const ImageView& lab, const WhitePoint& white, Type type) {
  // Little CMS takes L*a*b* as D50, but the fractions of white's X, Y and Z hold for any white.
  const Image relative_xyz =
      transform_image(lab, get_layout(lab, PT_Lab), Profile(cmsCreateLab4Profile(nullptr)),
                      make_relative_xyz_space(d50_white), lab.format(), Type::f32);
  const auto convert_to = [&](const ColorSpace& to) {
    return convert_colors(relative_xyz, make_relative_xyz_space(white), to);
  };
  const Image srgb = convert_to({});
  // 8-bit L*a*b* of sRGB's own colors rounds to about this far outside it.
  if (const ValueRange range = value_range(view_colors(srgb));
      range.low > -0.15 && range.high < 1.02) {
    return {convert(srgb, lab.format(), type), {}};
  }
  const ColorSpace wide = make_wide_gamut_space();
  return {convert(convert_to(wide), lab.format(), Type::u16), wide};
}

Image invert_samples(const ImageView& image) {
  Image result(image.width(), image.height(), image.format(), image.type());
  for (int c = 0; c < image.channels(); ++c) {
    convolve(image.channel(c), Kernel{{-1}}, result.channel(c),
             {.bias = get_full_scale(image.type())}, Target("cpu"));
  }
  return result;
}

}  // namespace pixlathe::cli
