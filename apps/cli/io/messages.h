// Messages on standard error.
#pragma once

#include <string>
#include <string_view>

#include "base/errors.h"

namespace pixlathe::cli {

/// Writes each control character as \xNN. File names and contents could otherwise drive a terminal.
std::string escape_control_characters(std::string_view text);

/// The escaped line "pixlathe: MESSAGE".
std::string format_message(std::string_view message);

/// A line for each warning about the file called `name`.
std::string format_warnings(std::string_view name, const Diagnostics& diagnostics);

}  // namespace pixlathe::cli
