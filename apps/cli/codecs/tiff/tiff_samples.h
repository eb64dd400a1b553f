// TIFF samples that no Type holds as stored, as floats.
#pragma once

#include <pixlathe/pixlathe.h>

#include <cmath>
#include <cstdint>

namespace pixlathe::cli {

/// Interleaved samples in native byte order, as libtiff decodes a strip or a tile.
struct SampleBlock {
  const uint8_t* data;
  ptrdiff_t row_bytes;
  int first_band;  ///< For a planar file, the block's band.
};

/// Narrows 64-bit floats, and remembers how much that rounds them.
class DoubleNarrower {
 public:
  void narrow_block(const SampleBlock& block, const ImageView& output);

  /// Throws if the rounding exceeds 1e-4 of the range of all blocks.
  void check_rounding() const;

 private:
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
  double largest_error_ = 0;
};

/// L* from 0 to 100, a* and b* around 0, and alpha from 0 to 1, from samples of type `stored`.
void unpack_lab_block(const SampleBlock& block, Type stored, bool has_signed_chroma,
                      const ImageView& output);

}  // namespace pixlathe::cli
