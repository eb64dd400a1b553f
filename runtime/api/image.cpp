#include "pixlathe/image.h"

#include <array>
#include <cstddef>
#include <cstdint>

#include "api/checks.h"
#include "backend/device.h"
#include "backend/fork_state.h"
#include "backend/memory.h"
#include "backend/target_registry.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/transfer.h"
#include "pixlathe/error.h"
#include "pixlathe/target.h"

namespace pixlathe {

using detail::BufferView;
using detail::require;

namespace {

/// Small enough that a stride times a side, three times over, stays within 64 bits.
constexpr ptrdiff_t max_stride = ptrdiff_t{1} << 40;

/// The layout of a new image, at a placeholder address.
ImageView make_layout(int width, int height, Format format, Type type, ptrdiff_t row_alignment) {
  static float placeholder = 0;
  const ImageView packed(static_cast<void*>(&placeholder), width, height, format, type);
  return {packed.base(), width, height,
          format,        type,  {.row = detail::round_up(packed.strides().row, row_alignment)}};
}

size_t count_bytes(const ImageView& layout) {
  return static_cast<size_t>(layout.strides().row) * static_cast<size_t>(layout.height());
}

}  // namespace

const char* to_string(Type type) {
  constexpr std::array names{"u8", "u16", "f16", "f32"};
  return names.at(static_cast<size_t>(type));
}

const char* to_string(Format format) {
  constexpr std::array names{"gray", "gray_alpha", "rgb", "bgr", "rgba", "bgra", "rgbx", "bgrx"};
  return names.at(static_cast<size_t>(format));
}

ImageView::ImageView(void* pixels, int width, int height, Format format, Type type, Strides strides)
    : base_(pixels), size_{width, height}, strides_(strides), format_(format), type_(type) {
  require(format <= Format::bgrx, "format is not one of the named formats");
  require(type <= Type::f32, "type is not one of the named types");
  require(pixels != nullptr, "pixels is null");
  detail::check_sides("the image", width, height);
  const int sample = sample_bytes(type);
  require(reinterpret_cast<uintptr_t>(pixels) % sample == 0, "pixels is not aligned to its ",
          sample, "-byte samples");
  const auto resolve_stride = [&](const char* name, ptrdiff_t& stride, ptrdiff_t packed) {
    stride = stride == 0 ? packed : stride;
    require(stride > 0 && stride <= max_stride && stride % sample == 0, "strides.", name, " is ",
            stride, ", but must be a positive multiple of ", sample, " bytes, at most 2^40");
  };
  resolve_stride("channel", strides_.channel, sample);
  // Channels further apart than a row is long are planes, whose pixels are single samples.
  const bool is_planar = strides_.channel >= ptrdiff_t{sample} * width && strides_.channel > sample;
  resolve_stride("pixel", strides_.pixel, is_planar ? sample : strides_.channel * channels());
  resolve_stride("row", strides_.row, strides_.pixel * width);
}

ImageView::ImageView(const void* pixels, int width, int height, Format format, Type type,
                     Strides strides)
    : ImageView(const_cast<void*>(pixels), width, height, format, type, strides) {
  writable_ = false;
}

ImageView ImageView::region(int x, int y, int width, int height) const {
  require(x >= 0 && y >= 0 && width > 0 && height > 0 && width <= size_.width - x &&
              height <= size_.height - y,
          "region ", Size{width, height}, " at (", x, ", ", y, ") is not inside ", size_);
  ImageView view = *this;
  view.offset_ += y * strides_.row + x * strides_.pixel;
  view.size_ = {width, height};
  return view;
}

ImageView ImageView::channel(int index) const {
  require(index >= 0 && index < channels(), "index is ", index, ", but ", to_string(format_),
          " has channels 0 to ", channels() - 1);
  ImageView view = *this;
  view.offset_ += index * strides_.channel;
  view.format_ = Format::gray;
  return view;
}

ImageView ImageView::planar() const {
  const ptrdiff_t sample = sample_bytes(type_);
  const BufferView pixels = BufferView::from_image(*this);
  require(pixels.is_dense(), "planar() needs a packed view; give other planes by their strides");
  ImageView view = *this;
  view.strides_ = {sample * width(), sample, sample * width() * height()};
  return view;
}

ImageView ImageView::premultiplied(bool is_premultiplied) const {
  ImageView view = *this;
  view.premultiplied_ = is_premultiplied;
  return view;
}

ImageView ImageView::on(const Target& cuda) const {
  detail::Device* device = cuda.context().device;
  require(device != nullptr && device->has_addresses(), "cuda is ", cuda.name(),
          ", but only CUDA memory can be wrapped");
  ImageView view = *this;
  view.base_ = data();
  view.offset_ = 0;
  view.location_ = cuda;
  detail::check_not_forked();
  device->check_memory(BufferView::from_image(view));
  return view;
}

void* ImageView::data() const {
  if (location_.is_device() && !location_.context().device->has_addresses()) {
    detail::throw_error(ErrorCode::wrong_device, "an image on ", location_.name(),
                        " has no address; download() it");
  }
  return BufferView::from_image(*this).get_address();
}

Image::Image(const ImageView& layout, const Target& where, bool is_pinned) : ImageView(layout) {
  memory_ = detail::translate_bad_alloc([&] {
    return is_pinned ? detail::allocate_pinned(*where.context().device, count_bytes(layout))
                     : detail::allocate(where.context(), count_bytes(layout));
  });
  base_ = memory_.get();
  location_ = where.is_device() && !is_pinned ? where : Target();
}

Image::Image(int width, int height, Format format, Type type, const Target& where)
    : Image(make_layout(width, height, format, type,
                        where.is_device() ? detail::row_alignment * sample_bytes(type) : 1),
            where, false) {}

Image Image::pinned(int width, int height, Format format, Type type, const Target& gpu) {
  require(gpu.is_device(), "gpu is ", gpu.name(), ", which has no device to pin memory for");
  return {make_layout(width, height, format, type, 1), gpu, true};
}

Image Image::premultiplied(bool is_premultiplied) const {
  Image image = *this;
  image.premultiplied_ = is_premultiplied;
  return image;
}

void copy(const ImageView& from, const ImageView& to) {
  detail::check_same_size_type_format({"to", to}, {"from", from});
  detail::check_output(to, {{"from", from}});
  const Target& source = from.location();
  const Target& destination = to.location();
  if (source.is_device() && destination.is_device() &&
      source.context().device != destination.context().device) {
    copy(download(from), to);
    return;
  }
  const Target& where = destination.is_device() ? destination : source;
  if (where.is_device()) {
    detail::check_not_forked();
  }
  if (source != where) {
    source.wait();  // Another stream may still be writing it.
  }
  detail::translate_bad_alloc([&] {
    detail::parallel_transfer(where.is_device() ? where.context() : detail::get_best_cpu(),
                              BufferView::from_image(from), BufferView::from_image(to));
  });
}

Image upload(const ImageView& image, const Target& where) {
  Image result = Image(image.width(), image.height(), image.format(), image.type(), where)
                     .premultiplied(image.is_premultiplied());
  // The new image has no X to keep, and taking the old one along saves a pass.
  const auto include_x = [](ImageView view) {
    view.premultiplied_ = view.is_premultiplied();
    view.format_ = view.format() >= Format::rgbx ? Format::rgba : view.format();
    return view;
  };
  copy(include_x(image), include_x(result));
  return result;
}

Image download(const ImageView& image) { return upload(image, {}); }

}  // namespace pixlathe
