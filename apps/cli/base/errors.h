// How a command fails, and what it reports without failing.
#pragma once

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/format_text.h"

namespace pixlathe::cli {

/// The command line is wrong: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file is wrong: exit status 1. The caller that knows the file's name prepends it.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file failed for lack of memory, so it may succeed when no other is in progress.
struct MemoryError : FileError {
  using FileError::FileError;
};

/// Runs `work`, and prepends `context` to the message of whatever it throws.
template <typename Work>
auto run_with_error_context(const std::string& context, const Work& work) {
  try {
    return work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw MemoryError(context + ": out of memory");
  } catch (const std::exception& error) {
    const auto* library_error = dynamic_cast<const Error*>(&error);
    if (library_error != nullptr && library_error->code() == ErrorCode::out_of_memory) {
      throw MemoryError(context + ": " + error.what());
    }
    throw FileError(context + ": " + error.what());
  }
}

/// What the user is told about one file that is processed nonetheless.
struct Diagnostics {
  bool accepts_damage = false;
  bool has_damage = false;  ///< Only the first damage is reported, since it causes the rest.
  std::vector<std::string> warnings = {};

  void add_warning(const std::string& message) {
    if (!std::ranges::contains(warnings, message)) {
      warnings.push_back(message);
    }
  }

  /// For damage that may have changed pixels: an error, unless --accept-damaged is given.
  void report_damage(const std::string& message) {
    if (!accepts_damage) {
      throw FileError(message + "; --accept-damaged takes what decodes");
    }
    if (!has_damage) {
      add_warning(message);
    }
    has_damage = true;
  }
};

inline std::string to_text(Size size) { return format_text("{}x{}", size.width, size.height); }

}  // namespace pixlathe::cli
