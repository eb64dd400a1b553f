/// @file
/// Images: views of the caller's memory, and images that own theirs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "pixlathe/target.h"

namespace pixlathe {

/// The type of one sample. f16 is for gain maps only.
enum class Type : uint8_t { u8, u16, f16, f32 };

/// The channels of a pixel, in memory order. An X is ignored, and an output's keeps its value.
enum class Format : uint8_t { gray, gray_alpha, rgb, bgr, rgba, bgra, rgbx, bgrx };

constexpr int max_side = 1 << 20;

constexpr int sample_bytes(Type type) {
  if (type == Type::f32) {
    return 4;
  }
  return type == Type::u8 ? 1 : 2;
}

/// The largest value of an integer sample, or 1 for a float.
constexpr double get_full_scale(Type type) {
  if (type == Type::u8) {
    return UINT8_MAX;
  }
  return type == Type::u16 ? UINT16_MAX : 1;
}

constexpr int colour_count(Format format) { return format <= Format::gray_alpha ? 1 : 3; }

constexpr bool has_alpha(Format format) {
  return format == Format::gray_alpha || format == Format::rgba || format == Format::bgra;
}

constexpr int channel_count(Format format) {
  return colour_count(format) + (has_alpha(format) || format >= Format::rgbx ? 1 : 0);
}

const char* to_string(Type type);
const char* to_string(Format format);

/// The bits of an IEEE binary16 number.
enum class Half : uint16_t {};

template <typename T>
concept Sample = std::is_same_v<T, uint8_t> || std::is_same_v<T, uint16_t> ||
                 std::is_same_v<T, Half> || std::is_same_v<T, float>;

template <Sample T>
constexpr Type type_of() {
  if constexpr (std::is_enum_v<T>) {
    return Type::f16;
  } else if constexpr (std::is_floating_point_v<T>) {
    return Type::f32;
  } else {
    return sizeof(T) == 1 ? Type::u8 : Type::u16;
  }
}

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Distances in bytes, each a multiple of the sample's size. 0 means packed.
struct Strides {
  ptrdiff_t row = 0;
  ptrdiff_t pixel = 0;
  ptrdiff_t channel = 0;

  bool operator==(const Strides&) const = default;
};

class Image;

/// Pixels in memory that the view does not own. Nothing outside a view is read or written.
class ImageView {
 public:
  /// Sides are 1 to max_side. A view of const samples cannot be an output.
  template <typename T>
    requires Sample<std::remove_const_t<T>>
  ImageView(T* pixels, int width, int height, Format format, Strides strides = {})
      : ImageView(pixels, width, height, format, type_of<std::remove_const_t<T>>(), strides) {}

  ImageView(void* pixels, int width, int height, Format format, Type type, Strides strides = {});
  ImageView(const void* pixels, int width, int height, Format format, Type type,
            Strides strides = {});

  /// A rectangle of this view.
  [[nodiscard]] ImageView region(int x, int y, int width, int height) const;
  /// One channel, as a gray image.
  [[nodiscard]] ImageView channel(int index) const;
  /// The memory of a packed view, read as one packed plane after another.
  [[nodiscard]] ImageView planar() const;
  /// The same pixels, with color declared as already multiplied by alpha, or as not.
  [[nodiscard]] ImageView premultiplied(bool is_premultiplied = true) const;
  /// The same address, declared as memory of a CUDA target, whose stream `auto` then uses.
  [[nodiscard]] ImageView on(const Target& cuda) const;

  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] int channels() const { return channel_count(format_); }
  [[nodiscard]] Strides strides() const { return strides_; }
  [[nodiscard]] bool is_premultiplied() const { return premultiplied_ && has_alpha(format_); }
  [[nodiscard]] bool is_writable() const { return writable_; }
  /// The device that holds the pixels, or `auto` for host memory.
  [[nodiscard]] const Target& location() const { return location_; }

  /// The first sample: a host or CUDA address. OpenCL and Metal memory has none, and throws.
  [[nodiscard]] void* data() const;

  /// A sample of a host image. Neither the position nor the type is checked.
  template <Sample T>
  [[nodiscard]] T& at(int x, int y, int c = 0) const {
    void* sample = static_cast<std::byte*>(base_) + offset_ + y * strides_.row +
                   x * strides_.pixel + c * strides_.channel;
    return *static_cast<T*>(sample);
  }

  /// @cond
  [[nodiscard]] void* base() const { return base_; }
  [[nodiscard]] ptrdiff_t offset() const { return offset_; }
  /// @endcond

 private:
  friend class Image;
  friend Image upload(const ImageView& image, const Target& where);

  void* base_;  ///< An address, or a driver's handle.
  ptrdiff_t offset_ = 0;
  Size size_;
  Strides strides_;
  Format format_;
  Type type_;
  bool premultiplied_ = false;
  bool writable_ = true;
  Target location_;
};

/// A view that keeps its memory alive. Copies share the pixels, which start out undefined.
class Image : public ImageView {
 public:
  /// On a device if `where` is one, with rows padded to 16 samples; otherwise packed, on the host.
  /// Device memory goes back for reuse on the stream of `where`: work that reads it on another
  /// stream must be done before the last copy is destroyed.
  Image(int width, int height, Format format, Type type = Type::u8, const Target& where = {});

  /// In page-locked host memory, which transfers to `gpu` about three times as fast.
  static Image pinned(int width, int height, Format format, Type type, const Target& gpu);

  /// See ImageView::premultiplied().
  [[nodiscard]] Image premultiplied(bool is_premultiplied = true) const;

 private:
  Image(const ImageView& layout, const Target& where, bool is_pinned);

  std::shared_ptr<void> memory_;
};

/// Copies between any two layouts and locations. The images have the same size, format and type.
void copy(const ImageView& from, const ImageView& to);

/// A copy on a device (or on the host, for a CPU target), and a copy on the host.
Image upload(const ImageView& image, const Target& where);
Image download(const ImageView& image);

}  // namespace pixlathe
