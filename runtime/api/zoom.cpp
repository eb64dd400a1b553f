#include <cstdint>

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

Size get_zoomed_size(Size size, int factor) {
  require(factor >= 1, "factor is ", factor, ", but must be at least 1");
  check_sides("the zoomed image", int64_t{size.width} * factor, int64_t{size.height} * factor);
  return {size.width * factor, size.height * factor};
}

}  // namespace

void zoom(const ImageView& input, int factor, const ImageView& output, const Target& target) {
  check_sample_type({"input", input});
  check_size({"output", output}, get_zoomed_size(input.size(), factor), "the zoomed image");
  check_type({"output", output}, {"input", input});
  check_format({"output", output}, {"input", input});
  check_output(output, {{"input", input}});
  translate_bad_alloc([&] {
    run_zoom(resolve_target(target, {{"input", input}, {"output", output}}),
             BufferView::from_image(input), factor, BufferView::from_image(output));
  });
}

Image zoom(const ImageView& input, int factor, const Target& target) {
  Image output = allocate_output(get_zoomed_size(input.size(), factor), input, target);
  zoom(input, factor, output, target);
  return output;
}

}  // namespace pixlathe
