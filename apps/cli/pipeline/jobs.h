// Which file becomes which.
#pragma once

#include "pipeline/settings.h"

namespace pixlathe::cli {

struct Job {
  Path input;
  Path output;
  std::optional<FileFormat> format;  ///< Empty for the input's own.
  std::string error_message = {};    ///< Why it will not be tried, with the file's name.
};

/// A job for each input, and for each image in a directory. No two have one output, and none writes
/// over an input, or over one of `other_inputs`, that -o does not name.
std::vector<Job> plan_jobs(const Settings& settings, const std::vector<Path>& other_inputs);

/// The format that -o and --format ask for, if any.
std::optional<FileFormat> get_named_format(const Settings& settings);

}  // namespace pixlathe::cli
