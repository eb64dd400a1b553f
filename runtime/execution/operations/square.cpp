#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "base/buffer_view.h"
#include "execution/kernel_buffer.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "kernel_keys.h"
#include "kernels/pad.h"  // IWYU pragma: keep
#include "pixlathe/operations.h"
#include "pixlathe/target.h"
#include "plan/backdrop.h"

namespace pixlathe::detail {
namespace {

/// The first 16 bytes of a row of one color.
using Pattern = std::array<uint32_t, 4>;

template <typename T>
Pattern repeat_pixel(std::span<const double> pixel) {
  std::array<T, sizeof(Pattern) / sizeof(T)> samples{};
  for (size_t index = 0; index < samples.size(); ++index) {
    const double value = pixel[index % pixel.size()];
    samples.at(index) = static_cast<T>(std::is_integral_v<T> ? std::round(value) : value);
  }
  return std::bit_cast<Pattern>(samples);
}

Pattern make_pattern(std::span<const double> pixel, SampleType type) {
  if (type == SampleType::float32) {
    return repeat_pixel<float>(pixel);
  }
  return type == SampleType::uint8 ? repeat_pixel<uint8_t>(pixel) : repeat_pixel<uint16_t>(pixel);
}

void run_pad(const ExecutionContext& context, const BufferView& input, const Pattern& pattern,
             bool copies_input, const BufferView& canvas) {
  const Placement placement = center_on_canvas(input.get_size(), canvas.get_size());
  for_each_staged_band(
      context, {canvas.height, canvas.get_row_bytes()}, [&](StagingBuffers& staging, Range rows) {
        // A band that misses the image still gets a row of it, which the kernel then ignores.
        const int first = std::clamp(rows.begin - placement.y, 0, input.height - 1);
        const Range source_rows{first, std::clamp(rows.end - placement.y, first + 1, input.height)};
        // To fill under the image too, its rows are numbered below the band.
        const int top = copies_input ? first + placement.y - rows.begin : rows.size();
        run_kernel(
            context, kernels::PadKey{canvas.channels == 3 ? 12 : 16},
            KernelBuffer::from_rows(
                staging.stage_input(input.crop_rows(source_rows)).view_as_bytes(), top),
            placement.x * canvas.channels * canvas.get_sample_bytes(), pattern[0], pattern[1],
            pattern[2], pattern[3],
            KernelBuffer::from_rows(staging.stage_output(canvas.crop_rows(rows)).view_as_bytes()));
      });
}

}  // namespace

void run_square(const ExecutionContext& context, const BufferView& input, const Color& color,
                Overlay overlay, const BufferView& canvas) {
  const bool copies_input = overlay == Overlay::replace;
  for_each_channel_group(canvas, input.is_planar() && canvas.is_planar(), [&](Range channels) {
    const Pattern pattern =
        make_pattern(std::span(color).subspan(channels.begin, channels.size()), input.type);
    run_pad(context, input.crop_channels(channels), pattern, copies_input,
            canvas.crop_channels(channels));
  });
  if (!copies_input) {
    run_overlay(context, input, overlay, canvas);
  }
}

}  // namespace pixlathe::detail
