#include "codecs/png/png_filters.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/pixel_layout.h"

namespace pixlathe::cli {
namespace {

enum Filter : uint8_t { none, sub, up, average, paeth };

template <Filter filter>
uint8_t predict_byte(uint8_t left, uint8_t above, uint8_t corner) {
  if constexpr (filter == paeth) {
    // 16-bit distances keep the vectorized loop narrow.
    const auto get_distance = [](int difference) {
      const auto narrow = static_cast<int16_t>(difference);
      return std::max(narrow, static_cast<int16_t>(-narrow));
    };
    const int16_t to_left = get_distance(above - corner);
    const int16_t to_above = get_distance(left - corner);
    const int16_t to_corner = get_distance(left + above - 2 * corner);
    const uint8_t from_above = to_above <= to_corner ? above : corner;
    return to_left <= std::min(to_above, to_corner) ? left : from_above;
  } else {
    return std::get<filter>(
        std::array<uint8_t, 4>{0, left, above, static_cast<uint8_t>((left + above) / 2)});
  }
}

/// Each row is preceded by `pixel_bytes` zeros. Returns the sum of the residuals' magnitudes.
template <Filter filter>
uint32_t apply_filter(const uint8_t* row, const uint8_t* above, ptrdiff_t pixel_bytes,
                      ptrdiff_t size, uint8_t* residuals) {
  int cost = 0;
  for (ptrdiff_t k = 0; k < size; ++k) {
    residuals[k] =
        row[k] - predict_byte<filter>(row[k - pixel_bytes], above[k], above[k - pixel_bytes]);
  }
  for (ptrdiff_t k = 0; k < size; ++k) {
    cost += std::abs(static_cast<uint8_t>(residuals[k] ^ 0x80) - 0x80);
  }
  return cost;
}

/// PNG stores the high byte first.
void load_row(const ImageView& pixels, int y, uint8_t* row) {
  const uint8_t* samples = get_row(pixels, y);
  const ptrdiff_t size = pixels.strides().pixel * pixels.width();
  if (pixels.type() == Type::u8 || std::endian::native == std::endian::big) {
    std::copy_n(samples, size, row);
    return;
  }
  for (ptrdiff_t k = 0; k < size; k += 2) {
    row[k] = samples[k + 1];
    row[k + 1] = samples[k];
  }
}

/// Writes the scanlines of rows `begin` to `end` at their positions in `scanlines`.
void filter_band(const ImageView& pixels, int begin, int end, char* scanlines) {
  constexpr std::array filters{std::pair{up, apply_filter<up>}, std::pair{sub, apply_filter<sub>},
                               std::pair{none, apply_filter<none>},
                               std::pair{average, apply_filter<average>},
                               std::pair{paeth, apply_filter<paeth>}};
  const ptrdiff_t pixel_bytes = pixels.strides().pixel;
  const ptrdiff_t size = pixel_bytes * pixels.width();
  std::vector<uint8_t> row(pixel_bytes + size);
  std::vector<uint8_t> above = row;
  std::vector<uint8_t> candidate(1 + size);
  std::vector<uint8_t> best = candidate;
  if (begin > 0) {
    load_row(pixels, begin - 1, &above[pixel_bytes]);
  }
  for (int y = begin; y < end; ++y) {
    load_row(pixels, y, &row[pixel_bytes]);
    uint32_t lowest_cost = UINT32_MAX;
    for (const auto& [filter, apply] : filters) {
      candidate[0] = filter;
      const uint32_t cost = lowest_cost == 0 ? 0
                                             : apply(&row[pixel_bytes], &above[pixel_bytes],
                                                     pixel_bytes, size, &candidate[1]);
      if (cost < lowest_cost) {
        lowest_cost = cost;
        best.swap(candidate);
      }
    }
    std::ranges::copy(best, scanlines + y * best.size());
    row.swap(above);
  }
}

}  // namespace

Bytes filter_png_rows(const ImageView& pixels) {
  constexpr size_t min_band_bytes = 1 << 20;
  const size_t size = (1 + pixels.strides().pixel * pixels.width()) * pixels.height();
  Bytes scanlines;
  scanlines.resize_and_overwrite(size,
                                 [size](char* /*buffer*/, size_t /*capacity*/) { return size; });
  const auto band_count =
      static_cast<int>(std::clamp<size_t>(size / min_band_bytes, 1, thread_count()));
  const auto get_first_row = [&](int64_t band) {
    return static_cast<int>(pixels.height() * band / band_count);
  };
  std::vector<std::future<void>> bands;
  bands.reserve(band_count);
  for (int band = 0; band < band_count; ++band) {
    // With both policies, a band runs on this thread if no other can start.
    bands.push_back(std::async(
        band == 0 ? std::launch::deferred : std::launch::async | std::launch::deferred, filter_band,
        pixels, get_first_row(band), get_first_row(band + 1), scanlines.data()));
  }
  std::ranges::for_each(bands, &std::future<void>::get);
  return scanlines;
}

}  // namespace pixlathe::cli
