// IPTC records, and the Photoshop resources that hold them in a JPEG.
#pragma once

#include <string>

#include "base/bytes.h"

namespace pixlathe::cli {

/// What precedes the resources in a JPEG segment.
constexpr ByteView photoshop_prefix{"Photoshop 3.0\0", 14};

/// The IPTC records among Photoshop `resources`, or nothing.
ByteView find_iptc_resource(ByteView resources);
Bytes make_iptc_resource(ByteView records);

/// The values of one dataset of the application record, joined, as stored. Empty if absent.
std::string get_iptc_text(ByteView records, int dataset);

}  // namespace pixlathe::cli
