// A linear map along one axis of an image, under a border rule. Kernels can wrap and replicate;
// any other rule, and taps that outnumber the source, are folded into the weights.
#pragma once

#include <functional>
#include <vector>

#include "base/buffer_view.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {

/// Output o is the sum over k of weights(k, row[o]) * source(first[o] + k).
struct PolyphaseFilter {
  struct Start {
    int first;
    int64_t phase;  ///< Outputs of one phase have the same weights.
  };

  /// `get_weights` gives an output's weights from its first source index on. They may reach
  /// outside.
  static PolyphaseFilter make(int output_count, int source_size, Border border,
                              const std::function<Start(int output)>& get_start,
                              const std::function<std::vector<double>(int output)>& get_weights);

  /// The same taps for every output, those of output 0 from the source index `first` on.
  static PolyphaseFilter make_sliding(int output_count, int source_size, Border border, int first,
                                      const std::vector<double>& taps);

  static PolyphaseFilter make_identity(Range source, int source_size) {
    return make_sliding(source.size(), source_size, Border::replicate, source.begin, {1.0});
  }

  [[nodiscard]] int get_output_count() const { return static_cast<int>(first.size()); }
  [[nodiscard]] int get_row_width() const { return tap_count + 2; }

  /// The indices under the taps of `outputs`.
  [[nodiscard]] Range get_tap_range(Range outputs) const;
  /// The source that `outputs` read, which reaches outside only if the filter wraps.
  [[nodiscard]] Range get_source_range(Range outputs) const;

  /// Renumbers the source so that it holds only what is read, widened to multiples of `alignment`,
  /// and returns that part.
  Range crop_source(int alignment = 1);

  int source_size = 0;
  bool wraps = false;
  int tap_count = 0;  ///< Even. Shorter rows are filled with zeros.
  std::vector<int> first;
  std::vector<int> row;
  /// Rows of `tap_count` weights, a zero, and the weight of the border's constant.
  std::vector<double> weights;
};

/// The taps, scaled to sum to 1.
std::vector<double> normalize_taps(std::vector<double> taps);

/// The three passes for one horizontal and one vertical filter. Horizontal passes cost most, so the
/// vertical filter comes last if it `adds_rows`, and otherwise first. The other vertical pass only
/// converts samples.
std::vector<PolyphaseFilter> make_separable_passes(PolyphaseFilter horizontal,
                                                   PolyphaseFilter vertical, bool adds_rows);

}  // namespace pixlathe::detail
