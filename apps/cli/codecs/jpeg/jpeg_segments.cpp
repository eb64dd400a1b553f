#include "codecs/jpeg/jpeg_segments.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/decoder.h"
#include "codecs/jpeg/jpeg_session.h"
#include "metadata/exif.h"
#include "metadata/iptc.h"
#include "metadata/metadata.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {
namespace {

using namespace std::string_view_literals;

constexpr ByteView start_of_image = "\xFF\xD8\xFF";
/// Each scan of a progressive file costs a pass over the image. Encoders write about ten.
constexpr int max_scan_count = 1000;
/// A vendor's segments of this many bytes hold content, such as a depth map or thermal data.
constexpr size_t min_attachment_bytes = 16 << 10;

constexpr const char* gain_map_name = "an HDR gain map";

struct Segment {
  int marker;
  ByteView data;
};

struct JpegStructure {
  std::vector<Segment> segments;  ///< APPn and comments.
  Size size;
  int scan_count = 0;
  size_t byte_count = 0;
};

/// Follows the markers through the coded data, without decoding it.
JpegStructure parse_structure(ByteView file) {
  constexpr int start_marker = 0xD8;
  constexpr int scan_marker = 0xDA;
  JpegStructure structure{};
  structure.byte_count = file.size();
  for (size_t offset = 2; (offset = file.find('\xFF', offset)) < file.size() - 1;) {
    const auto marker = static_cast<uint8_t>(file[offset + 1]);
    if (marker == JPEG_EOI || (marker == start_marker && structure.scan_count > 0)) {
      structure.byte_count = marker == JPEG_EOI ? offset + 2 : offset;
      break;
    }
    // Stuffed bytes, fill bytes and restart markers have no length.
    if (marker < 0xC0 || marker == 0xFF || (marker >= JPEG_RST0 && marker <= start_marker)) {
      ++offset;
      continue;
    }
    const size_t length = std::max<size_t>(read_integer(file, offset + 2, 2), 2);
    const ByteView data = slice_bytes(file, offset + 4, length - 2);
    if (marker >= JPEG_APP0) {
      structure.segments.push_back({marker, data});
    } else if (marker <= 0xC3 || marker == 0xC9 || marker == 0xCA) {  // The start of a frame.
      structure.size = {static_cast<int>(read_integer(data, 3, 2)),
                        static_cast<int>(read_integer(data, 1, 2))};
    }
    structure.scan_count += marker == scan_marker ? 1 : 0;
    offset += 2 + length;
  }
  return structure;
}

/// The data after `prefix` in the first segment that starts with it.
std::optional<ByteView> find_segment(const JpegStructure& structure, ByteView prefix) {
  for (auto [marker, data] : structure.segments) {
    if (marker != JPEG_COM && consume_prefix(data, prefix)) {
      return data;
    }
  }
  return std::nullopt;
}

void describe_metadata(const JpegStructure& structure, FileDescription& description) {
  Metadata& metadata = description.metadata;
  // Some programs put 0xFF in the last byte of Exif's prefix.
  metadata.exif =
      Exif(slice_bytes(find_segment(structure, exif_prefix.substr(0, 5)).value_or(""), 1));
  metadata.xmp = find_segment(structure, jpeg_xmp_prefix).value_or("");
  constexpr std::array interpreted{"Exif\0"sv,        jpeg_xmp_prefix, "JFIF\0"sv, "JFXX\0"sv,
                                   "ICC_PROFILE\0"sv, "MPF\0"sv,       "Adobe"sv};
  Bytes photoshop_resources;
  std::map<int, size_t> vendor_bytes;
  for (auto [marker, data] : structure.segments) {
    if (marker == JPEG_COM) {
      metadata.jpeg_comments.emplace_back(data);
    } else if (consume_prefix(data, photoshop_prefix)) {
      photoshop_resources += data;
    } else if (std::ranges::none_of(interpreted,
                                    [&](ByteView prefix) { return data.starts_with(prefix); })) {
      vendor_bytes[marker - JPEG_APP0] += data.size();
    }
  }
  metadata.iptc = find_iptc_resource(photoshop_resources);
  for (const auto& [number, size] : vendor_bytes) {
    (size >= min_attachment_bytes ? description.attachments : metadata.unsupported)
        .push_back(format_text("{} bytes of APP{} data", size, number));
  }
}

std::string name_auxiliary_image(ByteView image) {
  const bool is_gain_map = image.contains("hdrgm") || image.contains("HDRGainMap") ||
                           image.contains("hdrgainmap") || image.contains("iso:ts:21496");
  return is_gain_map ? gain_map_name : "an auxiliary image";
}

/// The images that the Multi-Picture `index` lists. Returns the end of the last, or `end`.
size_t describe_indexed_images(ByteView file, ByteView index, size_t end,
                               FileDescription& description) {
  constexpr uint16_t entries_tag = 0xB002;
  constexpr size_t entry_size = 16;
  enum ImageClass : uint8_t {
    undefined = 0,
    thumbnail = 1,
    multi_frame = 2,
    primary = 3,
    gain_map = 5
  };
  const TiffStructure tiff(index);
  TiffDirectory directory = tiff.read_first_directory();
  const ByteView entries = directory[entries_tag].data;
  for (size_t entry = entry_size; entry < entries.size(); entry += entry_size) {
    const size_t start =
        index.data() - file.data() + read_integer(entries, entry + 8, 4, tiff.get_byte_order());
    const ByteView image = slice_bytes(file, start);
    // Editors often drop the images and leave their index.
    if (start < end || !image.starts_with(start_of_image)) {
      continue;
    }
    const JpegStructure structure = parse_structure(image);
    end = start + structure.byte_count;
    const uint64_t image_class =
        read_integer(entries, entry, 4, tiff.get_byte_order()) >> 16 & 0xFF;
    // Frames may have no class. Gain maps and depth maps have none either, but carry XMP.
    const bool is_like_primary = image_class == undefined && structure.size == description.size &&
                                 !find_segment(structure, jpeg_xmp_prefix);
    if (image_class == multi_frame || image_class == primary || is_like_primary) {
      ++description.frame_count;
    } else if (image_class != thumbnail) {
      description.attachments.push_back(image_class == gain_map
                                            ? gain_map_name
                                            : name_auxiliary_image(image.substr(0, end - start)));
    }
  }
  return end;
}

/// Images without an index, which XMP or a camera's maker note accounts for. Unlike the next frame
/// of a stream, they have no Exif of their own.
size_t describe_appended_images(ByteView file, size_t end, FileDescription& description) {
  const Metadata& metadata = description.metadata;
  while (true) {
    const ByteView image = slice_bytes(file, file.find_first_not_of('\0', end));
    if (!image.starts_with(start_of_image)) {
      return end;
    }
    const JpegStructure structure = parse_structure(image);
    const bool is_preview = metadata.exif.contains({EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE}) &&
                            get_area(structure.size) < get_area(description.size);
    if (find_segment(structure, exif_prefix) ||
        !(is_preview || metadata.xmp.contains("Container:Directory"))) {
      return end;
    }
    description.attachments.push_back(name_auxiliary_image(image.substr(0, structure.byte_count)));
    end = image.data() - file.data() + structure.byte_count;
  }
}

}  // namespace

size_t describe_jpeg_segments(ByteView file, FileDescription& description,
                              Diagnostics& diagnostics) {
  const JpegStructure structure = parse_structure(file);
  if (structure.scan_count > max_scan_count) {
    throw FileError(
        format_text("it has {} scans, over the limit of {}", structure.scan_count, max_scan_count));
  }
  if (description.color.icc.empty() && find_segment(structure, "ICC_PROFILE\0"sv)) {
    diagnostics.add_warning("its ICC profile is damaged or follows the pixels, and is ignored");
  }
  describe_metadata(structure, description);
  const std::optional<ByteView> index = find_segment(structure, "MPF\0"sv);
  const size_t end = index
                         ? describe_indexed_images(file, *index, structure.byte_count, description)
                         : structure.byte_count;
  return describe_appended_images(file, end, description);
}

}  // namespace pixlathe::cli
