// An image between its import and its export.
#pragma once

#include <pixlathe/pixlathe.h>

#include "codecs/codecs.h"
#include "color/color_space.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {

struct DecodedImage {
  Image pixels;  ///< Gray or RGB, with or without alpha.
  ColorSpace color_space = {};
  Metadata metadata = {};
  int orientation = 1;  ///< Exif's, until the pixels are turned upright.
  Size chroma_subsampling = {1, 1};
  FileFormat format = FileFormat::png;  ///< That of the input.
};

/// Turns the pixels, and all that depends on their axes, as the orientation asks.
void make_upright(DecodedImage& image);

/// Makes f16 pixels f32, which operations take.
void widen_halves(DecodedImage& image);

/// Replaces the pixels with ones that may have another number of colors, and keeps the tone curve.
void replace_pixels(DecodedImage& image, const Image& pixels);

/// Converts the pixels to another space of as many colors.
void set_color_space(DecodedImage& image, const ColorSpace& color_space);

}  // namespace pixlathe::cli
