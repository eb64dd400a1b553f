// Errors whose messages are concatenated from their parts. std::format would tie a package to the
// libstdc++ that built it.
#pragma once

#include <sstream>

#include "pixlathe/error.h"
#include "pixlathe/image.h"

namespace pixlathe {

inline std::ostream& operator<<(std::ostream& stream, Size size) {
  return stream << size.width << 'x' << size.height;
}

namespace detail {

template <typename... Parts>
[[noreturn, gnu::cold]] void throw_error(ErrorCode code, const Parts&... parts) {
  std::ostringstream message;
  message.precision(10);
  (message << ... << parts);
  throw Error(code, message.str());
}

/// Refuses an argument unless `condition` holds. The message starts with the argument's name.
template <typename... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) {
    throw_error(ErrorCode::invalid_argument, parts...);
  }
}

/// Runs `work`, reporting a failed allocation as pixlathe's own error.
template <typename Work>
decltype(auto) translate_bad_alloc(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(ErrorCode::out_of_memory, "out of memory");
  }
}

}  // namespace detail
}  // namespace pixlathe
