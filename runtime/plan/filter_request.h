// All that the plan of a filter depends on. It is also the key of the plan cache.
#pragma once

#include <memory>
#include <variant>

#include "base/buffer_view.h"
#include "pixlathe/operations.h"
#include "plan/gaussian.h"
#include "plan/kernel_weights.h"

namespace pixlathe::detail {

struct Correlation {
  std::shared_ptr<const KernelWeights> weights;

  /// By content, since the generated libraries get their weights anew on each call.
  bool operator==(const Correlation& other) const {
    return weights == other.weights || *weights == *other.weights;
  }
};

/// Lanczos-3 from a rectangle of the input to the whole output.
struct Lanczos {
  SourceRectangle source;

  bool operator==(const Lanczos&) const = default;
};

using Filter = std::variant<Correlation, Gaussian, Lanczos>;

/// What happens to the last channel.
enum class AlphaMode : uint8_t {
  independent,  ///< It is filtered like the others.
  straight,     ///< It also weights the others.
  copied,
};

struct FilterOptions {
  AlphaMode alpha = AlphaMode::independent;
  Border border = Border::replicate;  ///< Not `valid`, which is a smaller output at an offset.
  double border_value = 0;
  double bias = 0;
  Rounding rounding = Rounding::nearest;

  bool operator==(const FilterOptions&) const = default;
};

/// The pixel of the input, or of a Gaussian's zoom of it, on which output pixel (0, 0) is centered.
struct Origin {
  int64_t x = 0;
  int64_t y = 0;

  bool operator==(const Origin&) const = default;
};

struct FilterGeometry {
  Size input;
  Size output;
  Origin origin;

  bool operator==(const FilterGeometry&) const = default;
};

struct FilterRequest {
  SampleType input_type;
  SampleType output_type;
  int channels;
  bool is_gpu;
  FilterGeometry geometry;
  FilterOptions options;
  Filter filter;

  bool operator==(const FilterRequest&) const = default;
};

}  // namespace pixlathe::detail
