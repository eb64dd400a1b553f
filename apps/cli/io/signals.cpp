#include "io/signals.h"

#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/errors.h"

namespace pixlathe::cli {
namespace {

std::atomic<int> guard_count{0};
std::atomic<int> pending_signal{0};

void release_guard() {
  if (--guard_count == 0 && pending_signal != 0) {
    (void)std::signal(pending_signal, SIG_DFL);
    (void)std::raise(pending_signal);
    // Process 1, as in a container, is immune to a signal's default action.
    _exit(128 + pending_signal);
  }
}

void handle_termination(int signal_number) {
  ++guard_count;
  pending_signal = signal_number;
  release_guard();
}

}  // namespace

void install_signal_handlers() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal_number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      action.sa_handler = handle_termination;
      action.sa_flags = SA_RESTART | SA_NODEFER;
      sigaction(signal_number, &action, nullptr);
    }
  }
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

SignalDeferralGuard::SignalDeferralGuard() {
  ++guard_count;
  if (pending_signal != 0) {
    release_guard();
    throw FileError("interrupted");
  }
}

SignalDeferralGuard::~SignalDeferralGuard() { release_guard(); }

}  // namespace pixlathe::cli
