// The constants and enumerations that generators and runtime share. It does not depend on Halide.
#pragma once

#include <cstdint>

namespace pixlathe::abi {

/// The element type of a buffer. A float16 is passed as the uint16 of its bits.
enum class SampleType : uint8_t { uint8, uint16, uint32, int16, int32, float32, float64 };

/// How a filter sums its products. u8 results must be identical on every target, so they use
/// `fixed16` where its error bound allows, and otherwise `fixed32`.
enum class Arithmetic : uint8_t {
  fixed16,   ///< 16-bit samples times 16-bit taps, summed exactly in 32 bits.
  fixed32,   ///< Float taps; each product is rounded to an integer before it is summed.
  floating,  ///< Float throughout, in any order.
};

/// The values of pixlathe::Border that kernels implement.
enum class BorderMode : uint8_t { replicate, constant, reflect, reflect101, wrap };

/// The shortest row that a CPU filter kernel accepts. The runtime pads shorter ones.
constexpr int min_filter_row_samples = 64;

/// The consecutive outputs of a resampling pass that a GPU thread computes. They share loads.
constexpr int tap_group_size = 4;
/// The most taps that a GPU thread loads at once, from an aligned address.
constexpr int max_tap_chunk = 8;
/// The rows that a CPU transposes together in a horizontal pass.
constexpr int row_group_size = 16;

/// The fraction bits of the taps of the symmetric kernels, and of their 16-bit sums.
constexpr int symmetric_tap_bits = 15;
constexpr int symmetric_fraction_bits = 6;
/// Subtracted between the two passes, so that the sum of two values has a magnitude under 2^14.
constexpr int symmetric_midpoint = 255 << (symmetric_fraction_bits - 1);

/// The fraction bits of each of the two parts of a `fixed32` tap of the convolve kernel.
constexpr int split_tap_fraction_bits = 10;

/// The fraction bits of premultiplied u8 sums when they are divided, and one alpha level in those.
constexpr int alpha_fraction_bits = 5;
constexpr int alpha_level = 255 << alpha_fraction_bits;

/// The fraction bits of the gray weights for integer samples.
constexpr int luma_weight_bits = 15;

/// What a GPU must provide for one block of threads.
constexpr int max_block_threads = 128;
constexpr int max_shared_bytes = 17 << 10;

/// CUDA and OpenCL kernels embed their source text as this header and a zlib stream.
struct CompressedSourceHeader {
  int32_t stream_bytes;
  int32_t text_bytes;
};

}  // namespace pixlathe::abi
