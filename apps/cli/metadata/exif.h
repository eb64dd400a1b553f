// Exif tags, through libexif.
#pragma once

#include <libexif/exif-data.h>

#include <bit>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {

struct ExifKey {
  ExifIfd directory;
  int tag;
};

/// What precedes an Exif block in a JPEG segment.
constexpr ByteView exif_prefix{"Exif\0\0", 6};

/// Copies share their tags.
class Exif {
 public:
  explicit Exif(std::endian byte_order = std::endian::little);
  /// `block` starts with a TIFF header, or with `exif_prefix`. What cannot be parsed is left out.
  explicit Exif(ByteView block);

  /// From its TIFF header on. Empty if there are no tags.
  [[nodiscard]] Bytes serialize() const;

  [[nodiscard]] bool contains(ExifKey key) const { return find_entry(key) != nullptr; }
  /// Without padding; empty if the tag is absent.
  [[nodiscard]] std::string get_text(ExifKey key) const;
  /// The first value of an integer or rational tag.
  [[nodiscard]] std::optional<double> get_number(ExifKey key) const;
  /// 1 to 8, where 1 is upright.
  [[nodiscard]] int get_orientation() const;
  /// As cameras declare it, in place of a profile.
  [[nodiscard]] bool declares_adobe_rgb() const;

  /// `entry` is in this block's byte order.
  void set_entry(ExifKey key, const TiffEntry& entry);
  void set_text(ExifKey key, const std::string& text);
  void set_short(ExifKey key, uint16_t value);
  void set_rational(ExifKey key, double value);
  void remove_tag(ExifKey key);
  void remove_thumbnail();

 private:
  [[nodiscard]] ExifEntry* find_entry(ExifKey key) const;
  [[nodiscard]] ExifByteOrder get_byte_order() const {
    return exif_data_get_byte_order(data_.get());
  }

  std::shared_ptr<ExifData> data_;
};

}  // namespace pixlathe::cli
