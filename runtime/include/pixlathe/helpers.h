/// @file
/// Helpers that get images ready for the operations. They take host images and run on the CPU.
#pragma once

#include <optional>

#include "pixlathe/image.h"

namespace pixlathe {

struct FlatField {
  Image map;            ///< f32, with the flat's colors: ready for gain().
  int64_t dead_pixels;  ///< Pixels with any color at or below the dark frame.
};

/// For each color, `mean(flat - dark) / (flat - dark)`. A sample at or below the dark frame gets
/// a gain of 1 and stays out of the mean.
FlatField flat_field(const ImageView& flat, const std::optional<ImageView>& dark = {});

/// The same picture in the output's type, format and kind of alpha. Full scale maps to full scale,
/// which for floats is 1, and NaN to an integer 0. Alpha that the output lacks is flattened on
/// white. Color does not become gray here: that is gray().
void convert(const ImageView& input, const ImageView& output);
Image convert(const ImageView& input, Format format, Type type);

/// The image turned upright, given its EXIF orientation (1 to 8).
Image orient(const ImageView& input, int orientation);

struct ValueRange {
  double low;
  double high;
};

/// The smallest and the largest sample of a u8, u16 or f32 image, leaving out NaN.
ValueRange value_range(const ImageView& input);

/// A gray u8 mask from the largest color of each pixel: 255 where that exceeds `threshold`, in the
/// image's own units, and otherwise 0. Without a threshold, that color scaled to 0..255.
Image make_mask(const ImageView& input, std::optional<double> threshold);

}  // namespace pixlathe
