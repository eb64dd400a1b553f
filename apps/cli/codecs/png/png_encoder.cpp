// PNG output. libpng is bound to zlib, which takes several times as long as libdeflate for a size.
#include <pixlathe/pixlathe.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/errors.h"
#include "codecs/codecs.h"
#include "codecs/png/png_chunks.h"
#include "codecs/png/png_filters.h"
#include "codecs/zlib_stream.h"
#include "color/color_space.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {
namespace {

using namespace std::string_view_literals;

constexpr int thorough_level = 6;

/// The fastest level that compresses a sample of `scanlines` almost as well as the thorough one.
/// Searching for long matches gains little on a photo, and takes several times as long.
int choose_compression_level(ByteView scanlines) {
  constexpr size_t slice_count = 8;
  constexpr double max_size_ratio = 1.1;
  const size_t slice_size = std::max<size_t>(scanlines.size() / (64 * slice_count), 32 << 10);
  if (scanlines.size() < 2 * slice_count * slice_size) {
    return thorough_level;
  }
  Bytes sample;
  for (size_t index = 0; index < slice_count; ++index) {
    sample += scanlines.substr(scanlines.size() / (2 * slice_count) * (2 * index + 1), slice_size);
  }
  const auto measure_size = [&](int level) {
    Bytes stream;
    append_compressed(stream, sample, level);
    return static_cast<double>(stream.size());
  };
  const double thorough_size = measure_size(thorough_level);
  // Graphics compress this well, and are quick at any level.
  const bool is_graphic = 10 * thorough_size < static_cast<double>(sample.size());
  for (const int level : {1, 2, 4}) {
    if (!is_graphic && measure_size(level) <= max_size_ratio * thorough_size) {
      return level;
    }
  }
  return thorough_level;
}

Bytes compress_pixels(const ImageView& pixels) {
  const Bytes scanlines = filter_png_rows(pixels);
  Bytes stream;
  append_compressed(stream, scanlines, choose_compression_level(scanlines));
  return stream;
}

void append_header(Bytes& file, const ImageView& pixels) {
  const int color_type = (colour_count(pixels.format()) == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                         (has_alpha(pixels.format()) ? PNG_COLOR_MASK_ALPHA : 0);
  append_png_chunk(file, "IHDR",
                   to_big_endian(pixels.width(), 4) + to_big_endian(pixels.height(), 4) +
                       to_big_endian(8 * sample_bytes(pixels.type()), 1) +
                       to_big_endian(color_type, 1) + Bytes(3, 0));
}

void append_color_space(Bytes& file, const ColorSpace& color_space) {
  for (const auto& [type, data] : color_space.png_chunks) {
    append_png_chunk(file, type, data);
  }
  if (color_space.png_chunks.empty() && !color_space.icc.empty()) {
    Bytes data("ICC profile\0\0"sv);
    append_compressed(data, color_space.icc, thorough_level);
    append_png_chunk(file, "iCCP", data);
  }
}

void append_text(Bytes& file, ByteView keyword, ByteView text) {
  if (!text.empty()) {
    // Uncompressed, and with no language.
    append_png_chunk(file, "iTXt", Bytes(keyword).append(5, 0).append(text));
  }
}

void append_metadata(Bytes& file, const Metadata& metadata) {
  if (const auto& resolution = metadata.resolution) {
    // Without a unit, the larger density sets the precision of the ratio.
    const double scale =
        resolution->is_per_inch ? 1 / 0.0254 : 1e6 / std::max(resolution->x, resolution->y);
    const auto encode_density = [&](double density) {
      return to_big_endian(std::llround(std::min<double>(density * scale, PNG_UINT_31_MAX)), 4);
    };
    append_png_chunk(file, "pHYs",
                     encode_density(resolution->x) + encode_density(resolution->y) +
                         to_big_endian(resolution->is_per_inch ? 1 : 0, 1));
  }
  if (const Bytes exif = metadata.exif.serialize(); !exif.empty()) {
    append_png_chunk(file, "eXIf", exif);
  }
  // Many readers look only at text chunks. Those have no fixed form for a date.
  std::map<std::string, std::string> texts = metadata.png_text;
  for (const TextField& field : text_fields) {
    if (!field.is_date) {
      texts.emplace(field.png_keyword, metadata.exif.get_text(field.exif_key));
    }
  }
  for (const auto& [keyword, text] : texts) {
    append_text(file, keyword, text);
  }
  append_text(file, png_xmp_keyword, metadata.xmp);
  for (const Bytes& chunk : metadata.png_chunks) {
    file += chunk;
  }
}

}  // namespace

Bytes encode_png(const EncoderInput& input, Diagnostics& /*diagnostics*/) {
  // Some readers limit the size of a chunk.
  constexpr size_t max_chunk_bytes = 1 << 20;
  const Bytes stream = compress_pixels(input.pixels);
  Bytes file(png_signature);
  append_header(file, input.pixels);
  append_color_space(file, input.color_space);
  append_metadata(file, input.metadata);
  file.reserve(file.size() + stream.size() + 12 * (stream.size() / max_chunk_bytes + 2));
  for (size_t offset = 0; offset < stream.size(); offset += max_chunk_bytes) {
    append_png_chunk(file, "IDAT", slice_bytes(stream, offset, max_chunk_bytes));
  }
  append_png_chunk(file, "IEND", "");
  return file;
}

}  // namespace pixlathe::cli
