#include <pixlathe/pixlathe.h>

#include "codecs/codecs.h"
#include "command.h"
#include "pipeline/batch.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {

void declare_gray(Command& command) {
  auto& options = command.state<GrayOptions>();
  command.add_image_arguments();
  command.option("--weights", "bt709|bt601|R,G,B", "The weight of each color", "bt709",
                 [&](const auto& text) { options.weights = parse_weights(text); });
  command.applies([&](const Settings& settings) {
    options.rounding = settings.rounding;
    const auto apply = [&](DecodedImage& image, const Codec& /*output*/) {
      replace_pixels(image, gray(image.pixels, options, settings.target));
    };
    // A gray image is a third as much to turn.
    return Operation{.apply = apply, .takes_stored_samples = !settings.to_srgb};
  });
}

}  // namespace pixlathe::cli
