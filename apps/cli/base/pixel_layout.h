// Questions about sizes, formats and sample types that several parts of the command line ask.
#pragma once

#include <pixlathe/pixlathe.h>

#include <cstdint>

namespace pixlathe::cli {

/// Gray or RGB, with or without alpha.
inline Format get_format(int color_count, bool with_alpha) {
  if (color_count == 1) {
    return with_alpha ? Format::gray_alpha : Format::gray;
  }
  return with_alpha ? Format::rgba : Format::rgb;
}

inline uint8_t* get_row(const ImageView& image, int y) { return &image.at<uint8_t>(0, y); }

inline int64_t get_area(Size size) { return int64_t{size.width} * size.height; }

/// Whether an Exif orientation swaps the axes.
inline bool is_transposing(int orientation) { return orientation >= 5; }

/// From stored to upright, or back.
inline Size orient_size(Size size, int orientation) {
  return is_transposing(orientation) ? Size{size.height, size.width} : size;
}

/// The color channels of a host image, without its alpha.
inline ImageView view_colors(const ImageView& image) {
  return {image.data(),   image.width(),
          image.height(), get_format(colour_count(image.format()), false),
          image.type(),   image.strides()};
}

/// The lowest alpha as a fraction of opaque: 1 for an image without alpha.
inline double find_lowest_alpha(const ImageView& image) {
  return has_alpha(image.format())
             ? value_range(image.channel(image.channels() - 1)).low / get_full_scale(image.type())
             : 1;
}

}  // namespace pixlathe::cli
