#include "pipeline/decoded_image.h"

#include <pixlathe/pixlathe.h>

#include "base/pixel_layout.h"
#include "color/color_conversion.h"
#include "color/color_space.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {

void make_upright(DecodedImage& image) {
  if (image.orientation == 1) {
    return;
  }
  image.pixels = orient(image.pixels, image.orientation);
  image.chroma_subsampling = orient_size(image.chroma_subsampling, image.orientation);
  if (const auto resolution = find_resolution(image.metadata);
      resolution && is_transposing(image.orientation)) {
    image.metadata.resolution = {resolution->y, resolution->x, resolution->is_per_inch};
  }
  image.orientation = 1;
}

void widen_halves(DecodedImage& image) {
  if (image.pixels.type() == Type::f16) {
    image.pixels = convert(image.pixels, image.pixels.format(), Type::f32);
  }
}

void replace_pixels(DecodedImage& image, const Image& pixels) {
  image.color_space = change_color_count(image.color_space, colour_count(image.pixels.format()),
                                         colour_count(pixels.format()));
  image.pixels = pixels;
}

void set_color_space(DecodedImage& image, const ColorSpace& color_space) {
  image.pixels = convert_colors(image.pixels, image.color_space, color_space);
  image.color_space = color_space;
}

}  // namespace pixlathe::cli
