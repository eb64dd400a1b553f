// What the planner decides, and the executor runs: kernel variants and their arguments.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "kernel_keys.h"
#include "plan/constant_table.h"
#include "plan/fixed_point.h"
#include "plan/polyphase_filter.h"
#include "plan/tap_tables.h"

namespace pixlathe::detail {

/// One kernel that reads the input and writes the output. It serves every geometry.
template <typename Key>
struct FusedPlan {
  Key key;
  ConstantTable taps;
  OutputConversion conversion;
  int vertical_radius;
  int multiply_count;  ///< For each sample.
};

struct ResamplingPass {
  PolyphaseFilter filter;  ///< Its weights have moved to `taps`.
  Range tap_range;         ///< The source indices under all of its taps.
  abi::Arithmetic arithmetic = abi::Arithmetic::floating;
  SampleType output_type = SampleType::float32;
  TapTables taps = {};
  /// The border's constant, in the units of this pass's input: for color, and for the last channel.
  float border_color = 0;
  float border_last = 0;
  OutputConversion conversion = {};
};

/// A vertical pass, one or two horizontal ones, and a vertical one, through scratch memory.
struct MultiPassPlan {
  std::vector<ResamplingPass> passes;
  Range source_columns;  ///< The part of the input that is read.
  int alpha_channels;    ///< The channel count if the last is straight alpha, and otherwise 1.
};

struct FilterPlan {
  using Route = std::variant<FusedPlan<kernels::ConvolveKey>, FusedPlan<kernels::SeparableKey>,
                             FusedPlan<kernels::SymmetricKey>,
                             FusedPlan<kernels::SymmetricAlphaKey>, MultiPassPlan>;

  Route route;
  /// Whether a further kernel copies alpha from the input, because the route does not.
  bool merges_alpha;

  [[nodiscard]] bool depends_on_geometry() const {
    return std::holds_alternative<MultiPassPlan>(route);
  }
  [[nodiscard]] size_t count_bytes() const;
  /// Such as "symmetric(uint8,5,3)" or "passes(fixed16,fixed32,fixed16)".
  [[nodiscard]] std::string describe() const;
};

}  // namespace pixlathe::detail
