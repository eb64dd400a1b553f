// What a file says besides its pixels and colors, and which of it an output gets.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "metadata/exif.h"

namespace pixlathe::cli {

struct Resolution {
  double x;
  double y;
  bool is_per_inch;  ///< Otherwise the unit is unknown, and only the ratio has a meaning.

  bool operator==(const Resolution&) const = default;
};

struct Metadata {
  std::optional<Resolution> resolution = {};  ///< From outside Exif, which it overrides.
  Exif exif = Exif();
  Bytes xmp = {};
  Bytes iptc = {};
  /// The UTF-8 text of those PNG keywords that `text_fields` names.
  std::map<std::string, std::string> png_text = {};
  std::vector<Bytes> png_chunks = {};  ///< Other text and private chunks, as stored.
  std::vector<Bytes> jpeg_comments = {};
  std::vector<std::string> unsupported = {};  ///< The names of what no encoder writes.
};

/// One value, under its name in each standard.
struct TextField {
  ExifKey exif_key;
  const char* xmp_property;
  int iptc_dataset;
  const char* png_keyword;
  bool is_date = false;
};

constexpr TextField capture_date_field{{EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL},
                                       "photoshop:DateCreated",
                                       55,
                                       "Creation Time",
                                       true};

/// What the `safe` policy keeps, besides the resolution.
constexpr std::array text_fields{
    TextField{{EXIF_IFD_0, EXIF_TAG_COPYRIGHT}, "dc:rights", 116, "Copyright"},
    TextField{{EXIF_IFD_0, EXIF_TAG_ARTIST}, "dc:creator", 80, "Author"},
    TextField{{EXIF_IFD_0, EXIF_TAG_IMAGE_DESCRIPTION}, "dc:description", 120, "Description"},
    capture_date_field};

enum class MetadataPolicy : uint8_t { safe, all, none };

/// The resolution that the file declares anywhere.
std::optional<Resolution> find_resolution(const Metadata& metadata);

/// The metadata for an upright output. Its Exif holds each of `text_fields` and the resolution,
/// wherever the input had them. With the policy `all`, the input's Exif is modified.
Metadata select_metadata(const Metadata& input, MetadataPolicy policy);

}  // namespace pixlathe::cli
