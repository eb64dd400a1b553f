// Runs an operation over files, on all cores and in bounded memory.
#pragma once

#include <functional>
#include <vector>

#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {

/// What a command does to each input. Threads share it.
struct Operation {
  /// The codec is that of the output.
  std::function<void(DecodedImage&, const Codec&)> apply = [](DecodedImage&, const Codec&) {};
  /// The output's size for an upright input, so that it can be refused before any work is done.
  std::function<Size(Size)> get_output_size = std::identity();
  /// The size that the input is resized to before `apply`.
  std::function<Size(Size)> get_resized_size = std::identity();
  std::vector<Path> other_inputs = {};
  /// It takes the samples as stored. Its result is then turned upright, and converted for
  /// --to-srgb.
  bool takes_stored_samples = false;
  bool needs_tiff = false;
};

/// Reports each file that fails and goes on. Returns the exit status.
int run_batch(const Operation& operation, const Settings& settings);

}  // namespace pixlathe::cli
