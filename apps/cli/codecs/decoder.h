// What a decoder reports. It decides nothing: import.cpp carries, converts or refuses each field.
#pragma once

#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "base/errors.h"
#include "color/color_space.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {

enum class ColorModel : uint8_t { gray, inverted_gray, rgb, cmyk, inverted_cmyk, lab };
enum class Alpha : uint8_t { none, straight, premultiplied };

inline int get_color_count(ColorModel model) {
  if (model == ColorModel::gray || model == ColorModel::inverted_gray) {
    return 1;
  }
  return model == ColorModel::cmyk || model == ColorModel::inverted_cmyk ? 4 : 3;
}

/// All that a file holds, known before any pixel is decoded.
struct FileDescription {
  Size size = {};  ///< As stored, before orientation.
  Type type = Type::u8;
  ColorModel color_model = ColorModel::rgb;
  Alpha alpha = Alpha::none;
  int band_count = 0;       ///< Colors, alpha and any others.
  int64_t frame_count = 1;  ///< Pages and frames, but not thumbnails, masks or overviews.
  Size chroma_subsampling = {1, 1};
  ColorDeclaration color = {};
  Metadata metadata = {};                     ///< Its Exif also holds the orientation.
  std::vector<std::string> attachments = {};  ///< Content besides the image, such as "a video".
};

class Decoder {
 public:
  explicit Decoder(Diagnostics& diagnostics) : diagnostics(diagnostics) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// The samples in their color model, as Format::rgba for CMYK and as f32 for L*a*b*. Each side is
  /// divided by `reduction`, a power of two up to `max_reduction`, and rounded up. Call it once.
  virtual Image decode_pixels(int reduction) = 0;

  FileDescription description;
  size_t byte_count = 0;  ///< Where this file ends, in a stream that may go on with another.
  int max_reduction = 1;
  int64_t scratch_bytes = 0;  ///< The memory that decoding takes besides the image.

 protected:
  /// In a damaged file, the pixels that do not decode are 0.
  [[nodiscard]] Image allocate_pixels(Size size, Format format, Type type) const {
    Image pixels(size.width, size.height, format, type);
    if (diagnostics.accepts_damage) {
      std::memset(pixels.data(), 0, pixels.strides().row * size.height);
    }
    return pixels;
  }

  /// Runs `decode`, and reports a FileError from it as damage.
  template <typename Work>
  void report_errors_as_damage(const Work& decode) const {
    try {
      decode();
    } catch (const FileError& error) {
      diagnostics.report_damage(error.what());
    }
  }

  Diagnostics& diagnostics;
};

}  // namespace pixlathe::cli
