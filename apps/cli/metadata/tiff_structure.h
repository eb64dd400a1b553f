// The raw directories of TIFF, which Exif and a JPEG's index of images (MPF) use too. libtiff shows
// only tags that it knows, after repairs, and libexif reads only the first 64 KB.
#pragma once

#include <bit>
#include <cstdint>
#include <map>

#include "base/bytes.h"

namespace pixlathe::cli {

struct TiffEntry {
  uint16_t type;
  uint64_t count;
  ByteView data;
};

/// By tag.
using TiffDirectory = std::map<uint16_t, TiffEntry>;

class TiffStructure {
 public:
  /// `bytes` start with a TIFF or BigTIFF header.
  explicit TiffStructure(ByteView bytes);

  [[nodiscard]] std::endian get_byte_order() const { return byte_order_; }
  [[nodiscard]] TiffDirectory read_first_directory() const;
  /// Empty for offset 0. Entries whose data lies outside the bytes are left out.
  [[nodiscard]] TiffDirectory read_directory(uint64_t offset) const;
  /// The single integer of `tag`, such as another directory's offset, or 0.
  [[nodiscard]] uint64_t get_integer(const TiffDirectory& directory, uint16_t tag) const;
  /// The offset after a directory and the data of its entries.
  [[nodiscard]] size_t find_directory_end(uint64_t offset) const;

 private:
  [[nodiscard]] uint64_t count_entries(uint64_t offset) const;
  [[nodiscard]] uint64_t get_entry_offset(uint64_t directory_offset, uint64_t index) const;

  ByteView bytes_;
  std::endian byte_order_;
  size_t offset_size_;
};

}  // namespace pixlathe::cli
