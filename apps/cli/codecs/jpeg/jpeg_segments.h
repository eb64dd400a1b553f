// JPEG's container: its segments, and the images attached after its end.
#pragma once

#include "base/bytes.h"
#include "codecs/decoder.h"

namespace pixlathe::cli {

/// Fills in the metadata, attachments and frame count, and returns the file's size with the images
/// that belong to it. `description.size` is already set.
size_t describe_jpeg_segments(ByteView file, FileDescription& description,
                              Diagnostics& diagnostics);

}  // namespace pixlathe::cli
