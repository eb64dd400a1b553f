// Whole zlib streams, through libdeflate.
#pragma once

#include <optional>

#include "base/bytes.h"

namespace pixlathe::cli {

/// Appends the compressed `data` to `output`. `level` is 1 to 12.
void append_compressed(Bytes& output, ByteView data, int level);

/// Nothing if `stream` is damaged, fails its checksum, or holds more than `max_bytes`.
std::optional<Bytes> decompress_stream(ByteView stream, size_t max_bytes);

}  // namespace pixlathe::cli
