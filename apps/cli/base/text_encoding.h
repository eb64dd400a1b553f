#pragma once

#include <string>

#include "base/bytes.h"

namespace pixlathe::cli {

/// Decodes `text` from an iconv `encoding`. Throws a FileError if it is not valid in that.
std::string convert_to_utf8(ByteView text, const char* encoding);

}  // namespace pixlathe::cli
