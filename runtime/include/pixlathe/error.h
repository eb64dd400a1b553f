/// @file
/// The one exception type. The library never prints, exits or aborts.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pixlathe {

enum class ErrorCode : uint8_t {
  invalid_argument,    ///< The message names the argument. The output is untouched.
  target_unavailable,  ///< The target is not in this build, or cannot run on this machine.
  wrong_device,        ///< An image lives where the target cannot reach it.
  out_of_memory,       ///< On the host or the device. Later calls may succeed.
  device_failure,      ///< The driver reported an error.
};

class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace pixlathe
