#include "plan/tap_tables.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "base/buffer_view.h"
#include "kernel_abi.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {

TapTables make_cpu_tap_tables(const PolyphaseFilter& filter, SampleType type,
                              std::span<const double> weights) {
  std::vector<double> starts;
  starts.reserve(2 * filter.first.size());
  for (int o = 0; o < filter.get_output_count(); ++o) {
    starts.push_back(filter.first[o]);
    starts.push_back(filter.row[o]);
  }
  return {
      {SampleType::int32, 2, starts}, {type, filter.get_row_width(), weights}, filter.tap_count};
}

TapTables make_gpu_tap_tables(const PolyphaseFilter& filter, SampleType type,
                              std::span<const double> weights, int alignment) {
  struct Shifted {
    int row;
    int zeros;

    auto operator<=>(const Shifted&) const = default;
  };
  std::map<Shifted, ptrdiff_t> rows;
  std::vector<double> starts;
  starts.reserve(2 * filter.first.size());
  for (int o = 0; o < filter.get_output_count(); ++o) {
    const int group = o / abi::tap_group_size * abi::tap_group_size;
    const int first = filter
                          .get_tap_range({group, std::min(group + abi::tap_group_size,
                                                          filter.get_output_count())})
                          .begin &
                      -alignment;
    const auto row =
        rows.try_emplace({filter.row[o], filter.first[o] - first}, std::ssize(rows)).first;
    starts.push_back(first);
    starts.push_back(static_cast<double>(row->second));
  }

  const auto get_taps = [&](const Shifted& shifted) {
    std::span taps(weights.begin() + ptrdiff_t{shifted.row} * filter.get_row_width(),
                   filter.tap_count);
    while (taps.size() > 1 && taps.back() == 0) {
      taps = taps.first(taps.size() - 1);
    }
    return taps;
  };
  ptrdiff_t count = 0;
  for (const auto& [shifted, index] : rows) {
    count = std::max(count, shifted.zeros + std::ssize(get_taps(shifted)));
  }
  const ptrdiff_t width = round_up(count, abi::max_tap_chunk) + abi::max_tap_chunk;
  std::vector<double> table(rows.size() * width);
  for (const auto& [shifted, index] : rows) {
    std::ranges::copy(get_taps(shifted), table.begin() + index * width + shifted.zeros);
    table[(index + 1) * width - 1] =
        weights[(shifted.row + ptrdiff_t{1}) * filter.get_row_width() - 1];
  }
  return {{SampleType::int32, 2, starts},
          {type, static_cast<int>(width), table},
          static_cast<int>(count)};
}

}  // namespace pixlathe::detail
