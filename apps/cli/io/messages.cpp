#include "io/messages.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {

std::string escape_control_characters(std::string_view text) {
  std::string escaped;
  for (size_t k = 0; k < text.size(); ++k) {
    const uint64_t pair = read_integer(text, k, 2);
    const bool is_c1_control = pair >= 0xC280 && pair <= 0xC29F;  // U+0080 to U+009F in UTF-8.
    k += is_c1_control ? 1 : 0;
    const auto byte = static_cast<uint8_t>(text[k]);
    escaped += is_c1_control || byte < 0x20 || byte == 0x7F ? format_text("\\x{:02x}", byte)
                                                            : std::string(1, text[k]);
  }
  return escaped;
}

std::string format_message(std::string_view message) {
  return format_text("pixlathe: {}\n", escape_control_characters(message));
}

std::string format_warnings(std::string_view name, const Diagnostics& diagnostics) {
  std::string lines;
  for (const std::string& warning : diagnostics.warnings) {
    lines += format_message(format_text("{}: {}", name, warning));
  }
  return lines;
}

}  // namespace pixlathe::cli
