// Whether an image of ten times the size costs ten times as much.
#pragma once

#include <pixlathe/pixlathe.h>

#include <ostream>

namespace pixlathe::bench {

/// Prints each headline case's time and memory for a pixel at 200 megapixels, against that at 20.
/// Returns how many grow by more than 1.3x.
int report_scaling(const Target& target, std::ostream& out);

}  // namespace pixlathe::bench
