// TIFF palettes whose colors have more than 8 bits.
#pragma once

#include <pixlathe/pixlathe.h>

#include <array>
#include <cstdint>
#include <vector>

#include "codecs/tiff/tiff_file.h"

namespace pixlathe::cli {

using Palette = std::vector<std::array<uint16_t, 3>>;

/// The current directory's palette. Empty if 8 bits hold each of its colors.
Palette read_deep_palette(const TiffFile& tiff);

/// The u16 RGB image for u8 `indices`, which are scaled so that 255 is the last color's.
Image apply_palette(const ImageView& indices, const Palette& palette);

}  // namespace pixlathe::cli
