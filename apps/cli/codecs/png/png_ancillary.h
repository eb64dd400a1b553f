#pragma once

#include <span>

#include "codecs/decoder.h"
#include "codecs/png/png_chunks.h"

namespace pixlathe::cli {

/// Fills in the colors, metadata and frame count that a PNG's ancillary chunks declare.
void describe_ancillary_chunks(std::span<const PngChunk> chunks, FileDescription& description,
                               Diagnostics& diagnostics);

}  // namespace pixlathe::cli
