#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/errors.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "color/color_space.h"
#include "command.h"
#include "io/paths.h"
#include "pipeline/batch.h"
#include "pipeline/decoded_image.h"
#include "pipeline/import.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

enum class MaskChannel : uint8_t { automatic, alpha, color };

struct Arguments {
  Path b;
  Path mask;
  std::optional<double> threshold;
  bool soft = false;
  MaskChannel mask_channel = MaskChannel::automatic;
};

/// Half way, so that the ringing around a JPEG's edges does not count as set.
constexpr double jpeg_threshold = 127;

bool is_masked_by_alpha(const ImageView& pixels, const Arguments& arguments) {
  if (arguments.mask_channel == MaskChannel::alpha && !has_alpha(pixels.format())) {
    throw FileError(get_input_name(arguments.mask) + ": --mask-channel is alpha, but it has none");
  }
  // Brushes and resampling leave a painted mask slightly transparent in places.
  return arguments.mask_channel == MaskChannel::automatic
             ? find_lowest_alpha(pixels) < 0.5
             : arguments.mask_channel == MaskChannel::alpha;
}

Image load_mask(const Arguments& arguments, const Settings& settings) {
  const DecodedImage file = load_upright(arguments.mask, settings);
  const ImageView& pixels = file.pixels;
  if (pixels.type() != Type::f32 && arguments.threshold > get_full_scale(pixels.type())) {
    throw UsageError("--threshold is above the largest value that " +
                     get_input_name(arguments.mask) + " can hold, since it is " +
                     to_string(pixels.type()));
  }
  const double threshold =
      arguments.threshold.value_or(file.format == FileFormat::jpeg ? jpeg_threshold : 0);
  return make_mask(
      is_masked_by_alpha(pixels, arguments) ? pixels.channel(pixels.channels() - 1) : pixels,
      arguments.soft ? std::nullopt : std::optional(threshold));
}

/// Gives two images the channels and depth that lose nothing of either, and one color space: that
/// of `a`, unless only `b` has color.
void reconcile_images(DecodedImage& a, DecodedImage& b) {
  const int color_count =
      std::max(colour_count(a.pixels.format()), colour_count(b.pixels.format()));
  const Format format =
      get_format(color_count, has_alpha(a.pixels.format()) || has_alpha(b.pixels.format()));
  const Type type = std::max(a.pixels.type(), b.pixels.type());
  const ColorSpace color_space =
      (colour_count(a.pixels.format()) == color_count ? a : b).color_space;
  const bool premultiplied =
      a.pixels.is_premultiplied() && b.pixels.is_premultiplied() && a.color_space == b.color_space;
  for (DecodedImage* image : {&a, &b}) {
    const Image& pixels = image->pixels;
    if (pixels.format() != format || pixels.type() != type ||
        pixels.is_premultiplied() != premultiplied) {
      const Image wider =
          Image(pixels.width(), pixels.height(), format, type).premultiplied(premultiplied);
      convert(pixels, wider);
      replace_pixels(*image, wider);
    }
    set_color_space(*image, color_space);
  }
  a.chroma_subsampling = {std::min(a.chroma_subsampling.width, b.chroma_subsampling.width),
                          std::min(a.chroma_subsampling.height, b.chroma_subsampling.height)};
}

void check_same_size(Size size, const Path& other, const ImageView& pixels) {
  if (pixels.size() != size) {
    throw FileError("it is " + to_text(size) + ", but " + get_input_name(other) + " is " +
                    to_text(pixels.size()));
  }
}

}  // namespace

void declare_select(Command& command) {
  auto& arguments = command.state<Arguments>();
  auto& a = command.state<Path>();
  command.required("A", "FILE", "Shown where the mask is set", [&](const auto& text) { a = text; });
  command.required("B", "FILE", "Shown elsewhere", [&](const auto& text) { arguments.b = text; });
  command.required("MASK", "FILE",
                   "Its alpha if any pixel is under half opaque, and otherwise its largest color",
                   [&](const auto& text) { arguments.mask = text; });
  command.option(
      "--threshold", "N", "The mask is set above this, at its own depth", "0; 127 for a JPEG",
      [&](const auto& text) { arguments.threshold = parse_number(text, 0, UINT16_MAX); });
  command.choice<MaskChannel>("--mask-channel", "Which part of the mask counts",
                              {{"auto", MaskChannel::automatic},
                               {"alpha", MaskChannel::alpha},
                               {"color", MaskChannel::color}},
                              arguments.mask_channel);
  command.flag("--soft", "Blend in proportion to the mask", arguments.soft);
  command.exclusive("--threshold", "--soft");
  command.writes_images();
  command.runs([&](Settings& settings) {
    settings.inputs = {a};
    const DecodedImage b = load_upright(arguments.b, settings);
    const Image mask = load_mask(arguments, settings);
    const auto apply = [&](DecodedImage& first, const Codec& /*output*/) {
      DecodedImage second = b;
      reconcile_images(first, second);
      const Image& pixels = first.pixels;
      arguments.soft ? blend(pixels, second.pixels, mask, pixels, settings.target)
                     : select(pixels, second.pixels, mask, pixels, {}, settings.target);
    };
    const auto checked_size = [&](Size size) {
      check_same_size(size, arguments.b, b.pixels);
      check_same_size(size, arguments.mask, mask);
      return size;
    };
    return run_batch({.apply = apply,
                      .get_output_size = checked_size,
                      .other_inputs = {arguments.b, arguments.mask}},
                     settings);
  });
}

}  // namespace pixlathe::cli
