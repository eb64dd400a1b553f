// The schedule of operations whose output pixel depends only on the same pixel of each input.
#pragma once

#include "schedule/gpu/window.h"

namespace pixlathe::generators {

/// Sample i of the current row. The schedule decides which row that is, and which pixel i counts
/// from, so a formula may do arithmetic on i but cannot learn its position from it.
using Samples = std::function<Expr(const Expr& i)>;

/// Memory limits these operations, so each target takes its widest accesses.
/// Every sample is read before it is written and is written once, so an input may be the output.
class Pointwise {
 public:
  /// Whether a formula looks only at the same sample of its inputs, and at read_per_pixel().
  enum class Granule : bool { pixel, sample };

  /// `narrowest` is the smallest sample type among the inputs and the output.
  Pointwise(const Halide::Target& target, const OutputRows& output, int channels, Type narrowest,
            Granule granule = Granule::pixel);

  /// An input with the output's pixels. A GPU loads it only if `is_enabled`.
  Samples read(const Rows& input, int channels, const Expr& is_enabled = make_boolean(true));

  /// For each sample of the output, the decoded value of its pixel in a one-channel input.
  Samples read_per_pixel(const Rows& input, const Samples& decode = std::identity());

  /// Defines the output. There is a separate copy of the loop for each of `list_common_cases`.
  void write(const Samples& formula, const std::vector<Expr>& common_cases = {});

  /// The same for a formula that differs by channel: it gives channel c of pixel x.
  void write_pixels(const std::function<Expr(const Expr& x, int c)>& formula);

 private:
  [[nodiscard]] Func load(const Rows& input, const Expr& x, int width,
                          const Expr& is_enabled) const;

  OutputRows output_;
  int channels_;
  Granule granule_;
  Expr vector_;  ///< While a CPU's vector loop is being defined, its first sample.
  int step_;     ///< Samples in a CPU vector or a GPU tile.
  Var y_{"y"};
  std::optional<GpuTiles> tiles_;
};

}  // namespace pixlathe::generators
