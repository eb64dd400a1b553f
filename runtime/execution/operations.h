// The operations on views that the caller has validated. Every interface runs through these.
// Those that take any number of channels say so; the others take one to four.
#pragma once

#include <array>
#include <optional>

#include "plan/filter_request.h"

namespace pixlathe::detail {

/// `input` has 3 or 4 channels, and `weights` are in their order: Q15 for integer samples.
void run_gray(const ExecutionContext& context, const BufferView& input,
              const std::array<float, 3>& weights, Rounding rounding, const BufferView& output);

/// Any number of channels.
void run_select(const ExecutionContext& context, const BufferView& a, const BufferView& b,
                const BufferView& mask, uint8_t threshold, const BufferView& output);

void run_blend(const ExecutionContext& context, const BufferView& a, const BufferView& b,
               const BufferView& mask, bool has_straight_alpha, const BufferView& output);

struct GainArguments {
  BufferView map;
  std::optional<BufferView> dark;
  int white;
  Rounding rounding;
  bool has_alpha;  ///< The last channel is copied.
};

/// Any number of channels, if the map has one.
void run_gain(const ExecutionContext& context, const BufferView& input,
              const GainArguments& arguments, const BufferView& output);

void run_zoom(const ExecutionContext& context, const BufferView& input, int factor,
              const BufferView& output);

/// Convolve, blur and resize. Any number of channels, if alpha is independent.
void run_filter(const ExecutionContext& context, const BufferView& input, const Filter& filter,
                const FilterOptions& options, Origin origin, const BufferView& output);

/// How an image goes onto the center of a canvas.
enum class Overlay : uint8_t { replace, composite_premultiplied, composite_straight };

/// Puts `input` onto what `canvas` already holds.
void run_overlay(const ExecutionContext& context, const BufferView& input, Overlay overlay,
                 const BufferView& canvas);

/// `color` has each channel's sample value.
void run_square(const ExecutionContext& context, const BufferView& input, const Color& color,
                Overlay overlay, const BufferView& canvas);

/// Any number of channels, if alpha is independent and `overlay` replaces.
void run_square_blur(const ExecutionContext& context, const BufferView& input, Gaussian gaussian,
                     const FilterOptions& options, Anchor anchor, Overlay overlay,
                     const BufferView& canvas);

}  // namespace pixlathe::detail
