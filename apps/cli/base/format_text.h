#pragma once

#include <format>
#include <string>
#include <string_view>

namespace pixlathe::cli {

std::string format_arguments(std::string_view format, std::format_args arguments);

/// std::format(), which would add five seconds to the compilation of each file that calls it.
template <typename... Arguments>
std::string format_text(std::format_string<const Arguments&...> format,
                        const Arguments&... arguments) {
  return format_arguments(format.get(), std::make_format_args(arguments...));
}

}  // namespace pixlathe::cli
