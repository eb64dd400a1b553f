// Writing a file whole or not at all.
#pragma once

#include "base/bytes.h"
#include "io/paths.h"

namespace pixlathe::cli {

/// Throws if writing would replace a file or a symbolic link, unless it `may_replace`.
void check_replaceable(const Path& path, bool may_replace);

/// The file appears complete or is left as it was, even on a full disk or an interrupt. A file
/// that is replaced keeps its owner and permissions, and a symbolic link is followed.
void write_file(const Path& path, ByteView contents, bool may_replace);

}  // namespace pixlathe::cli
