// The options that every image command has.
#pragma once

#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codecs/codecs.h"
#include "io/paths.h"

namespace pixlathe::cli {

struct Settings {
  std::vector<Path> inputs;
  Path output;
  Path output_directory;
  std::optional<FileFormat> format;
  Target target;
  Rounding rounding = Rounding::nearest;
  MetadataPolicy metadata_policy = MetadataPolicy::safe;
  int quality = 90;
  int64_t max_pixels = 1'000'000'000;
  bool force = false;
  bool to_srgb = false;
  bool accepts_damage = false;
};

/// Refuses an image over --max-pixels, or with a side that the library does not take.
void check_limits(const std::string& subject, int64_t width, int64_t height,
                  const Settings& settings);

}  // namespace pixlathe::cli
