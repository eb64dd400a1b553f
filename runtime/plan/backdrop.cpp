#include "plan/backdrop.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/buffer_view.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {

BackdropLayout plan_backdrop(Size image, Size canvas, Anchor anchor, bool is_composited) {
  const int zoom = std::max(canvas.width / image.width, canvas.height / image.height) + 1;
  const auto get_offset = [&](int side, int canvas_side) {
    const bool is_at_start = anchor == Anchor::start && canvas_side > side;
    return is_at_start ? 0 : (int64_t{side} * zoom - canvas_side) / 2;
  };
  const Placement placement = center_on_canvas(image, canvas);
  const Range all_columns{0, canvas.width};
  const Range image_rows{placement.y, placement.y + image.height};
  std::vector<BackdropLayout::Strip> strips{{all_columns, {0, canvas.height}}};
  if (!is_composited) {
    strips = {{all_columns, {0, image_rows.begin}},
              {all_columns, {image_rows.end, canvas.height}},
              {{0, placement.x}, image_rows},
              {{placement.x + image.width, canvas.width}, image_rows}};
    std::erase_if(strips, [](const auto& strip) {
      return strip.columns.size() == 0 || strip.rows.size() == 0;
    });
  }
  return {zoom,
          {get_offset(image.width, canvas.width), get_offset(image.height, canvas.height)},
          strips};
}

}  // namespace pixlathe::detail
