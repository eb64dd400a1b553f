#pragma once

#include <pixlathe/pixlathe.h>

#include "base/bytes.h"

namespace pixlathe::cli {

/// PNG's scanlines before compression: for each row, the filter that leaves the smallest residuals,
/// then those. `pixels` are packed u8 or u16.
Bytes filter_png_rows(const ImageView& pixels);

}  // namespace pixlathe::cli
