// TIFF pixels, through libtiff.
#include <pixlathe/pixlathe.h>
#include <tiff.h>
#include <tiffio.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "codecs/decoder.h"
#include "codecs/tiff/tiff_file.h"
#include "codecs/tiff/tiff_palette.h"
#include "codecs/tiff/tiff_samples.h"
#include "codecs/tiff/tiff_tags.h"
#include "codecs/zlib_stream.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {
namespace {

/// An Exif block has the same header, but no samples.
bool starts_tiff_image(ByteView bytes) {
  if (find_format(bytes) != FileFormat::tiff) {
    return false;
  }
  const TiffDirectory directory = TiffStructure(bytes).read_first_directory();
  return directory.contains(TIFFTAG_STRIPBYTECOUNTS) || directory.contains(TIFFTAG_TILEBYTECOUNTS);
}

class TiffDecoder final : public Decoder {
 public:
  TiffDecoder(ByteView file, Diagnostics& diagnostics)
      : Decoder(diagnostics), file_(file), tiff_(file) {
    select_first_page(tiff_, file, description);
    const auto get_side = [&](uint32_t tag) {
      return static_cast<int>(std::min<uint32_t>(tiff_.get_field<uint32_t>(tag), INT32_MAX));
    };
    description.size = {get_side(TIFFTAG_IMAGEWIDTH), get_side(TIFFTAG_IMAGELENGTH)};
    description.band_count = get_short(TIFFTAG_SAMPLESPERPIXEL);
    describe_tiff_tags(tiff_, file, description);
    photometric_ = get_photometric();
    bits_ = get_short(TIFFTAG_BITSPERSAMPLE);
    is_rendered_ =
        bits_ < 8 || photometric_ == PHOTOMETRIC_PALETTE || photometric_ == PHOTOMETRIC_YCBCR;
    description.color_model = get_color_model();
    if (photometric_ == PHOTOMETRIC_PALETTE && bits_ <= 8) {
      deep_palette_ = read_deep_palette(tiff_);
    }
    description.type = deep_palette_.empty() ? get_sample_type() : Type::u16;
    description.alpha = get_alpha();
    description.band_count += photometric_ == PHOTOMETRIC_PALETTE ? 2 : 0;
    if (photometric_ == PHOTOMETRIC_YCBCR) {
      uint16_t across = 1;
      uint16_t down = 1;
      TIFFGetFieldDefaulted(tiff_, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
      description.chroma_subsampling = {std::max<int>(across, 1), std::max<int>(down, 1)};
    }
    byte_count = find_next_file();
    block_bytes_ = TIFFIsTiled(tiff_) != 0 ? TIFFTileSize(tiff_) : TIFFStripSize(tiff_);
    scratch_bytes =
        2 * std::min<int64_t>(block_bytes_, INT32_MAX) +
        (is_rendered_ ? 4 * std::min<int64_t>(get_area(description.size), INT32_MAX) : 0);
  }

  Image decode_pixels(int /*reduction*/) override {
    const bool is_tiled = TIFFIsTiled(tiff_) != 0;
    block_width_ = is_tiled ? tiff_.get_field<uint32_t>(TIFFTAG_TILEWIDTH) : description.size.width;
    block_height_ = tiff_.get_field<uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    tiff_.check_call(block_bytes_ > 0 && block_width_ > 0 && block_height_ > 0);
    if (is_tiled &&
        block_height_ > std::max<int64_t>(4 * get_area(description.size), 1 << 24) / block_width_) {
      throw FileError("bad TIFF: its tiles are far larger than the image");
    }
    report_errors_as_damage([&] { verify_deflate_checksums(); });
    return is_rendered_ ? read_rendered() : read_blocks();
  }

 private:
  [[nodiscard]] int get_short(uint32_t tag) const { return tiff_.get_field<uint16_t>(tag); }

  /// Without the tag, viewers go by the band count, and take zero as black.
  [[nodiscard]] int get_photometric() const {
    uint16_t photometric = description.band_count < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    TIFFGetField(tiff_, TIFFTAG_PHOTOMETRIC, &photometric);
    return photometric;
  }

  [[nodiscard]] uint32_t count_blocks() const {
    return TIFFIsTiled(tiff_) != 0 ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_);
  }

  [[nodiscard]] ColorModel get_color_model() const {
    switch (photometric_) {
      case PHOTOMETRIC_MINISWHITE:
        return is_rendered_ ? ColorModel::gray : ColorModel::inverted_gray;
      case PHOTOMETRIC_MINISBLACK:
        return ColorModel::gray;
      case PHOTOMETRIC_RGB:
      case PHOTOMETRIC_PALETTE:
      case PHOTOMETRIC_YCBCR:
        return ColorModel::rgb;
      case PHOTOMETRIC_CIELAB:
      case PHOTOMETRIC_ICCLAB:
        return ColorModel::lab;
      default:
        if (photometric_ == PHOTOMETRIC_SEPARATED && get_short(TIFFTAG_INKSET) == INKSET_CMYK) {
          return ColorModel::cmyk;
        }
        throw FileError(format_text(
            "its {} bands are not gray, RGB, CMYK or L*a*b* (photometric interpretation {})",
            description.band_count, photometric_));
    }
  }

  [[nodiscard]] Type get_sample_type() const {
    const int format = get_short(TIFFTAG_SAMPLEFORMAT);
    const bool is_gray_or_rgb = photometric_ <= PHOTOMETRIC_RGB;
    if (format == SAMPLEFORMAT_IEEEFP && is_gray_or_rgb &&
        (bits_ == 16 || bits_ == 32 || bits_ == 64)) {
      return bits_ == 16 ? Type::f16 : Type::f32;
    }
    const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    const bool may_be_packed =
        description.color_model == ColorModel::gray || photometric_ == PHOTOMETRIC_PALETTE;
    const bool has_known_depth =
        bits_ == 8 || (bits_ < 8 && may_be_packed) || (bits_ == 16 && !is_rendered_);
    if (!is_unsigned || !has_known_depth) {
      throw FileError(
          format_text("its {}-bit {}samples are not supported; save it as gray or RGB of unsigned "
                      "8 or 16 bits, or of floats",
                      bits_, format == SAMPLEFORMAT_INT ? "signed " : ""));
    }
    return bits_ == 16 ? Type::u16 : Type::u8;
  }

  /// What the first band after the colors is.
  [[nodiscard]] Alpha get_alpha() const {
    uint16_t count = 0;
    uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(tiff_, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (is_rendered_ || count == 0 ||
        description.band_count == get_color_count(description.color_model)) {
      return Alpha::none;
    }
    // OpenCV writes alpha without the tag, which libtiff then reports as an unspecified band.
    const bool has_tag = TiffStructure(file_)
                             .read_directory(TIFFCurrentDirOffset(tiff_))
                             .contains(TIFFTAG_EXTRASAMPLES);
    if (!has_tag || kinds[0] == EXTRASAMPLE_UNASSALPHA) {
      return Alpha::straight;
    }
    return kinds[0] == EXTRASAMPLE_ASSOCALPHA ? Alpha::premultiplied : Alpha::none;
  }

  /// TIFF has no end marker. A stream's next file is one that directly follows the page's data or,
  /// since other directories may lie between, any later TIFF image.
  [[nodiscard]] size_t find_next_file() const {
    const TiffStructure structure(file_);
    const TiffDirectory page = structure.read_directory(TIFFCurrentDirOffset(tiff_));
    size_t end = structure.find_directory_end(TIFFCurrentDirOffset(tiff_));
    for (uint32_t block = 0; block < count_blocks() && block < file_.size(); ++block) {
      end = std::max<size_t>(
          end, TIFFGetStrileOffset(tiff_, block) + TIFFGetStrileByteCount(tiff_, block));
    }
    if (TIFFLastDirectory(tiff_) == 0 || description.frame_count > 1) {
      return file_.size();
    }
    // An overview's JPEG data may follow too, but only where a directory refers to it.
    if (find_format(slice_bytes(file_, file_.find_first_not_of('\0', end))) &&
        !page.contains(TIFFTAG_SUBIFD)) {
      return end;
    }
    while (end < file_.size() && !starts_tiff_image(file_.substr(end))) {
      end = file_.find_first_of("IM", end + 1);
    }
    return std::min(end, file_.size());
  }

  /// libtiff stops inflating when a block is full, and so never compares a longer stream's
  /// checksum.
  void verify_deflate_checksums() const {
    const int compression = get_short(TIFFTAG_COMPRESSION);
    if (compression != COMPRESSION_ADOBE_DEFLATE && compression != COMPRESSION_DEFLATE) {
      return;
    }
    // Some programs fill the last strip to RowsPerStrip, even if that exceeds the image's height.
    const size_t max_bytes =
        block_bytes_ + (block_height_ > description.size.height ? 64 << 20 : 0);
    for (uint32_t block = 0; block < count_blocks(); ++block) {
      Bytes stream(slice_bytes(file_, TIFFGetStrileOffset(tiff_, block),
                               TIFFGetStrileByteCount(tiff_, block)));
      if (get_short(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB) {
        TIFFReverseBits(reinterpret_cast<uint8_t*>(stream.data()), std::ssize(stream));
      }
      if (!decompress_stream(stream, max_bytes)) {
        throw FileError(
            format_text("bad TIFF: the Deflate data of strip or tile {} is corrupt", block));
      }
    }
  }

  /// Strips or tiles, interleaved or in planes.
  Image read_blocks() {
    const int band_count = description.band_count;
    const bool is_lab = description.color_model == ColorModel::lab;
    Image image =
        allocate_pixels(description.size, get_format(band_count < 3 ? 1 : 3, band_count % 2 == 0),
                        is_lab ? Type::f32 : description.type);
    const bool is_planar = get_short(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const ptrdiff_t row_bytes = block_width_ * bits_ / 8 * (is_planar ? 1 : band_count);
    std::vector<uint8_t> buffer(block_bytes_);
    DoubleNarrower narrower;
    for (int band = 0; band < (is_planar ? band_count : 1); ++band) {
      const ImageView bands = is_planar ? image.channel(band) : image;
      for (int64_t y = 0; y < image.height(); y += block_height_) {
        for (int64_t x = 0; x < image.width(); x += block_width_) {
          report_errors_as_damage([&] {
            tiff_.check_call((TIFFIsTiled(tiff_) != 0
                                  ? TIFFReadTile(tiff_, buffer.data(), x, y, 0, band)
                                  : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, y, band),
                                                         buffer.data(), -1)) > 0);
            const ImageView part =
                bands.region(static_cast<int>(x), static_cast<int>(y),
                             static_cast<int>(std::min(block_width_, image.width() - x)),
                             static_cast<int>(std::min(block_height_, image.height() - y)));
            const SampleBlock block{buffer.data(), row_bytes, band};
            if (is_lab) {
              unpack_lab_block(block, description.type, photometric_ == PHOTOMETRIC_CIELAB, part);
            } else if (bits_ == 64) {
              narrower.narrow_block(block, part);
            } else {
              copy(ImageView(block.data, part.width(), part.height(), part.format(), part.type(),
                             {row_bytes}),
                   part);
            }
          });
        }
      }
    }
    narrower.check_rounding();
    return image;
  }

  /// Palettes, fewer than 8 bits and YCbCr, which libtiff renders as RGBA.
  Image read_rendered() {
    const Image rgba = allocate_pixels(description.size, Format::rgba, Type::u8);
    if (!deep_palette_.empty()) {
      // libtiff would keep 8 bits of each color, so it renders the indices instead.
      TIFFSetField(tiff_, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    }
    // Asking for the file's own orientation leaves the rows as they are stored.
    report_errors_as_damage([&] {
      tiff_.check_call(TIFFReadRGBAImageOriented(tiff_, rgba.width(), rgba.height(),
                                                 static_cast<uint32_t*>(rgba.data()),
                                                 get_short(TIFFTAG_ORIENTATION), 1) != 0);
    });
    if (!deep_palette_.empty()) {
      return apply_palette(rgba.channel(0), deep_palette_);
    }
    return download(description.color_model == ColorModel::gray ? rgba.channel(0)
                                                                : view_colors(rgba));
  }

  ByteView file_;
  TiffFile tiff_;
  int photometric_ = 0;
  int bits_ = 0;
  bool is_rendered_ = false;
  Palette deep_palette_;
  int64_t block_bytes_ = 0;
  int64_t block_width_ = 0;
  int64_t block_height_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_tiff(ByteView file, Diagnostics& diagnostics) {
  return std::make_unique<TiffDecoder>(file, diagnostics);
}

}  // namespace pixlathe::cli
