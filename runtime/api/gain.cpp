#include <optional>

#include "api/checks.h"
#include "api/target_selection.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/operations.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"

namespace pixlathe {

using namespace detail;

namespace {

void check_map(const ImageView& map, const ImageView& input) {
  check_size({"map", map}, input.size(), "input");
  require(map.type() != Type::u16, "map is u16, but must be u8, f16 or f32");
  const Format colors = is_blue_first(input.format()) ? Format::bgr : Format::rgb;
  require(
      map.format() == Format::gray || (map.format() == colors && colour_count(input.format()) == 3),
      "map is ", to_string(map.format()), ", but must be gray or have just the colors of the ",
      to_string(input.format()), " input");
}

}  // namespace

void gain(const ImageView& input, const ImageView& map, const ImageView& output,
          const GainOptions& options, const Target& target) {
  run_api_call([&] {
    const ImageView& dark = options.dark ? *options.dark : input;
    check_sample_type({"input", input});
    check_map(map, input);
    check_same_size_type_format({"dark", dark}, {"input", input});
    check_same_size_type_format({"output", output}, {"input", input});
    const int white = options.white.value_or(static_cast<int>(get_full_scale(input.type())));
    require(!options.white || input.type() != Type::f32,
            "white does not apply to f32 images, which are not clamped");
    require(white >= 0 && white <= get_full_scale(input.type()), "white is ", white,
            ", but must be 0 to ", get_full_scale(input.type()));
    check_output(output, {{"input", input}, {"map", map}, {"dark", dark}}, InPlace::allowed);
    run_gain(resolve_target(target,
                            {{"input", input}, {"map", map}, {"dark", dark}, {"output", output}}),
             BufferView::from_image(input),
             {BufferView::from_image(map), options.dark.transform(BufferView::from_image), white,
              options.rounding, has_alpha(input.format())},
             BufferView::from_image(output));
  });
}

Image gain(const ImageView& input, const ImageView& map, const GainOptions& options,
           const Target& target) {
  Image output = allocate_output(input.size(), input, target, {&map});
  gain(input, map, output, options, target);
  return output;
}

}  // namespace pixlathe
