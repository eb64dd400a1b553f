// Strided view of samples: address, extents, byte strides and device. No color format or alpha
// mode.
#pragma once

#include <array>
#include <cstdlib>

#include "kernel_abi.h"
#include "pixlathe/image.h"

namespace pixlathe::detail {

using abi::SampleType;

/// Kernels take f16 as its bits.
constexpr SampleType to_sample_type(Type type) {
  if (type == Type::f32) {
    return SampleType::float32;
  }
  return type == Type::u8 ? SampleType::uint8 : SampleType::uint16;
}

constexpr int get_type_bytes(SampleType type) {
  constexpr std::array sizes{1, 2, 4, 2, 4, 4, 8};
  return sizes.at(static_cast<size_t>(type));
}

/// The integers in [begin, end).
struct Range {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
};

/// Kernels index with 32 bits, so they are given at most this many bytes at a time.
constexpr ptrdiff_t max_span = (ptrdiff_t{1} << 31) - (1 << 24);

constexpr ptrdiff_t round_up(ptrdiff_t value, ptrdiff_t step) {
  return (value + step - 1) / step * step;
}

struct BufferView {
  void* base = nullptr;  ///< A host or CUDA address, or a driver's handle.
  ptrdiff_t offset = 0;
  int width = 0;
  int height = 0;
  int channels = 1;
  SampleType type = SampleType::uint8;
  Strides strides = {};
  Device* device = nullptr;  ///< Null for host memory.
  bool has_x = false;        ///< The last channel must not be written.

  static BufferView from_image(const ImageView& image) {
    return {image.base(),
            image.offset(),
            image.width(),
            image.height(),
            image.channels(),
            to_sample_type(image.type()),
            image.strides(),
            image.location().context().device,
            image.format() >= Format::rgbx};
  }

  [[nodiscard]] Size get_size() const { return {width, height}; }
  [[nodiscard]] int get_sample_bytes() const { return get_type_bytes(type); }
  [[nodiscard]] int get_row_samples() const { return width * channels; }
  [[nodiscard]] ptrdiff_t get_row_bytes() const {
    return ptrdiff_t{get_row_samples()} * get_sample_bytes();
  }
  /// The channels to write: all but an X.
  [[nodiscard]] int count_written_channels() const { return channels - (has_x ? 1 : 0); }
  [[nodiscard]] std::byte* get_address() const { return static_cast<std::byte*>(base) + offset; }

  /// The row stride for a driver's 2-D copy of flat rows.
  [[nodiscard]] size_t get_pitch() const {
    return static_cast<size_t>(height > 1 ? strides.row : get_row_bytes());
  }

  /// Bytes from the lowest sample to the end of the highest.
  [[nodiscard]] ptrdiff_t get_span() const {
    return (height - 1) * std::abs(strides.row) + (width - 1) * std::abs(strides.pixel) +
           (channels - 1) * std::abs(strides.channel) + get_sample_bytes();
  }

  /// Whether each row is one run of samples, and no two rows share any.
  [[nodiscard]] bool has_flat_rows() const {
    return (channels == 1 || strides.channel == get_sample_bytes()) &&
           (width == 1 || strides.pixel == ptrdiff_t{channels} * get_sample_bytes()) &&
           (height == 1 || strides.row >= get_row_bytes());
  }

  [[nodiscard]] bool is_dense() const {
    return has_flat_rows() && (height == 1 || strides.row == get_row_bytes());
  }

  [[nodiscard]] bool is_planar() const {
    return channels > 1 && strides.pixel == get_sample_bytes();
  }

  /// Whether a kernel can index all of the samples, from an aligned address before them.
  [[nodiscard]] bool is_addressable() const {
    // Halide also limits each stride times its extent, and the product of the extents, which
    // include the distance from that address.
    const ptrdiff_t lead = device != nullptr ? offset % 4096 + 16 : 0;
    const auto fits = [](ptrdiff_t stride, int extent) {
      return extent == 1 || std::abs(stride) * extent <= max_span;
    };
    return get_span() <= max_span && (get_row_samples() + lead) * height <= max_span &&
           fits(strides.row, height) && fits(strides.pixel, width) &&
           fits(strides.channel, channels);
  }

  [[nodiscard]] BufferView crop_rows(Range range) const {
    return crop(&BufferView::height, strides.row, range);
  }
  [[nodiscard]] BufferView crop_columns(Range range) const {
    return crop(&BufferView::width, strides.pixel, range);
  }
  [[nodiscard]] BufferView crop_channels(Range range) const {
    BufferView result = crop(&BufferView::channels, strides.channel, range);
    result.has_x = has_x && range.size() == channels;
    return result;
  }
  [[nodiscard]] BufferView crop_rectangle(int left, int top, Size size) const {
    return crop_columns({left, left + size.width}).crop_rows({top, top + size.height});
  }

  /// The same samples as another type of the same size.
  [[nodiscard]] BufferView view_as(SampleType other) const {
    BufferView result = *this;
    result.type = other;
    return result;
  }
  [[nodiscard]] BufferView view_as_bits() const {
    return type == SampleType::float32 ? view_as(SampleType::uint32) : *this;
  }

  /// Flat rows as rows of bytes.
  [[nodiscard]] BufferView view_as_bytes() const {
    return {base,
            offset,
            static_cast<int>(get_row_bytes()),
            height,
            1,
            SampleType::uint8,
            {strides.row, 1, 1},
            device};
  }

  /// Dense rows as one long row.
  [[nodiscard]] BufferView view_as_one_row() const {
    BufferView result = *this;
    result.width *= height;
    result.height = 1;
    result.strides.pixel = ptrdiff_t{channels} * get_sample_bytes();
    return result;
  }

 private:
  [[nodiscard]] BufferView crop(int BufferView::* extent, ptrdiff_t stride, Range range) const {
    BufferView result = *this;
    result.offset += range.begin * stride;
    result.*extent = range.size();
    return result;
  }
};

/// Flat rows with the extents and type of `model`, `row_samples` apart, with no memory yet.
inline BufferView make_packed_layout(const BufferView& model, ptrdiff_t row_samples) {
  const ptrdiff_t sample = model.get_sample_bytes();
  return {.width = model.width,
          .height = model.height,
          .channels = model.channels,
          .type = model.type,
          .strides = {row_samples * sample, model.channels * sample, sample}};
}

/// Rows of a device image, and of scratch anywhere, start on multiples of this many samples.
constexpr int row_alignment = 16;

}  // namespace pixlathe::detail
