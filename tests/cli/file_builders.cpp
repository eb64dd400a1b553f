#include "file_builders.h"

#include <tiff.h>
#include <zlib.h>

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <string>
#include <vector>

namespace pixlathe::test {

using namespace std::string_literals;

namespace {

/// Appends a directory and its data, and returns the directory's offset.
size_t append_directory(std::string& file, const TiffTags& tags, size_t next_offset) {
  std::string entries = to_big_endian(tags.size(), 2);
  for (const auto& [tag, value] : tags) {
    std::string field = value.data + std::string(4, 0);
    if (!value.directory.empty()) {
      field = to_big_endian(append_directory(file, value.directory[0], 0), 4);
    } else if (value.is_pointer || value.data.size() > 4) {
      field = to_big_endian(file.size(), 4);
      file += value.data + std::string(value.data.size() % 2, 0);
    }
    entries += to_big_endian(tag, 2) + to_big_endian(value.type, 2) +
               to_big_endian(value.count, 4) + field.substr(0, 4);
  }
  const size_t offset = file.size();
  file += entries + to_big_endian(next_offset, 4);
  return offset;
}

}  // namespace

std::string compress_zlib(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string compressed(size, 0);
  compress(reinterpret_cast<Bytef*>(compressed.data()), &size,
           reinterpret_cast<const Bytef*>(data.data()), data.size());
  return compressed.substr(0, size);
}

std::string make_png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return to_big_endian(data.size(), 4) + body +
         to_big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

std::string make_png(int width, int bit_depth, int color_type,
                     std::initializer_list<std::string> rows, const std::string& chunks) {
  std::string filtered;
  for (const std::string& row : rows) {
    filtered += '\0' + row;
  }
  const std::string header = to_big_endian(width, 4) + to_big_endian(rows.size(), 4) +
                             to_big_endian(bit_depth, 1) + to_big_endian(color_type, 1) + "\0\0\0"s;
  return "\x89PNG\r\n\x1A\n" + make_png_chunk("IHDR", header) + chunks +
         make_png_chunk("IDAT", compress_zlib(filtered)) + make_png_chunk("IEND", "");
}

std::string insert_png_chunk(std::string png, const std::string& chunk) {
  constexpr size_t end_of_header = 33;
  return png.insert(end_of_header, chunk);
}

std::string append_png_chunk(std::string png, const std::string& chunk) {
  constexpr size_t end_chunk_bytes = 12;
  return png.insert(png.size() - end_chunk_bytes, chunk);
}

std::string insert_jpeg_segment(std::string jpeg, int app_number, const std::string& data) {
  return jpeg.insert(
      2, to_big_endian(0xFFE0 + app_number, 2) + to_big_endian(data.size() + 2, 2) + data);
}

TiffValue make_shorts(std::initializer_list<int> values) {
  TiffValue result{TIFF_SHORT, values.size()};
  for (const int value : values) {
    result.data += to_big_endian(value, 2);
  }
  return result;
}

TiffValue make_rationals(std::initializer_list<double> values) {
  TiffValue result{TIFF_RATIONAL, values.size()};
  for (const double value : values) {
    result.data += to_big_endian(std::lround(value * 10000), 4) + to_big_endian(10000, 4);
  }
  return result;
}

TiffValue make_ascii(const std::string& text) { return {TIFF_ASCII, text.size() + 1, text + '\0'}; }

TiffValue make_undefined(const std::string& bytes) { return {TIFF_UNDEFINED, bytes.size(), bytes}; }

TiffValue make_directory(const TiffTags& tags) {
  return {.type = TIFF_LONG, .count = 1, .directory = {tags}};
}

TiffTags make_tiff_row(int width, int band_count, int bits, int photometric,
                       const std::string& samples, TiffTags more_tags) {
  more_tags.insert({{TIFFTAG_IMAGEWIDTH, make_shorts({width})},
                    {TIFFTAG_IMAGELENGTH, make_shorts({1})},
                    {TIFFTAG_BITSPERSAMPLE, make_shorts({bits})},
                    {TIFFTAG_PHOTOMETRIC, make_shorts({photometric})},
                    {TIFFTAG_SAMPLESPERPIXEL, make_shorts({band_count})},
                    {TIFFTAG_STRIPOFFSETS, {TIFF_LONG, 1, samples, true}},
                    {TIFFTAG_STRIPBYTECOUNTS, {TIFF_LONG, 1, to_big_endian(samples.size(), 4)}}});
  return more_tags;
}

std::string make_tiff(const std::vector<TiffTags>& pages) {
  std::string file = "MM\0*\0\0\0\0"s;
  size_t offset = 0;
  for (const TiffTags& page : std::views::reverse(pages)) {
    offset = append_directory(file, page, offset);
  }
  return file.replace(4, 4, to_big_endian(offset, 4));
}

std::string insert_jpeg_exif(const std::string& jpeg, const TiffTags& tags) {
  return insert_jpeg_segment(jpeg, 1, "Exif\0\0"s + make_tiff({tags}));
}

std::string insert_jpeg_xmp(const std::string& jpeg, const std::string& packet) {
  return insert_jpeg_segment(jpeg, 1, "http://ns.adobe.com/xap/1.0/\0"s + packet);
}

std::string make_xmp(const std::string& attributes, const std::string& elements) {
  return "<x:xmpmeta><rdf:RDF><rdf:Description " + attributes + ">" + elements +
         "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

}  // namespace pixlathe::test
