#include "base/format_text.h"

#include <format>
#include <string>
#include <string_view>

namespace pixlathe::cli {

std::string format_arguments(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

}  // namespace pixlathe::cli
