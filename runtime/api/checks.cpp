#include "api/checks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "backend/device.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {
namespace {

struct Dimension {
  ptrdiff_t stride;
  int extent;
};

std::array<Dimension, 3> list_dimensions(const BufferView& view) {
  return {{{view.strides.channel, view.channels},
           {view.strides.pixel, view.width},
           {view.strides.row, view.height}}};
}

/// The bytes that an image covers once addresses are taken modulo `period`.
ptrdiff_t get_span_modulo(const BufferView& view, ptrdiff_t period) {
  ptrdiff_t span = view.get_sample_bytes();
  for (const Dimension& dimension : list_dimensions(view)) {
    span += dimension.stride % period == 0 ? 0 : (dimension.extent - 1) * dimension.stride;
  }
  return span;
}

/// Whether two images provably share no byte: they lie apart, or do so within every row, pixel or
/// plane, as two regions or two channels of one image do.
bool are_disjoint(const BufferView& a, const BufferView& b) {
  const bool has_handles = a.device != nullptr && !a.device->has_addresses();
  if (a.device != b.device || (has_handles && a.base != b.base)) {
    return true;
  }
  const auto distance = static_cast<ptrdiff_t>(reinterpret_cast<uintptr_t>(b.get_address()) -
                                               reinterpret_cast<uintptr_t>(a.get_address()));
  if (distance >= a.get_span() || -distance >= b.get_span()) {
    return true;
  }
  return std::ranges::any_of(list_dimensions(a), [&](const Dimension& dimension) {
    const ptrdiff_t gap = (distance % dimension.stride + dimension.stride) % dimension.stride;
    return gap >= get_span_modulo(a, dimension.stride) &&
           dimension.stride - gap >= get_span_modulo(b, dimension.stride);
  });
}

bool overlaps_itself(const BufferView& view) {
  auto dimensions = list_dimensions(view);
  std::ranges::sort(dimensions, {}, &Dimension::stride);
  ptrdiff_t span = view.get_sample_bytes();
  for (const Dimension& dimension : dimensions) {
    if (dimension.extent > 1 && dimension.stride < span) {
      return true;
    }
    span += (dimension.extent - 1) * dimension.stride;
  }
  return false;
}

bool have_same_layout(const BufferView& a, const BufferView& b) {
  return a.get_address() == b.get_address() && a.strides == b.strides && a.channels == b.channels &&
         a.type == b.type;
}

}  // namespace

void check_sides(const char* name, int64_t width, int64_t height) {
  require(std::min(width, height) >= 1 && std::max(width, height) <= max_side, name, " is ", width,
          'x', height, ", but each side must be 1 to ", max_side);
}

void check_sample_type(const Argument& image) {
  require(image.view.type() != Type::f16, image.name, " is f16, which only a gain map may be");
}

void check_size(const Argument& image, Size expected, const char* expected_name) {
  require(image.view.size() == expected, image.name, " is ", image.view.size(), ", but ",
          expected_name, " is ", expected);
}

void check_type(const Argument& image, const Argument& model) {
  require(image.view.type() == model.view.type(), image.name, " is ", to_string(image.view.type()),
          ", but ", model.name, " is ", to_string(model.view.type()));
}

void check_format(const Argument& image, const Argument& model) {
  require(image.view.format() == model.view.format(), image.name, " is ",
          to_string(image.view.format()), ", but ", model.name, " is ",
          to_string(model.view.format()));
  require(image.view.is_premultiplied() == model.view.is_premultiplied(), image.name, " and ",
          model.name, " must both have straight alpha, or both premultiplied");
}

void check_same_size_type_format(const Argument& image, const Argument& model) {
  check_size(image, model.view.size(), model.name);
  check_type(image, model);
  check_format(image, model);
}

void check_border(Border border, double value, Type type) {
  require(border <= Border::valid, "border is not one of the named rules");
  const bool fits = type == Type::f32
                        ? std::abs(value) <= std::numeric_limits<float>::max()
                        : value >= 0 && value <= get_full_scale(type) && value == std::floor(value);
  require(fits, "border_value is ", value, ", which a ", to_string(type), " sample cannot hold");
}

void check_output(const ImageView& output, std::initializer_list<Argument> inputs,
                  InPlace in_place) {
  require(output.is_writable(), "output is a view of const samples");
  const BufferView written = BufferView::from_image(output);
  require(!overlaps_itself(written), "output has strides that make its own samples overlap");
  for (const Argument& input : inputs) {
    const BufferView read = BufferView::from_image(input.view);
    if (!are_disjoint(read, written)) {
      require(in_place == InPlace::allowed, "output overlaps ", input.name);
      require(have_same_layout(read, written), "output overlaps ", input.name,
              " without having its address and layout");
    }
  }
}

}  // namespace pixlathe::detail
