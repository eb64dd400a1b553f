#include "codecs/tiff/tiff_palette.h"

#include <pixlathe/pixlathe.h>
#include <tiff.h>
#include <tiffio.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>

#include "codecs/tiff/tiff_file.h"

namespace pixlathe::cli {

Palette read_deep_palette(const TiffFile& tiff) {
  uint16_t* red = nullptr;
  uint16_t* green = nullptr;
  uint16_t* blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
    return {};
  }
  Palette palette(size_t{1} << tiff.get_field<uint16_t>(TIFFTAG_BITSPERSAMPLE));
  for (size_t index = 0; index < palette.size(); ++index) {
    palette[index] = {red[index], green[index], blue[index]};
  }
  // Programs store an 8-bit value times 257, 256 or 1.
  const auto holds_bytes_times = [&](int scale) {
    return std::ranges::all_of(std::views::join(palette), [&](int value) {
      return value % scale == 0 && value / scale <= UINT8_MAX;
    });
  };
  return holds_bytes_times(257) || holds_bytes_times(256) || holds_bytes_times(1) ? Palette()
                                                                                  : palette;
}

Image apply_palette(const ImageView& indices, const Palette& palette) {
  Image colors(indices.width(), indices.height(), Format::rgb, Type::u16);
  for (int y = 0; y < colors.height(); ++y) {
    for (int x = 0; x < colors.width(); ++x) {
      const size_t index = indices.at<uint8_t>(x, y) * (palette.size() - 1) / UINT8_MAX;
      std::ranges::copy(palette[index], &colors.at<uint16_t>(x, y));
    }
  }
  return colors;
}

}  // namespace pixlathe::cli
