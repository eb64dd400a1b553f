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

ExecutionContext check_and_resolve_target(const ImageView& a, const ImageView& b,
                                          const ImageView& mask, const ImageView& output,
                                          const Target& target) {
  check_sample_type({"a", a});
  check_same_size_type_format({"b", b}, {"a", a});
  check_same_size_type_format({"output", output}, {"a", a});
  check_size({"mask", mask}, a.size(), "a");
  require(mask.format() == Format::gray && mask.type() == Type::u8, "mask is ",
          to_string(mask.format()), ' ', to_string(mask.type()), ", but must be gray u8");
  check_output(output, {{"a", a}, {"b", b}, {"mask", mask}}, InPlace::allowed);
  return resolve_target(target, {{"a", a}, {"b", b}, {"mask", mask}, {"output", output}});
}

}  // namespace

void select(const ImageView& a, const ImageView& b, const ImageView& mask, const ImageView& output,
            const SelectOptions& options, const Target& target) {
  require(options.threshold >= 0 && options.threshold <= UINT8_MAX, "threshold is ",
          options.threshold, ", but must be 0 to 255");
  translate_bad_alloc([&] {
    run_select(check_and_resolve_target(a, b, mask, output, target), BufferView::from_image(a),
               BufferView::from_image(b), BufferView::from_image(mask),
               static_cast<uint8_t>(options.threshold), BufferView::from_image(output));
  });
}

Image select(const ImageView& a, const ImageView& b, const ImageView& mask,
             const SelectOptions& options, const Target& target) {
  Image output = allocate_output(a.size(), a, target, {&b, &mask});
  select(a, b, mask, output, options, target);
  return output;
}

void blend(const ImageView& a, const ImageView& b, const ImageView& mask, const ImageView& output,
           const Target& target) {
  run_api_call([&] {
    run_blend(check_and_resolve_target(a, b, mask, output, target), BufferView::from_image(a),
              BufferView::from_image(b), BufferView::from_image(mask), has_straight_alpha(a),
              BufferView::from_image(output));
  });
}

Image blend(const ImageView& a, const ImageView& b, const ImageView& mask, const Target& target) {
  Image output = allocate_output(a.size(), a, target, {&b, &mask});
  blend(a, b, mask, output, target);
  return output;
}

}  // namespace pixlathe
