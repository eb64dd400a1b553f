#include "pipeline/settings.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {

void check_limits(const std::string& subject, int64_t width, int64_t height,
                  const Settings& settings) {
  if (std::max(width, height) > max_side) {
    throw FileError(
        format_text("{} is {}x{}, but a side can be at most {}", subject, width, height, max_side));
  }
  if (width * height > settings.max_pixels) {
    throw FileError(format_text("{} is {}x{}, over the limit of {} pixels; --max-pixels raises it",
                                subject, width, height, settings.max_pixels));
  }
}

}  // namespace pixlathe::cli
