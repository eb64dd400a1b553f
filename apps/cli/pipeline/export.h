// The one place that fits an image to what an output format can hold.
#pragma once

#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {

/// The encoded file of an upright image. What `format` cannot hold is converted, warned of or
/// refused.
Bytes export_image(const DecodedImage& image, FileFormat format, const Settings& settings,
                   Diagnostics& diagnostics);

}  // namespace pixlathe::cli
