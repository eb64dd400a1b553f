#include "pipeline/reduced_decode.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "base/pixel_layout.h"

namespace pixlathe::cli {
namespace {

// The decoded pixels that are kept for each of the result's, on each axis.
constexpr double smooth_margin = 2;
constexpr double detailed_margin = 5;

/// At the smooth margin, the result's mean squared error is under 0.05 of the decode's mean squared
/// Laplacian on photos and on pages of text. 40 dB allows an error of 6.5.
constexpr double max_smooth_laplacian = 120;

}  // namespace

Reductions choose_reductions(Size full_size, Size resized_size, int max_reduction) {
  const double scale = std::min(1.0 * full_size.width / resized_size.width,
                                1.0 * full_size.height / resized_size.height);
  const auto choose_for = [&](double margin) {
    return std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(scale / margin))), 1,
                      max_reduction);
  };
  return {choose_for(smooth_margin), choose_for(detailed_margin)};
}

bool is_smooth(const ImageView& pixels) {
  constexpr int64_t max_position_count = 20'000;
  const int64_t position_count = std::min(get_area(pixels.size()), max_position_count);
  double sum = 0;
  for (int64_t index = 0; index < position_count; ++index) {
    // Steps of the golden ratio across fall in line with no pattern in the image.
    const auto x = static_cast<int>(std::fmod(static_cast<double>(index) * std::numbers::phi, 1) *
                                    pixels.width());
    const auto y = static_cast<int>(index * pixels.height() / position_count);
    for (int c = 0; c < pixels.channels(); ++c) {
      const auto get_sample = [&](int dx, int dy) -> double {
        return pixels.at<uint8_t>(std::clamp(x + dx, 0, pixels.width() - 1),
                                  std::clamp(y + dy, 0, pixels.height() - 1), c);
      };
      const double laplacian =
          get_sample(0, 0) -
          (get_sample(-1, 0) + get_sample(1, 0) + get_sample(0, -1) + get_sample(0, 1)) / 4;
      sum += laplacian * laplacian;
    }
  }
  return sum <= max_smooth_laplacian * static_cast<double>(position_count * pixels.channels());
}

void weight_partial_edges(const ImageView& pixels, const SourceRectangle& source) {
  const auto mix_edge = [](const ImageView& edge, const ImageView& neighbor, double coverage) {
    const Image mask(edge.width(), edge.height(), Format::gray);
    std::memset(mask.data(), static_cast<int>(std::lround(255 * coverage)), get_area(mask.size()));
    blend(edge, download(neighbor), mask, edge, Target("cpu"));
  };
  const auto [width, height] = pixels.size();
  if (source.width < width) {
    mix_edge(pixels.region(width - 1, 0, 1, height), pixels.region(width - 2, 0, 1, height),
             source.width - (width - 1));
  }
  if (source.height < height) {
    mix_edge(pixels.region(0, height - 1, width, 1), pixels.region(0, height - 2, width, 1),
             source.height - (height - 1));
  }
}

}  // namespace pixlathe::cli
