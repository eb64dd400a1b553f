// Decoding at reduced scale, within 40 dB of resizing the full decode.
#pragma once

#include <pixlathe/pixlathe.h>

namespace pixlathe::cli {

/// Powers of two. A decoder reduces with a box filter, which aliases fine detail such as text.
struct Reductions {
  int if_smooth;
  int if_detailed;
};

Reductions choose_reductions(Size full_size, Size resized_size, int max_reduction);

/// Whether u8 pixels that were decoded at `if_smooth` have so little detail that they will do.
bool is_smooth(const ImageView& pixels);

/// The last column and row of a reduced decode may cover only part of a pixel of `source`. Mixing
/// them with their neighbors gives them that part of their weight.
void weight_partial_edges(const ImageView& pixels, const SourceRectangle& source);

}  // namespace pixlathe::cli
