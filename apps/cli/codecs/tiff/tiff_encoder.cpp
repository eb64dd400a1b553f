// TIFF output, through libtiff.
#include <pixlathe/pixlathe.h>
#include <tiff.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "codecs/codecs.h"
#include "codecs/tiff/tiff_file.h"
#include "codecs/tiff/tiff_tags.h"
#include "metadata/metadata.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {
namespace {

constexpr int64_t strip_bytes = 256 << 10;

template <typename... Values>
void set_field(TiffFile& tiff, uint32_t tag, Values... values) {
  tiff.check_call(TIFFSetField(tiff, tag, values...) != 0);
}

void set_block_field(TiffFile& tiff, uint32_t tag, ByteView block) {
  if (!block.empty()) {
    set_field(tiff, tag, static_cast<uint32_t>(block.size()), block.data());
  }
}

void set_layout(TiffFile& tiff, const ImageView& pixels) {
  const bool is_float = pixels.type() == Type::f32 || pixels.type() == Type::f16;
  set_field(tiff, TIFFTAG_IMAGEWIDTH, pixels.width());
  set_field(tiff, TIFFTAG_IMAGELENGTH, pixels.height());
  set_field(tiff, TIFFTAG_SAMPLESPERPIXEL, pixels.channels());
  set_field(tiff, TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(pixels.type()));
  set_field(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set_field(tiff, TIFFTAG_PHOTOMETRIC,
            colour_count(pixels.format()) == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set_field(tiff, TIFFTAG_ROWSPERSTRIP,
            static_cast<int>(std::max<int64_t>(strip_bytes / pixels.strides().row, 1)));
  if (!is_float) {
    // Floats hardly compress, and some readers lack their predictor.
    set_field(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set_field(tiff, TIFFTAG_ZIPQUALITY, 1);
    set_field(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  }
  if (has_alpha(pixels.format())) {
    const uint16_t kind =
        pixels.is_premultiplied() ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    set_field(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
  }
}

void set_metadata(TiffFile& tiff, const Metadata& metadata) {
  for (const int tag : tiff_text_tags) {
    if (const std::string text = metadata.exif.get_text({EXIF_IFD_0, tag}); !text.empty()) {
      set_field(tiff, tag, text.c_str());
    }
  }
  if (const auto& resolution = metadata.resolution) {
    set_field(tiff, TIFFTAG_XRESOLUTION, resolution->x);
    set_field(tiff, TIFFTAG_YRESOLUTION, resolution->y);
    set_field(tiff, TIFFTAG_RESOLUTIONUNIT, resolution->is_per_inch ? RESUNIT_INCH : RESUNIT_NONE);
  }
  set_block_field(tiff, TIFFTAG_XMLPACKET, metadata.xmp);
  set_block_field(tiff, TIFFTAG_RICHTIFFIPTC, metadata.iptc);
}

/// The page replaces Exif's first directory, and libtiff writes only tags that it knows.
void report_dropped_tags(const TiffDirectory& exif_root, Diagnostics& diagnostics) {
  constexpr std::array handled_tags{TIFFTAG_XRESOLUTION,    TIFFTAG_YRESOLUTION,
                                    TIFFTAG_RESOLUTIONUNIT, TIFFTAG_YCBCRPOSITIONING,
                                    TIFFTAG_EXIFIFD,        TIFFTAG_GPSIFD};
  for (const auto& [tag, entry] : exif_root) {
    if (!std::ranges::contains(tiff_text_tags, tag) && !std::ranges::contains(handled_tags, tag)) {
      diagnostics.add_warning(format_text("not carried to the output: Exif tag {}", tag));
    }
  }
}

void write_strips(TiffFile& tiff, const ImageView& pixels) {
  const auto rows = static_cast<int>(tiff.get_field<uint32_t>(TIFFTAG_ROWSPERSTRIP));
  for (int y = 0; y < pixels.height(); y += rows) {
    // A copy, which the predictor may overwrite.
    const Image strip =
        download(pixels.region(0, y, pixels.width(), std::min(rows, pixels.height() - y)));
    tiff.check_call(TIFFWriteEncodedStrip(tiff, y / rows, strip.data(),
                                          strip.strides().row * strip.height()) >= 0);
  }
  tiff.check_call(TIFFFlush(tiff) != 0);
}

}  // namespace

Bytes encode_tiff(const EncoderInput& input, Diagnostics& diagnostics) {
  const ImageView& pixels = input.pixels;
  const bool is_big = pixels.strides().row * pixels.height() > INT32_MAX;
  // An Exif block is a TIFF without pixels. If the file starts with it, in its byte order, the page
  // can point at the block's Exif and GPS directories as they are.
  const Bytes exif = input.metadata.exif.serialize();
  const TiffStructure structure(exif);
  const TiffDirectory exif_root = structure.read_first_directory();
  report_dropped_tags(exif_root, diagnostics);
  const bool has_directories =
      exif_root.contains(TIFFTAG_EXIFIFD) || exif_root.contains(TIFFTAG_GPSIFD);
  const bool embeds_exif = has_directories && !is_big;
  if (has_directories && is_big) {
    diagnostics.add_warning(
        "not carried to the output, which is a BigTIFF: the capture date and other camera tags");
  }
  const bool is_big_endian = embeds_exif && structure.get_byte_order() == std::endian::big;

  Bytes file;
  {
    TiffFile tiff(file, format_text("w{}{}", is_big_endian ? 'b' : 'l', is_big ? "8" : "").c_str());
    if (embeds_exif) {
      file += slice_bytes(exif, file.size());
      for (const uint16_t tag : {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD}) {
        if (exif_root.contains(tag)) {
          set_field(tiff, tag, structure.get_integer(exif_root, tag));
        }
      }
    }
    set_layout(tiff, pixels);
    set_block_field(tiff, TIFFTAG_ICCPROFILE, input.color_space.icc);
    set_metadata(tiff, input.metadata);
    write_strips(tiff, pixels);
  }
  return file;
}

}  // namespace pixlathe::cli
