#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <cstring>
#include <iostream>
#include <optional>
#include <string>

#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "command.h"
#include "io/messages.h"
#include "io/paths.h"
#include "pipeline/batch.h"
#include "pipeline/import.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

struct Arguments {
  Path map;
  Path flat;
  Path dark;
  std::optional<int> white;
};

/// A map, a flat or a dark frame, as the sensor saw it and without any alpha.
struct Frame {
  Path path;
  Image pixels;

  static Frame load_from(const Path& path, const Settings& settings) {
    return {path, download(view_colors(load_stored(path, settings).pixels))};
  }

  /// The frame for use with `image`. One saved in color serves a gray image if it is neutral.
  [[nodiscard]] Image fit_to_image(const ImageView& image) const {
    if (pixels.size() != image.size()) {
      throw FileError("it is " + to_text(image.size()) + " as stored, but " + get_input_name(path) +
                      " is " + to_text(pixels.size()));
    }
    if (colour_count(image.format()) >= pixels.channels()) {
      return pixels;
    }
    const auto plane = [&](int c) { return download(pixels.channel(c)); };
    Image first = plane(0);
    const auto same_as_first = [&](int c) {
      return std::memcmp(first.data(), plane(c).data(), first.strides().row * pixels.height()) == 0;
    };
    if (!same_as_first(1) || !same_as_first(2)) {
      throw FileError("it is gray, but " + get_input_name(path) + " has color");
    }
    return first;
  }

  /// A dark frame in exactly the image's format and type.
  [[nodiscard]] Image convert_to_dark(const ImageView& image) const {
    const Image fitted = fit_to_image(image);
    if (fitted.type() != image.type() &&
        (fitted.type() != Type::f16 || image.type() != Type::f32)) {
      throw FileError(std::string("it is ") + to_string(image.type()) + ", but the dark frame " +
                      get_input_name(path) + " is " + to_string(fitted.type()));
    }
    const bool is_alike = fitted.format() == image.format() && fitted.type() == image.type();
    return (is_alike ? fitted : convert(fitted, image.format(), image.type()))
        .premultiplied(image.is_premultiplied());
  }
};

Frame load_map(const Arguments& arguments, const std::optional<Frame>& dark,
               const Settings& settings) {
  Frame frame = Frame::load_from(arguments.flat.empty() ? arguments.map : arguments.flat, settings);
  Image& pixels = frame.pixels;
  if (pixels.type() == (arguments.flat.empty() ? Type::u16 : Type::f16)) {
    pixels = convert(pixels, pixels.format(), Type::f32);
  }
  if (!arguments.flat.empty()) {
    const FlatField field = run_with_error_context(get_input_name(frame.path), [&] {
      return flat_field(pixels, dark ? std::optional(dark->convert_to_dark(pixels)) : std::nullopt);
    });
    if (field.dead_pixels > 0) {
      std::cerr << format_message(format_text("{}: {} dead pixel{}, left at a gain of 1",
                                              get_input_name(frame.path), field.dead_pixels,
                                              field.dead_pixels == 1 ? "" : "s"));
    }
    pixels = field.map;
  }
  return frame;
}

}  // namespace

void declare_gain(Command& command) {
  auto& arguments = command.state<Arguments>();
  command.add_image_arguments();
  command.option("--map", "FILE", "Gains: floats, or 8 or 16 bits where full scale is 1", "",
                 [&](const auto& text) { arguments.map = text; });
  command.option("--flat", "FILE", "An evenly lit frame to work the gains out from", "",
                 [&](const auto& text) { arguments.flat = text; });
  command.exclusive("--map", "--flat");
  command.option("--dark", "FILE", "A frame to subtract first", "",
                 [&](const auto& text) { arguments.dark = text; });
  command.option("--white", "N", "The largest result", "full scale", [&](const auto& text) {
    arguments.white = static_cast<int>(parse_integer(text, 0, UINT16_MAX));
  });
  command.applies([&](const Settings& settings) {
    if (arguments.map.empty() && arguments.flat.empty()) {
      throw UsageError("give --map FILE or --flat FILE");
    }
    const auto dark = arguments.dark.empty()
                          ? std::nullopt
                          : std::optional(Frame::load_from(arguments.dark, settings));
    const Frame map = load_map(arguments, dark, settings);
    const auto apply = [&, dark, map](const DecodedImage& image, const Codec& /*output*/) {
      const Image& pixels = image.pixels;
      const std::optional<Image> black =
          dark ? std::optional(dark->convert_to_dark(pixels)) : std::nullopt;
      gain(pixels, map.fit_to_image(pixels), pixels, {black, arguments.white, settings.rounding},
           settings.target);
    };
    return Operation{
        .apply = apply, .other_inputs = {map.path, arguments.dark}, .takes_stored_samples = true};
  });
}

}  // namespace pixlathe::cli
