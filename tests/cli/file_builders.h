// Edits encoded files byte by byte, to make inputs as other programs write them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace pixlathe::test {

using cli::to_big_endian;

std::string compress_zlib(const std::string& data);

/// A chunk with its length and checksum.
std::string make_png_chunk(const std::string& type, const std::string& data);
/// A whole PNG. Each of `rows` is unfiltered; `chunks` go before the pixels.
std::string make_png(int width, int bit_depth, int color_type,
                     std::initializer_list<std::string> rows, const std::string& chunks = "");
/// Inserts `chunk` directly after IHDR.
std::string insert_png_chunk(std::string png, const std::string& chunk);
/// Inserts `chunk` after the pixels.
std::string append_png_chunk(std::string png, const std::string& chunk);

/// Inserts an APPn segment directly after the start marker.
std::string insert_jpeg_segment(std::string jpeg, int app_number, const std::string& data);

struct TiffValue;
using TiffTags = std::map<int, TiffValue>;

/// The value of one tag, in big-endian order.
struct TiffValue {
  int type = 0;
  size_t count = 0;
  std::string data = {};
  bool is_pointer = false;               ///< The tag holds the offset of `data`.
  std::vector<TiffTags> directory = {};  ///< If there is one, the tag holds its offset.
};

TiffValue make_shorts(std::initializer_list<int> values);
TiffValue make_rationals(std::initializer_list<double> values);
TiffValue make_ascii(const std::string& text);
TiffValue make_undefined(const std::string& bytes);
TiffValue make_directory(const TiffTags& tags);

/// The tags of an image of one row in one strip, followed by `more_tags`, which override them.
TiffTags make_tiff_row(int width, int band_count, int bits, int photometric,
                       const std::string& samples, TiffTags more_tags = {});

/// A TIFF file with a directory for each of `pages`, or an Exif block without the "Exif" prefix.
std::string make_tiff(const std::vector<TiffTags>& pages);

std::string insert_jpeg_exif(const std::string& jpeg, const TiffTags& tags);
std::string insert_jpeg_xmp(const std::string& jpeg, const std::string& packet);

/// An XMP packet with one description.
std::string make_xmp(const std::string& attributes, const std::string& elements);

}  // namespace pixlathe::test
