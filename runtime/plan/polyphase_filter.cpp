#include "plan/polyphase_filter.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/buffer_view.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {
namespace {

struct Row {
  std::vector<double> taps;
  double constant_weight = 0;
};

/// The index in [0, size) that `border` maps `index` to.
int map_border_index(int index, int size, Border border) {
  if (border == Border::replicate) {
    return std::clamp(index, 0, size - 1);
  }
  const int mirror = border == Border::reflect ? 2 * size - 1 : 2 * size - 2;
  const int mirrored_period = border == Border::reflect ? 2 * size : std::max(mirror, 1);
  const int period = border == Border::wrap ? size : mirrored_period;
  const int phase = (index % period + period) % period;
  return phase < size ? phase : mirror - phase;
}

/// Moves every weight outside the source to the index that `border` maps it to, and updates
/// `first`.
Row fold_taps(const std::vector<double>& taps, int& first, int size, Border border) {
  const Border rule = border == Border::constant ? Border::replicate : border;
  const int start = first;
  const auto count = static_cast<int>(taps.size());
  int last = 0;
  first = size;
  for (int k = 0; k < count; ++k) {
    first = std::min(first, map_border_index(start + k, size, rule));
    last = std::max(last, map_border_index(start + k, size, rule));
  }
  Row row{std::vector<double>(last - first + 1)};
  for (int k = 0; k < count; ++k) {
    const int index = map_border_index(start + k, size, rule);
    (border == Border::constant && index != start + k ? row.constant_weight
                                                      : row.taps[index - first]) += taps[k];
  }
  return row;
}

}  // namespace

PolyphaseFilter PolyphaseFilter::make(int output_count, int source_size, Border border,
                                      const std::function<Start(int)>& get_start,
                                      const std::function<std::vector<double>(int)>& get_weights) {
  PolyphaseFilter filter{.source_size = source_size,
                         .first = std::vector<int>(output_count),
                         .row = std::vector<int>(output_count),
                         .weights = {}};
  std::vector<Row> rows;
  struct Phase {
    std::vector<double> taps;
    int row = -1;
  };
  std::unordered_map<int64_t, Phase> phases;
  for (int o = 0; o < output_count; ++o) {
    auto [first, key] = get_start(o);
    Phase& phase = phases[key];
    if (phase.taps.empty()) {
      phase.taps = get_weights(o);
    }
    const auto count = static_cast<int>(phase.taps.size());
    // Kernels wrap by one period at most.
    if (border == Border::wrap && (first < -source_size || first + count > 2 * source_size)) {
      first = map_border_index(first, source_size, border);
    }
    const bool is_inside = first >= 0 && first + count <= source_size;
    // Folding a replicated edge makes one large tap, which leaves the others few bits.
    if (is_inside ||
        ((border == Border::wrap || border == Border::replicate) && count < source_size)) {
      filter.wraps = filter.wraps || (!is_inside && border == Border::wrap);
      if (phase.row < 0) {
        phase.row = static_cast<int>(rows.size());
        rows.push_back({phase.taps});
      }
      filter.row[o] = phase.row;
    } else {
      filter.row[o] = static_cast<int>(rows.size());
      rows.push_back(fold_taps(phase.taps, first, source_size, border));
    }
    filter.first[o] = first;
  }

  for (const Row& row : rows) {
    filter.tap_count =
        std::max(filter.tap_count, static_cast<int>(round_up(std::ssize(row.taps), 2)));
  }
  filter.weights.reserve(rows.size() * filter.get_row_width());
  for (Row& row : rows) {
    row.taps.resize(filter.tap_count + 1);
    filter.weights.insert(filter.weights.end(), row.taps.begin(), row.taps.end());
    filter.weights.push_back(row.constant_weight);
  }
  return filter;
}

PolyphaseFilter PolyphaseFilter::make_sliding(int output_count, int source_size, Border border,
                                              int first, const std::vector<double>& taps) {
  return make(
      output_count, source_size, border, [&](int o) { return Start{first + o, 0}; },
      [&](int) { return taps; });
}

Range PolyphaseFilter::get_tap_range(Range outputs) const {
  const auto [low, high] =
      std::minmax_element(first.begin() + outputs.begin, first.begin() + outputs.end);
  return {*low, *high + tap_count};
}

Range PolyphaseFilter::get_source_range(Range outputs) const {
  const Range all = get_tap_range(outputs);
  return wraps ? all
               : Range{std::clamp(all.begin, 0, source_size - 1),
                       std::clamp(all.end, 1, source_size)};
}

Range PolyphaseFilter::crop_source(int alignment) {
  const Range source_range =
      wraps ? Range{0, source_size} : get_source_range({0, get_output_count()});
  const Range used{source_range.begin / alignment * alignment,
                   std::min(static_cast<int>(round_up(source_range.end, alignment)), source_size)};
  for (int& position : first) {
    position -= used.begin;
  }
  source_size = used.size();
  return used;
}

std::vector<double> normalize_taps(std::vector<double> taps) {
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) {
    tap /= sum;
  }
  return taps;
}

std::vector<PolyphaseFilter> make_separable_passes(PolyphaseFilter horizontal,
                                                   PolyphaseFilter vertical, bool adds_rows) {
  std::vector<PolyphaseFilter> passes(3);
  const int rows = adds_rows ? vertical.source_size : vertical.get_output_count();
  passes[adds_rows ? 0 : 2] =
      PolyphaseFilter::make_identity(adds_rows ? vertical.crop_source() : Range{0, rows}, rows);
  passes[adds_rows ? 2 : 0] = std::move(vertical);
  passes[1] = std::move(horizontal);
  return passes;
}

}  // namespace pixlathe::detail
