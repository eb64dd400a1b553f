// XMP packets, through pugixml.
#pragma once

#include <map>
#include <string>

#include "base/bytes.h"

namespace pixlathe::cli {

/// Values by names such as "dc:rights", with a list's items joined.
using XmpProperties = std::map<std::string, std::string>;

XmpProperties parse_xmp_properties(ByteView packet);

/// The packet without the properties that describe the input's pixels or attachments: orientation,
/// thumbnails, gain maps and motion photos. Empty if it is not XML.
Bytes remove_stale_xmp(ByteView packet);

}  // namespace pixlathe::cli
