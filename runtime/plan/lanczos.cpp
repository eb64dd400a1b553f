#include "plan/lanczos.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "base/buffer_view.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {
namespace {

constexpr int lobe_count = 3;

double evaluate_lanczos(double x) {
  const double angle = std::numbers::pi * x;
  return x == 0 ? 1 : lobe_count * std::sin(angle) * std::sin(angle / lobe_count) / (angle * angle);
}

/// Maps the source interval from `origin`, of length `extent`, to `output_count` outputs.
PolyphaseFilter make_lanczos_filter(int source_size, int output_count, double origin,
                                    double extent) {
  if (source_size == output_count && extent == source_size) {
    return PolyphaseFilter::make_identity({0, source_size}, source_size);
  }
  // In units of 1 / (2 * output_count) source pixels, an integer interval gives integer positions,
  // which doubles hold exactly. Outputs a period apart then get the same taps.
  const double unit = 2.0 * output_count;
  const double width = 2 * std::max<double>(extent, output_count);
  const auto get_center = [&](int o) {
    return origin * unit + (2.0 * o + 1) * extent - output_count;
  };
  const auto get_support = [&](int o) {
    return Range{static_cast<int>(std::floor((get_center(o) - lobe_count * width) / unit)) + 1,
                 static_cast<int>(std::ceil((get_center(o) + lobe_count * width) / unit))};
  };
  const bool is_integer = origin == std::floor(origin) && extent == std::floor(extent);
  const int period =
      is_integer ? output_count / std::gcd(static_cast<int>(extent), output_count) : output_count;
  const auto get_start = [&](int o) {
    const Range support = get_support(o);
    const bool is_truncated = support.begin < 0 || support.end > source_size;
    return PolyphaseFilter::Start{std::max(support.begin, 0), is_truncated ? -1 - o : o % period};
  };
  return PolyphaseFilter::make(output_count, source_size, Border::replicate, get_start, [&](int o) {
    std::vector<double> weights;
    for (int index = get_start(o).first; index < std::min(get_support(o).end, source_size);
         ++index) {
      weights.push_back(evaluate_lanczos((index * unit - get_center(o)) / width));
    }
    return normalize_taps(std::move(weights));
  });
}

}  // namespace

std::vector<PolyphaseFilter> make_lanczos_passes(Size input, const SourceRectangle& source,
                                                 Size output) {
  return make_separable_passes(
      make_lanczos_filter(input.width, output.width, source.x, source.width),
      make_lanczos_filter(input.height, output.height, source.y, source.height),
      output.height > source.height);
}

}  // namespace pixlathe::detail
