#include "pixlathe/helpers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "api/checks.h"
#include "backend/target_registry.h"
#include "base/buffer_view.h"
#include "base/float_environment.h"
#include "base/throw_error.h"
#include "execution/kernel_buffer.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "execution/transfer.h"
#include "kernel_keys.h"
#include "kernels/convert.h"    // IWYU pragma: keep
#include "kernels/extremes.h"   // IWYU pragma: keep
#include "kernels/flat_map.h"   // IWYU pragma: keep
#include "kernels/flat_sums.h"  // IWYU pragma: keep
#include "kernels/make_mask.h"  // IWYU pragma: keep
#include "pixlathe/error.h"
#include "pixlathe/image.h"

namespace pixlathe {

using namespace detail;

namespace {

void check_on_host(const Argument& image) {
  if (image.view.location().is_device()) {
    throw_error(ErrorCode::wrong_device, image.name, " is on ", image.view.location().name(),
                ", but this helper takes host images; download() it");
  }
}

BufferView view_colors(const ImageView& image) {
  return BufferView::from_image(image).crop_channels({0, colour_count(image.format())});
}

/// Calls `work` with a function that gives any image's part of the band, with any strides.
template <typename Work>
void for_each_strided_band(const ImageView& model, const Work& work) {
  const BufferView view = BufferView::from_image(model);
  translate_bad_alloc([&] {
    for_each_staged_band(
        get_best_cpu(), {view.height, view.get_row_bytes(), 8.0 * view.get_row_samples()},
        [&](StagingBuffers& staging, Range rows) {
          work(staging, rows, [&](const BufferView& image) {
            return KernelBuffer::from_strided(image.crop_rows(rows).is_addressable()
                                                  ? image.crop_rows(rows)
                                                  : staging.stage_input(image.crop_rows(rows)));
          });
        });
  });
}

/// A table of floats with a row for each row of an image.
BufferView view_as_table(std::vector<double>& values, int width, int channels) {
  BufferView view =
      make_packed_layout({.width = width,
                          .height = static_cast<int>(values.size()) / (width * channels),
                          .channels = channels,
                          .type = SampleType::float64},
                         ptrdiff_t{width} * channels);
  view.base = values.data();
  return view;
}

}  // namespace

FlatField flat_field(const ImageView& flat, const std::optional<ImageView>& dark) {
  const DefaultFloatEnvironment float_environment;
  check_sample_type({"flat", flat});
  check_on_host({"flat", flat});
  check_on_host({"dark", dark.value_or(flat)});
  check_same_size_type_format({"dark", dark.value_or(flat)}, {"flat", flat});
  const BufferView signal = view_colors(flat);
  const BufferView black = view_colors(dark.value_or(flat));

  // For each row and color: the sum of the live samples, their count, and the dead pixels.
  constexpr int statistic_count = 3;
  std::vector<double> sums(static_cast<size_t>(statistic_count) * signal.channels * signal.height);
  for_each_strided_band(flat, [&](StagingBuffers&, Range rows, const auto& get_band) {
    run_kernel(get_best_cpu(), kernels::FlatSumsKey{signal.type}, get_band(signal), get_band(black),
               dark.has_value(),
               KernelBuffer::from_strided(
                   view_as_table(sums, statistic_count, signal.channels).crop_rows(rows)));
  });
  const auto sum_rows = [&](int statistic, int c) {
    double sum = 0;
    for (size_t y = 0; y < static_cast<size_t>(signal.height); ++y) {
      sum += sums[(y * statistic_count + statistic) * signal.channels +
                  std::min(c, signal.channels - 1)];
    }
    return sum;
  };
  const auto get_mean = [&](int c) { return sum_rows(0, c) / std::max(sum_rows(1, c), 1.0); };

  const Format colors = is_blue_first(flat.format()) ? Format::bgr : Format::rgb;
  Image map(flat.width(), flat.height(), signal.channels == 1 ? Format::gray : colors, Type::f32);
  const std::array means{get_mean(0), get_mean(1), get_mean(2)};
  for_each_strided_band(map, [&](StagingBuffers&, Range, const auto& get_band) {
    run_kernel(get_best_cpu(), kernels::FlatMapKey{signal.type}, get_band(signal), get_band(black),
               dark.has_value(), means[0], means[1], means[2],
               get_band(BufferView::from_image(map)));
  });
  return {map, static_cast<int64_t>(sum_rows(2, 0))};
}

void convert(const ImageView& input, const ImageView& output) {
  const DefaultFloatEnvironment float_environment;
  check_on_host({"input", input});
  check_on_host({"output", output});
  check_sample_type({"output", output});
  check_size({"output", output}, input.size(), "input");
  require(colour_count(output.format()) >= colour_count(input.format()),
          "output is gray, but input has color; use gray()");
  check_output(output, {{"input", input}});
  const BufferView from = BufferView::from_image(input);
  const BufferView to = BufferView::from_image(output);
  const bool swaps = is_blue_first(input.format()) != is_blue_first(output.format());
  for_each_strided_band(output, [&](StagingBuffers& staging, Range rows, const auto& get_band) {
    run_kernel(get_best_cpu(), kernels::ConvertKey{from.type, to.type, input.type() == Type::f16},
               get_band(from), has_alpha(input.format()), input.is_premultiplied(), swaps,
               has_alpha(output.format()), output.is_premultiplied(),
               KernelBuffer::from_strided(staging.stage_output(to.crop_rows(rows))));
  });
}

Image convert(const ImageView& input, Format format, Type type) {
  Image output(input.width(), input.height(), format, type);
  convert(input, output);
  return output;
}

Image orient(const ImageView& input, int orientation) {
  check_on_host({"input", input});
  require(orientation >= 1 && orientation <= 8, "orientation is ", orientation,
          ", but must be 1 to 8");
  BufferView oriented = BufferView::from_image(input);
  if (orientation >= 5) {
    std::swap(oriented.width, oriented.height);
    std::swap(oriented.strides.pixel, oriented.strides.row);
  }
  const auto flip = [&](ptrdiff_t& stride, int extent) {
    oriented.offset += (extent - 1) * stride;
    stride = -stride;
  };
  // In each group of four: as it is, mirrored, turned half way, and upside down.
  const int step = (orientation - 1) % 4;
  if (step == 1 || step == 2) {
    flip(oriented.strides.pixel, oriented.width);
  }
  if (step >= 2) {
    flip(oriented.strides.row, oriented.height);
  }
  Image output = Image(oriented.width, oriented.height, input.format(), input.type())
                     .premultiplied(input.is_premultiplied());
  translate_bad_alloc(
      [&] { parallel_transfer(get_best_cpu(), oriented, BufferView::from_image(output)); });
  return output;
}

ValueRange value_range(const ImageView& input) {
  const DefaultFloatEnvironment float_environment;
  check_sample_type({"input", input});
  check_on_host({"input", input});
  const BufferView samples =
      input.format() >= Format::rgbx ? view_colors(input) : BufferView::from_image(input);
  std::vector<double> extremes(2 * static_cast<size_t>(input.height()));
  for_each_strided_band(input, [&](StagingBuffers&, Range rows, const auto& get_band) {
    run_kernel(get_best_cpu(), kernels::ExtremesKey{samples.type}, get_band(samples),
               KernelBuffer::from_strided(view_as_table(extremes, 2, 1).crop_rows(rows)));
  });
  ValueRange range{extremes[0], extremes[1]};
  for (size_t k = 0; k < extremes.size(); k += 2) {
    range = {std::min(range.low, extremes[k]), std::max(range.high, extremes[k + 1])};
  }
  return range;
}

Image make_mask(const ImageView& input, std::optional<double> threshold) {
  const DefaultFloatEnvironment float_environment;
  check_sample_type({"input", input});
  check_on_host({"input", input});
  Image mask(input.width(), input.height(), Format::gray);
  for_each_strided_band(input, [&](StagingBuffers&, Range, const auto& get_band) {
    run_kernel(get_best_cpu(), kernels::MakeMaskKey{to_sample_type(input.type())},
               get_band(view_colors(input)), threshold.has_value(),
               static_cast<float>(threshold.value_or(0)), get_band(BufferView::from_image(mask)));
  });
  return mask;
}

}  // namespace pixlathe
