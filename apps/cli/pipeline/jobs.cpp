#include "pipeline/jobs.h"

#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/format_text.h"
#include "codecs/codecs.h"
#include "io/file_contents.h"
#include "io/paths.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

namespace fs = std::filesystem;

/// The same for every name of a file.
using Identity = std::pair<dev_t, ino_t>;

std::optional<Identity> get_identity(const Path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(Identity{status.st_dev, status.st_ino})
                                          : std::nullopt;
}

/// Directories also hold sidecars, videos, pipes and hidden files, which are not the user's photos.
bool is_meant_as_image(const fs::directory_entry& entry) {
  const Path& path = entry.path();
  std::error_code unreadable;
  if (path.filename().string().starts_with('.') || entry.is_directory(unreadable) ||
      entry.is_other(unreadable)) {
    return false;
  }
  try {
    return find_format_for_extension(path.extension()) ||
           (entry.is_regular_file(unreadable) &&
            has_image_signature(FileContents(path).get_bytes()));
  } catch (const std::exception&) {
    return true;  // Its job reports why it cannot be read.
  }
}

/// A pipe can be read only once, so its name has to give its format.
FileFormat detect_input_format(const Path& input) {
  if (!fs::is_other(input)) {
    return detect_format(FileContents(input).get_bytes());
  }
  if (const auto format = find_format_for_extension(input.extension())) {
    return *format;
  }
  throw FileError("it is a pipe or a device, so --out-dir needs --format");
}

std::vector<Path> expand_directories(const std::vector<Path>& inputs) {
  std::vector<Path> files;
  for (const Path& input : inputs) {
    std::error_code unreadable;
    if (!fs::is_directory(input, unreadable)) {
      files.push_back(input);
      continue;
    }
    run_with_error_context(input, [&] {
      std::vector<fs::directory_entry> entries(fs::directory_iterator(input), {});
      std::erase_if(entries, std::not_fn(is_meant_as_image));
      if (entries.empty()) {
        throw FileError("the directory holds no images");
      }
      std::ranges::sort(entries);
      files.insert(files.end(), entries.begin(), entries.end());
    });
  }
  return files;
}

/// The input's stem and, unless --format says otherwise, its format.
Job plan_job(const Path& input, const Settings& settings) {
  const FileFormat format = settings.format ? *settings.format : detect_input_format(input);
  Path name = input.filename();
  if (find_format_for_extension(name.extension()) != format) {
    name.replace_extension(get_codec(format).extension);
  }
  return {input, settings.output_directory / name, format};
}

std::vector<Job> plan_directory(const std::vector<Path>& inputs, const Settings& settings,
                                std::vector<Path> others) {
  std::set<Identity> protected_files;
  others.insert(others.end(), inputs.begin(), inputs.end());
  for (const Path& path : others) {
    if (const auto identity = get_identity(path)) {
      protected_files.insert(*identity);
    }
  }
  std::vector<Job> jobs;
  std::map<std::string, Path> sources;
  for (const Path& input : inputs) {
    try {
      run_with_error_context(get_input_name(input), [&] {
        const Job job = plan_job(input, settings);
        // Many file systems ignore case, so names that differ only in that count as one.
        std::string key = job.output;
        std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
        const auto [taken, is_new] = sources.emplace(key, input);
        if (!is_new && get_identity(taken->second) == get_identity(input)) {
          return;
        }
        if (!is_new) {
          throw FileError(format_text("output path {} is already assigned to input {}",
                                      job.output.string(), taken->second.string()));
        }
        if (fs::is_other(job.output)) {
          throw FileError(format_text("output path {} is a pipe or a device", job.output.string()));
        }
        if (const auto identity = get_identity(job.output);
            identity && protected_files.contains(*identity)) {
          throw FileError("it would replace the input " + job.output.string() +
                          "; choose another --out-dir, or name the file with -o and --force");
        }
        jobs.push_back(job);
      });
    } catch (const FileError& error) {
      jobs.push_back({input, {}, {}, error.what()});
    }
  }
  return jobs;
}

}  // namespace

std::optional<FileFormat> get_named_format(const Settings& settings) {
  const Path extension = settings.output.extension();
  const std::optional<FileFormat> by_extension = find_format_for_extension(extension);
  if (by_extension && settings.format && by_extension != settings.format) {
    throw UsageError("--format disagrees with the extension of " + settings.output.string());
  }
  if (!by_extension && !settings.format && !is_standard_stream(settings.output)) {
    throw UsageError(
        "-o: " + settings.output.string() +
        " does not end in .png, .jpg or .tif; name one of those, or give --format png|jpeg|tiff");
  }
  if (is_standard_stream(settings.output) && isatty(STDOUT_FILENO) != 0) {
    throw UsageError("-o: standard output is a terminal; redirect it");
  }
  return by_extension ? by_extension : settings.format;
}

std::vector<Job> plan_jobs(const Settings& settings, const std::vector<Path>& other_inputs) {
  if (settings.output.empty() == settings.output_directory.empty()) {
    throw UsageError("give either -o FILE or --out-dir DIR");
  }
  const std::vector<Path> inputs = expand_directories(settings.inputs);
  if (!settings.output.empty()) {
    if (inputs.size() != 1 || fs::is_directory(settings.output)) {
      throw UsageError(
          "-o names one file for one input; use --out-dir DIR for a directory or several inputs");
    }
    return {{inputs[0], settings.output, get_named_format(settings)}};
  }
  if (std::ranges::any_of(inputs, is_standard_stream)) {
    throw UsageError("standard input has no name for --out-dir to keep; use -o FILE");
  }
  std::error_code failure;
  fs::create_directories(settings.output_directory, failure);
  if (failure) {
    throw FileError(settings.output_directory.string() + ": " + failure.message());
  }
  return plan_directory(inputs, settings, other_inputs);
}

}  // namespace pixlathe::cli
