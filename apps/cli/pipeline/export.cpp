#include "pipeline/export.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <string>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "color/color_space.h"
#include "metadata/metadata.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

/// Floats that are not meant as 0 to 1 would come out as a white or a black image.
void check_unit_range(const ImageView& pixels, const Codec& codec) {
  constexpr double max_overshoot = 0.25;
  if (const ValueRange range = value_range(pixels);
      range.low < -max_overshoot || range.high > 1 + max_overshoot) {
    throw FileError(
        format_text("the result's floats run from {:g} to {:g}, but {} holds 0 to 1; write a TIFF",
                    range.low, range.high, codec.name));
  }
}

Image fit_pixels(const Image& pixels, const Codec& codec, Diagnostics& diagnostics) {
  const Type type = std::min(pixels.type(), codec.deepest_type);
  if (pixels.type() == Type::f32 && type != Type::f32) {
    check_unit_range(pixels, codec);
  }
  if (!codec.has_alpha && find_lowest_alpha(pixels) < 1) {
    diagnostics.add_warning(
        format_text("{} has no alpha, so its transparency is flattened on white", codec.name));
  }
  const Format format =
      get_format(colour_count(pixels.format()), has_alpha(pixels.format()) && codec.has_alpha);
  const bool fits = format == pixels.format() && type == pixels.type() &&
                    (codec.has_premultiplied_alpha || !pixels.is_premultiplied());
  return fits ? pixels : convert(pixels, format, type);
}

Metadata fit_metadata(Metadata metadata, FileFormat format, Diagnostics& diagnostics) {
  // A field that is added to Metadata stops this from compiling until it is handled.
  auto& [resolution, exif, xmp, iptc, png_text, png_chunks, jpeg_comments, unsupported] = metadata;
  const auto drop_unless = [&](bool is_supported, auto& field, const char* name) {
    if (!is_supported && !field.empty()) {
      unsupported.emplace_back(name);
      field.clear();
    }
  };
  drop_unless(get_codec(format).has_iptc, iptc, "IPTC records");
  drop_unless(format == FileFormat::png, png_chunks, "PNG text and private chunks");
  drop_unless(format == FileFormat::jpeg, jpeg_comments, "JPEG comments");
  for (const std::string& name : unsupported) {
    diagnostics.add_warning("not carried to the output: " + name);
  }
  return metadata;
}

}  // namespace

Bytes export_image(const DecodedImage& image, FileFormat format, const Settings& settings,
                   Diagnostics& diagnostics) {
  const Codec& codec = get_codec(format);
  if (const auto& encoding = image.color_space.non_icc_encoding; encoding && !codec.has_cicp) {
    throw FileError(format_text("its colors are {}, which {} cannot express; write a PNG",
                                get_encoding_name(*encoding), codec.name));
  }
  const Image pixels = fit_pixels(image.pixels, codec, diagnostics);
  return codec.encode(
      {.pixels = pixels,
       .color_space = image.color_space,
       .metadata = fit_metadata(select_metadata(image.metadata, settings.metadata_policy), format,
                                diagnostics),
       .chroma_subsampling = image.chroma_subsampling,
       .jpeg_quality = settings.quality},
      diagnostics);
}

}  // namespace pixlathe::cli
