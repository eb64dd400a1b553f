#include "metadata/metadata.h"

#include <time.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <optional>
#include <string>

#include "base/format_text.h"
#include "metadata/exif.h"
#include "metadata/iptc.h"
#include "metadata/xmp.h"

namespace pixlathe::cli {
namespace {

constexpr ExifKey x_resolution_key{EXIF_IFD_0, EXIF_TAG_X_RESOLUTION};
constexpr ExifKey y_resolution_key{EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION};
constexpr ExifKey resolution_unit_key{EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT};
// The values of the resolution unit tag.
constexpr int no_unit = 1;
constexpr int inch = 2;
constexpr int centimeter = 3;

constexpr ExifKey capture_offset_key{EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL};

/// Stores the time zone that follows a time and its fraction of a second in `text`, if one does.
void set_capture_offset(Exif& exif, const char* text) {
  text += std::strspn(text, "0123456789., ");
  if (std::tm time{}; std::strcmp(text, "GMT") == 0 || strptime(text, "%z", &time) != nullptr) {
    const int64_t minutes = std::abs(time.tm_gmtoff) / 60;
    exif.set_text(capture_offset_key, format_text("{}{:02}:{:02}", time.tm_gmtoff < 0 ? '-' : '+',
                                                  minutes / 60, minutes % 60));
  }
}

/// Stores a date as XMP, IPTC or PNG writes it in Exif's form, which needs a day.
void set_capture_date(Metadata& metadata, const std::string& text) {
  for (const char* format :
       {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S", "%Y:%m:%d %H:%M:%S",
        "%a, %d %b %Y %H:%M:%S", "%d %b %Y %H:%M:%S", "%Y-%m-%d", "%Y%m%d%H%M%S", "%Y%m%d"}) {
    std::tm time{};
    if (const char* rest = strptime(text.c_str(), format, &time); rest != nullptr) {
      metadata.exif.set_text(
          capture_date_field.exif_key,
          format_text("{:04}:{:02}:{:02} {:02}:{:02}:{:02}", time.tm_year + 1900, time.tm_mon + 1,
                      time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec));
      set_capture_offset(metadata.exif, rest);
      return;
    }
  }
  metadata.unsupported.emplace_back("a capture date without a day, or in an unknown form");
}

/// The field's value from outside Exif.
std::string find_text(const Metadata& metadata, const XmpProperties& xmp, const TextField& field) {
  constexpr int iptc_time_created = 60;
  const auto look_up = [](const std::map<std::string, std::string>& texts, const char* name) {
    return texts.contains(name) ? texts.at(name) : "";
  };
  for (const std::string& text :
       {field.is_date ? look_up(xmp, "exif:DateTimeOriginal") : "",
        look_up(xmp, field.xmp_property),
        get_iptc_text(metadata.iptc, field.iptc_dataset) +
            (field.is_date ? get_iptc_text(metadata.iptc, iptc_time_created) : ""),
        look_up(metadata.png_text, field.png_keyword)}) {
    if (!text.empty()) {
      return text;
    }
  }
  return {};
}

/// Removes what described the input's pixels. Its thumbnail would show what a blur or a mask hid.
void remove_stale_exif(Exif& exif) {
  exif.remove_thumbnail();
  for (const int tag :
       {EXIF_TAG_ORIENTATION, EXIF_TAG_IMAGE_WIDTH, EXIF_TAG_IMAGE_LENGTH, EXIF_TAG_BITS_PER_SAMPLE,
        EXIF_TAG_COMPRESSION, EXIF_TAG_PHOTOMETRIC_INTERPRETATION, EXIF_TAG_SAMPLES_PER_PIXEL,
        EXIF_TAG_WHITE_POINT, EXIF_TAG_PRIMARY_CHROMATICITIES}) {
    exif.remove_tag({EXIF_IFD_0, tag});
  }
  for (const int tag : {EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION,
                        EXIF_TAG_COLOR_SPACE, EXIF_TAG_GAMMA}) {
    exif.remove_tag({EXIF_IFD_EXIF, tag});
  }
  exif.remove_tag({EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX});
}

Exif copy_safe_exif(const Exif& input) {
  Exif output;
  const auto copy_text = [&](ExifKey key) {
    if (const std::string text = input.get_text(key); !text.empty()) {
      output.set_text(key, text);
    }
  };
  std::ranges::for_each(text_fields, copy_text, &TextField::exif_key);
  copy_text(capture_offset_key);
  copy_text({EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL});
  // Scanners and microscopes record the capture only here.
  if (!input.contains(capture_date_field.exif_key)) {
    copy_text({EXIF_IFD_0, EXIF_TAG_DATE_TIME});
  }
  return output;
}

}  // namespace

std::optional<Resolution> find_resolution(const Metadata& metadata) {
  const double unit = metadata.exif.get_number(resolution_unit_key).value_or(inch);
  const double scale = unit == centimeter ? 2.54 : 1;
  const Resolution resolution = metadata.resolution.value_or(
      Resolution{metadata.exif.get_number(x_resolution_key).value_or(0) * scale,
                 metadata.exif.get_number(y_resolution_key).value_or(0) * scale, unit != no_unit});
  const bool is_valid = std::min(resolution.x, resolution.y) > 0 &&
                        std::max(resolution.x, resolution.y) <= UINT32_MAX;
  return is_valid && resolution != Resolution{1, 1, false} ? std::optional(resolution)
                                                           : std::nullopt;
}

Metadata select_metadata(const Metadata& input, MetadataPolicy policy) {
  if (policy == MetadataPolicy::none) {
    return {};
  }
  Metadata output{.exif = copy_safe_exif(input.exif)};
  if (policy == MetadataPolicy::all) {
    output = input;
    output.xmp = remove_stale_xmp(input.xmp);
    if (output.xmp.empty() && !input.xmp.empty()) {
      output.unsupported.emplace_back("malformed XMP");
    }
    remove_stale_exif(output.exif);
  }
  const XmpProperties xmp = parse_xmp_properties(input.xmp);
  for (const TextField& field : text_fields) {
    if (const std::string text = find_text(input, xmp, field);
        !text.empty() && output.exif.get_text(field.exif_key).empty()) {
      field.is_date ? set_capture_date(output, text) : output.exif.set_text(field.exif_key, text);
    }
  }
  output.resolution = find_resolution(input);
  if (output.resolution) {
    output.exif.set_rational(x_resolution_key, output.resolution->x);
    output.exif.set_rational(y_resolution_key, output.resolution->y);
    output.exif.set_short(resolution_unit_key, output.resolution->is_per_inch ? inch : no_unit);
  }
  return output;
}

}  // namespace pixlathe::cli
