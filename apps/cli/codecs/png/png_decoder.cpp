// PNG pixels, through libpng. Samples pass through as stored: no gamma is applied.
#include <pixlathe/pixlathe.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "codecs/decoder.h"
#include "codecs/png/png_ancillary.h"
#include "codecs/png/png_chunks.h"

namespace pixlathe::cli {
namespace {

[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) {
  throw FileError(format_text("bad PNG: {}", message));
}

/// libpng only warns when it drops a transparency chunk, or when the pixels fail their checksums.
void record_damage(png_structp png, png_const_charp message) {
  const ByteView text = message;
  const bool is_harmless =
      text.contains("Too much image data") || text.contains("Extra compressed data") ||
      text.contains("invalid with alpha channel") || text.contains("out-of-range samples");
  if (!is_harmless &&
      (text.starts_with("tRNS") || text.starts_with("IDAT") || text.contains("CRC"))) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = format_text("bad PNG: {}", text);
  }
}

void read_bytes(png_structp png, png_bytep data, size_t size) {
  ByteView& rest = *static_cast<ByteView*>(png_get_io_ptr(png));
  if (size > rest.size()) {
    throw_error(png, "the file is truncated");
  }
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(data), size));
}

struct PngReadStructs {
  explicit PngReadStructs(std::string& damage)
      : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, &damage, throw_error, record_damage)),
        info(png_create_info_struct(png)) {}
  PngReadStructs(const PngReadStructs&) = delete;
  PngReadStructs& operator=(const PngReadStructs&) = delete;
  ~PngReadStructs() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png;
  png_infop info;
};

class PngDecoder final : public Decoder {
 public:
  PngDecoder(ByteView file, Diagnostics& diagnostics) : Decoder(diagnostics), unread_(file) {
    auto& [png, info] = structs_;
    if (info == nullptr) {
      throw std::bad_alloc();
    }
    png_set_read_fn(png, &unread_, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, 0);
    // libpng skips every ancillary chunk but tRNS; describe_ancillary_chunks() reads and checks
    // them.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_crc_action(png, PNG_CRC_WARN_USE, PNG_CRC_QUIET_USE);
    png_read_info(png, info);

    const int color_type = png_get_color_type(png, info);
    const bool with_alpha =
        (color_type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    description.size = {static_cast<int>(png_get_image_width(png, info)),
                        static_cast<int>(png_get_image_height(png, info))};
    description.type = png_get_bit_depth(png, info) == 16 ? Type::u16 : Type::u8;
    description.color_model =
        (color_type & PNG_COLOR_MASK_COLOR) != 0 ? ColorModel::rgb : ColorModel::gray;
    description.alpha = with_alpha ? Alpha::straight : Alpha::none;
    description.band_count = get_color_count(description.color_model) + (with_alpha ? 1 : 0);

    const std::vector<PngChunk> chunks = list_png_chunks(file);
    describe_ancillary_chunks(chunks, description, diagnostics);
    const bool has_end = !chunks.empty() && chunks.back().get_type() == "IEND";
    byte_count = has_end ? chunks.back().stored.end() - file.begin()
                         : std::min(file.find(png_signature, 1), file.size());
  }

  Image decode_pixels(int /*reduction*/) override {
    auto& [png, info] = structs_;
    png_set_expand(png);
    if constexpr (std::endian::native == std::endian::little) {
      png_set_swap(png);
    }
    const int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const int channel_count = png_get_channels(png, info);
    Image pixels = allocate_pixels(description.size,
                                   get_format(channel_count < 3 ? 1 : 3, channel_count % 2 == 0),
                                   description.type);
    // The last row also verifies the checksums, so nothing after the pixels needs reading.
    report_errors_as_damage([&] {
      for (int pass = 0; pass < pass_count; ++pass) {
        for (int y = 0; y < pixels.height(); ++y) {
          png_read_row(png, get_row(pixels, y), nullptr);
        }
      }
    });
    if (!damage_.empty()) {
      diagnostics.report_damage(damage_);
    }
    return pixels;
  }

 private:
  ByteView unread_;
  std::string damage_;
  PngReadStructs structs_{damage_};
};

}  // namespace

std::unique_ptr<Decoder> open_png(ByteView file, Diagnostics& diagnostics) {
  return std::make_unique<PngDecoder>(file, diagnostics);
}

}  // namespace pixlathe::cli
