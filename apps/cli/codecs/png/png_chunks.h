// PNG's container. libpng would show the chunks after the pixels only once those are decoded.
#pragma once

#include <vector>

#include "base/bytes.h"

namespace pixlathe::cli {

constexpr ByteView png_signature = "\x89PNG\r\n\x1A\n";
constexpr ByteView png_xmp_keyword = "XML:com.adobe.xmp";

struct PngChunk {
  ByteView stored;  ///< Length, type, data and checksum.

  [[nodiscard]] ByteView get_type() const { return stored.substr(4, 4); }
  [[nodiscard]] ByteView get_data() const { return stored.substr(8, stored.size() - 12); }
  [[nodiscard]] bool is_ancillary() const { return (stored[4] & 0x20) != 0; }
  /// Whether its meaning is independent of the pixels.
  [[nodiscard]] bool is_safe_to_copy() const { return (stored[7] & 0x20) != 0; }
  [[nodiscard]] bool has_valid_checksum() const;
};

/// The chunks through IEND or, if that is missing, through the last whole one.
std::vector<PngChunk> list_png_chunks(ByteView file);

void append_png_chunk(Bytes& file, ByteView type, ByteView data);

}  // namespace pixlathe::cli
