// Conversions of pixels and single colors between color spaces, all through Little CMS.
#pragma once

#include <pixlathe/pixlathe.h>

#include <utility>

#include "color/color_space.h"

namespace pixlathe::cli {

/// The same colors in another space of as many channels, with straight alpha if they differ.
Image convert_colors(const Image& pixels, const ColorSpace& from, const ColorSpace& to);

/// The samples that look like `srgb` in a space of `color_count` channels.
Color convert_srgb_color(const Color& srgb, const ColorSpace& to, int color_count);

/// Four channels of ink as sRGB, through the profile if there is one.
Image convert_cmyk(const ImageView& inks, const ColorSpace& from, bool is_inverted);

/// Float L*a*b* as sRGB of `type`, or as 16-bit wide-gamut RGB if sRGB would clip it.
std::pair<Image, ColorSpace> convert_lab(const ImageView& lab, const WhitePoint& white, Type type);

/// Full scale less each integer sample.
Image invert_samples(const ImageView& image);

}  // namespace pixlathe::cli
