// Stopping on SIGINT, SIGTERM and SIGHUP without leaving a temporary file.
#pragma once

namespace pixlathe::cli {

void install_signal_handlers();

/// Defers termination while it exists. Throws if termination is already pending.
class SignalDeferralGuard {
 public:
  SignalDeferralGuard();
  SignalDeferralGuard(const SignalDeferralGuard&) = delete;
  SignalDeferralGuard& operator=(const SignalDeferralGuard&) = delete;
  ~SignalDeferralGuard();
};

}  // namespace pixlathe::cli
