// JPEG pixels, through libjpeg-turbo.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "codecs/decoder.h"
#include "codecs/jpeg/jpeg_segments.h"
#include "codecs/jpeg/jpeg_session.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {
namespace {

class JpegDecoder final : public Decoder {
 public:
  JpegDecoder(ByteView file, Diagnostics& diagnostics) : Decoder(diagnostics), file_(file) {
    jpeg_.client_data = this;
    jpeg_.errors.emit_message = [](j_common_ptr jpeg, int level) {
      if (level < 0) {
        static_cast<JpegDecoder*>(jpeg->client_data)->handle_warning(jpeg);
      }
    };
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, get_unsigned_data(file), file.size());
    jpeg_save_markers(&jpeg_, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(&jpeg_, TRUE);

    description.size = {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
    description.band_count = jpeg_.num_components;
    description.color_model = get_color_model();
    description.color.icc = read_profile();
    if (jpeg_.num_components == 3) {
      description.chroma_subsampling = {jpeg_.max_h_samp_factor / jpeg_.comp_info[1].h_samp_factor,
                                        jpeg_.max_v_samp_factor / jpeg_.comp_info[1].v_samp_factor};
    }
    byte_count = describe_jpeg_segments(file, description, diagnostics);
    read_density();
    max_reduction = DCTSIZE;
    if (jpeg_has_multiple_scans(&jpeg_) != 0) {
      scratch_bytes = get_area(description.size) * jpeg_.num_components * int64_t{sizeof(JCOEF)};
    }
  }

  Image decode_pixels(int reduction) override {
    jpeg_.scale_denom = reduction;
    jpeg_start_decompress(&jpeg_);
    Image pixels = allocate_pixels(
        {static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height)},
        get_format(jpeg_.output_components, jpeg_.output_components == 4), Type::u8);
    std::vector<JSAMPROW> rows = list_rows(pixels);
    report_errors_as_damage([&] {
      while (jpeg_.output_scanline < jpeg_.output_height) {
        jpeg_read_scanlines(&jpeg_, &rows[jpeg_.output_scanline],
                            jpeg_.output_height - jpeg_.output_scanline);
      }
      if (has_reached_end_of_file_ && !has_every_scan()) {
        throw FileError("bad JPEG: the file is truncated");
      }
      jpeg_finish_decompress(&jpeg_);
    });
    if (!damage_.empty()) {
      diagnostics.report_damage(damage_);
    }
    return pixels;
  }

 private:
  [[nodiscard]] ColorModel get_color_model() const {
    if (jpeg_.out_color_space == JCS_CMYK) {
      return jpeg_.saw_Adobe_marker != 0 ? ColorModel::inverted_cmyk : ColorModel::cmyk;
    }
    return jpeg_.out_color_space == JCS_RGB ? ColorModel::rgb : ColorModel::gray;
  }

  Bytes read_profile() {
    JOCTET* data = nullptr;
    unsigned size = 0;
    jpeg_read_icc_profile(&jpeg_, &data, &size);
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(data, std::free);
    return Bytes(view_bytes(data, size));
  }

  /// JFIF's density overrides Exif's, unless it is only that one rounded, or has no unit.
  void read_density() {
    const double scale = jpeg_.density_unit == 2 ? 2.54 : 1;
    const Resolution density{jpeg_.X_density * scale, jpeg_.Y_density * scale,
                             jpeg_.density_unit != 0};
    const std::optional<Resolution> from_exif = find_resolution(description.metadata);
    const bool is_known =
        density.x > 0 && density.y > 0 && (density.is_per_inch || density.x != density.y);
    if (is_known &&
        (!from_exif ||
         (density.is_per_inch &&
          std::abs(density.x - from_exif->x) + std::abs(density.y - from_exif->y) > scale))) {
      description.metadata.resolution = density;
    }
  }

  /// Cameras pad between segments. After coded data, other leftover bytes mean that the decoder
  /// lost synchronization.
  [[nodiscard]] bool has_skipped_only_padding() const {
    const size_t end = has_reached_end_of_file_
                           ? file_.size()
                           : jpeg_.src->next_input_byte - get_unsigned_data(file_);
    const size_t count = std::min<size_t>(jpeg_.errors.msg_parm.i[0], end);
    return jpeg_.input_scan_number == 0 ||
           std::ranges::all_of(file_.substr(end - count, count),
                               [](char byte) { return byte == 0 || byte == '\xFF'; });
  }

  /// libjpeg warns of a Huffman scan that ends early, but not of missing scans or arithmetic codes.
  [[nodiscard]] bool has_every_scan() const {
    for (int c = 0; c < jpeg_.num_components; ++c) {
      const bool is_refined = jpeg_.progressive_mode == 0 ||
                              std::ranges::all_of(jpeg_.coef_bits[c], std::logical_not());
      if (jpeg_.comp_info[c].quant_table == nullptr || !is_refined) {
        return false;
      }
    }
    return jpeg_.arith_code == 0;
  }

  /// libjpeg only warns of damage, and fills the rest of the image with gray.
  void handle_warning(j_common_ptr jpeg) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF) {
      has_reached_end_of_file_ = true;
    } else if (damage_.empty() && code != JWRN_BOGUS_ICC && code != JWRN_JFIF_MAJOR &&
               code != JWRN_NOT_SEQUENTIAL &&
               (code != JWRN_EXTRANEOUS_DATA || !has_skipped_only_padding())) {
      damage_ = get_jpeg_message(jpeg);
    }
  }

  ByteView file_;
  bool has_reached_end_of_file_ = false;
  std::string damage_;
  JpegSession<jpeg_decompress_struct> jpeg_;
};

}  // namespace

std::unique_ptr<Decoder> open_jpeg(ByteView file, Diagnostics& diagnostics) {
  return std::make_unique<JpegDecoder>(file, diagnostics);
}

}  // namespace pixlathe::cli
