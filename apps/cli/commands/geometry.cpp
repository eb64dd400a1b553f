// The commands that change an image's size: zoom, resize, square and square-blur.
#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "color/color_conversion.h"
#include "command.h"
#include "pipeline/batch.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

/// A canvas of an aspect around the image, or of a size that the image is fitted into.
struct Canvas {
  Size aspect{1, 1};
  std::optional<Size> size;
  bool composites = false;

  void declare(Command& command) {
    command.add_image_arguments();
    command.option("--aspect", "W:H", "The canvas's shape", "1:1",
                   [this](const auto& text) { aspect = parse_aspect(text); });
    command.option("--size", "WxH", "The canvas's size; the photo is resized to fit it", "",
                   [this](const auto& text) { size = parse_size(text); });
    command.exclusive("--aspect", "--size");
    command.flag("--composite", "Put a transparent image over the fill, as is done for a JPEG",
                 composites);
  }

  [[nodiscard]] Size get_size(Size image) const {
    return size ? *size : place(image, aspect).canvas;
  }

  /// Puts a photo on its canvas, over the fill if it `composites`.
  using Painter =
      std::function<void(const DecodedImage& photo, const Image& canvas, bool composites)>;

  /// `prepare` may first change the photo's format.
  [[nodiscard]] Operation make_operation(const std::function<void(DecodedImage&)>& prepare,
                                         const Painter& paint) const {
    const auto apply = [this, prepare, paint](DecodedImage& image, const Codec& output) {
      prepare(image);
      const Image& pixels = image.pixels;
      const auto [width, height] = get_size(pixels.size());
      const Image canvas = Image(width, height, pixels.format(), pixels.type())
                               .premultiplied(pixels.is_premultiplied());
      paint(image, canvas, composites || !output.has_alpha);
      image.pixels = canvas;
    };
    return {apply, [this](Size image) { return get_size(image); },
            [this](Size image) { return size ? fit_inside(image, *size) : image; }};
  }
};

/// Gives the image color, or alpha, if the canvas's color needs that.
void widen_for_color(const Color& color, DecodedImage& image) {
  const Image& pixels = image.pixels;
  const bool is_neutral = color[0] == color[1] && color[1] == color[2];
  const Format format = get_format(is_neutral ? colour_count(pixels.format()) : 3,
                                   has_alpha(pixels.format()) || color[3] < 1);
  if (format != pixels.format()) {
    replace_pixels(image, convert(pixels, format, pixels.type()));
  }
}

}  // namespace

void declare_zoom(Command& command) {
  auto& factor = command.state<int>();
  command.add_image_arguments();
  command.required("--factor", "N", "Times to repeat each pixel, each way", [&](const auto& text) {
    factor = static_cast<int>(parse_integer(text, 1, max_side));
  });
  command.applies([&](const Settings& settings) {
    return Operation{[&](DecodedImage& image, const Codec& /*output*/) {
                       image.pixels = zoom(image.pixels, factor, settings.target);
                     },
                     [&](Size size) {
                       check_limits("the output", int64_t{size.width} * factor,
                                    int64_t{size.height} * factor, settings);
                       return Size{size.width * factor, size.height * factor};
                     }};
  });
}

void declare_resize(Command& command) {
  auto& bounds = command.state<Size>();
  auto& stretch = command.state<bool>();
  command.add_image_arguments();
  command.required("--size", "WxH", "The size to fit the image inside",
                   [&](const auto& text) { bounds = parse_size(text); });
  command.flag("--stretch", "Make it exactly that size, whatever its shape", stretch);
  command.applies([&](const Settings& /*settings*/) {
    const auto get_size = [&](Size image) { return stretch ? bounds : fit_inside(image, bounds); };
    return Operation{.get_output_size = get_size, .get_resized_size = get_size};
  });
}

void declare_square(Command& command) {
  auto& canvas = command.state<Canvas>();
  auto& color = command.state<Color>() = SquareOptions().color;
  canvas.declare(command);
  command.option("--color", "NAME|RRGGBB[AA]", "The canvas's color, in sRGB", "white",
                 [&](const auto& text) { color = parse_color(text); });
  command.applies([&](const Settings& settings) {
    return canvas.make_operation(
        [&](DecodedImage& image) { widen_for_color(color, image); },
        [&](const DecodedImage& photo, const Image& output, bool composites) {
          const Color fill =
              convert_srgb_color(color, photo.color_space, colour_count(output.format()));
          square(photo.pixels, output, {.color = fill, .composite = composites}, settings.target);
        });
  });
}

void declare_square_blur(Command& command) {
  auto& canvas = command.state<Canvas>();
  auto& options = command.state<SquareBlurOptions>();
  canvas.declare(command);
  command.option("--sigma", "S", "The backdrop's blur in canvas pixels, 0 to 1000",
                 "taps / 4, or 2.5% of the shorter side",
                 [&](const auto& text) { options.sigma = parse_number(text, 0, max_sigma); });
  command.option("--taps", "N", "Cut the Gaussian at this odd width, up to 255", "uncut",
                 [&](const auto& text) { options.taps = parse_taps(text); });
  command.choice<Anchor>("--anchor", "Which part of the backdrop shows",
                         {{"center", Anchor::center}, {"start", Anchor::start}}, options.anchor);
  command.applies([&](const Settings& settings) {
    options.rounding = settings.rounding;
    return canvas.make_operation(
        [](DecodedImage&) {},
        [&](const DecodedImage& photo, const Image& output, bool composites) {
          SquareBlurOptions chosen = options;
          chosen.composite = composites;
          square_blur(photo.pixels, output, chosen, settings.target);
        });
  });
}

}  // namespace pixlathe::cli
