// Argument checks that operations share. Each failure names the argument.
#pragma once

#include "base/throw_error.h"
#include "pixlathe/operations.h"
#include "plan/filter_request.h"

namespace pixlathe::detail {

/// An image, and what the API calls it.
struct Argument {
  const char* name;
  const ImageView& view;
};

inline bool has_straight_alpha(const ImageView& image) {
  return has_alpha(image.format()) && !image.is_premultiplied();
}

inline AlphaMode get_alpha_mode(const ImageView& image) {
  return has_straight_alpha(image) ? AlphaMode::straight : AlphaMode::independent;
}

constexpr bool is_blue_first(Format format) {
  return format == Format::bgr || format == Format::bgra || format == Format::bgrx;
}

void check_sides(const char* name, int64_t width, int64_t height);
/// Refuses f16, which only a gain map may be.
void check_sample_type(const Argument& image);
void check_size(const Argument& image, Size expected, const char* expected_name);
void check_type(const Argument& image, const Argument& model);
/// The same format and kind of alpha.
void check_format(const Argument& image, const Argument& model);
/// The same size, type, format and kind of alpha.
void check_same_size_type_format(const Argument& image, const Argument& model);
void check_border(Border border, double value, Type type);

enum class InPlace : bool { refused, allowed };

/// The output can be written, and overlaps neither itself nor any input, except one of exactly its
/// layout where that is allowed.
void check_output(const ImageView& output, std::initializer_list<Argument> inputs,
                  InPlace in_place = InPlace::refused);

}  // namespace pixlathe::detail
