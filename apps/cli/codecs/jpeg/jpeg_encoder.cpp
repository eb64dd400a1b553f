// JPEG output, through libjpeg-turbo.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "codecs/codecs.h"
#include "codecs/jpeg/jpeg_session.h"
#include "metadata/exif.h"
#include "metadata/iptc.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {
namespace {

/// Above this quality, color keeps its full resolution.
constexpr int max_subsampled_quality = 90;
constexpr size_t max_segment_bytes = 65533;

/// Collects what a compressor writes.
struct Destination : jpeg_destination_mgr {
  Destination()
      : jpeg_destination_mgr{nullptr, 0, [](j_compress_ptr jpeg) { grow_buffer(jpeg); },
                             grow_buffer, [](j_compress_ptr) {}} {}

  static boolean grow_buffer(j_compress_ptr jpeg) {
    auto& self = static_cast<Destination&>(*jpeg->dest);
    const size_t used = self.file.size();
    self.file.resize(std::max<size_t>(2 * used, 1 << 16));
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.file[used]);
    self.free_in_buffer = self.file.size() - used;
    return TRUE;
  }

  Bytes take_file() {
    file.resize(file.size() - free_in_buffer);
    return std::move(file);
  }

  Bytes file;
};

/// JFIF holds 16-bit integers; Exif has the exact value.
void set_density(jpeg_compress_struct& jpeg, const Resolution& resolution) {
  if (std::min(resolution.x, resolution.y) >= 1 &&
      std::max(resolution.x, resolution.y) <= UINT16_MAX) {
    jpeg.density_unit = resolution.is_per_inch ? 1 : 0;
    jpeg.X_density = std::lround(resolution.x);
    jpeg.Y_density = std::lround(resolution.y);
  }
}

void write_metadata(jpeg_compress_struct& jpeg, const Metadata& metadata,
                    Diagnostics& diagnostics) {
  const auto write_segment = [&](const char* name, int marker, ByteView prefix, ByteView data) {
    const Bytes segment = Bytes(prefix).append(data);
    if (segment.size() > max_segment_bytes) {
      diagnostics.add_warning(format_text(
          "not carried to the output: {} of {} bytes, over JPEG's 64 KB", name, data.size()));
    } else if (!data.empty()) {
      jpeg_write_marker(&jpeg, marker, get_unsigned_data(segment), segment.size());
    }
  };
  write_segment("Exif", JPEG_APP0 + 1, exif_prefix, metadata.exif.serialize());
  write_segment("XMP", JPEG_APP0 + 1, jpeg_xmp_prefix, metadata.xmp);
  write_segment("IPTC", JPEG_APP0 + 13, photoshop_prefix,
                metadata.iptc.empty() ? "" : make_iptc_resource(metadata.iptc));
  for (const Bytes& comment : metadata.jpeg_comments) {
    write_segment("a comment", JPEG_COM, "", comment);
  }
}

}  // namespace

Bytes encode_jpeg(const EncoderInput& input, Diagnostics& diagnostics) {
  const auto& [pixels, color_space, metadata, chroma_subsampling, quality] = input;
  Destination destination;
  JpegSession<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  jpeg.dest = &destination;
  jpeg.image_width = pixels.width();
  jpeg.image_height = pixels.height();
  jpeg.input_components = pixels.channels();
  jpeg.in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  const int max_factor = quality > max_subsampled_quality || pixels.channels() == 1 ? 1 : 2;
  jpeg.comp_info[0].h_samp_factor = std::min(chroma_subsampling.width, max_factor);
  jpeg.comp_info[0].v_samp_factor = std::min(chroma_subsampling.height, max_factor);
  if (metadata.resolution) {
    set_density(jpeg, *metadata.resolution);
  }
  jpeg_start_compress(&jpeg, TRUE);
  write_metadata(jpeg, metadata, diagnostics);
  if (color_space.icc.size() > 255 * (max_segment_bytes - 14)) {
    throw FileError("its ICC profile is over the 16 MB that JPEG holds");
  }
  if (!color_space.icc.empty()) {
    jpeg_write_icc_profile(&jpeg, get_unsigned_data(color_space.icc), color_space.icc.size());
  }
  jpeg_write_scanlines(&jpeg, list_rows(pixels).data(), jpeg.image_height);
  jpeg_finish_compress(&jpeg);
  return destination.take_file();
}

}  // namespace pixlathe::cli
