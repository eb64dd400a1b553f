#pragma once

#include <cfenv>

namespace pixlathe::detail {

/// While it exists, this thread rounds to nearest, keeps subnormals and traps nothing, so that the
/// caller's settings change no result. Each public function that computes with floats has one.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    if (is_changed_) {
      std::fegetenv(&saved_);
      std::fesetenv(FE_DFL_ENV);
    }
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() {
    if (is_changed_) {
      std::fesetenv(&saved_);
    }
  }

 private:
  /// Setting the environment takes as long as a small call, so that is skipped where it is cheap to
  /// check.
  static bool is_known_to_be_default() {
#ifdef __x86_64__
    constexpr unsigned status_flags = 0x3F;
    constexpr unsigned default_control = 0x1F80;
    return (__builtin_ia32_stmxcsr() & ~status_flags) == default_control &&
           std::fegetround() == FE_TONEAREST;
#else
    return false;
#endif
  }

  bool is_changed_ = !is_known_to_be_default();
  std::fenv_t saved_{};
};

}  // namespace pixlathe::detail
