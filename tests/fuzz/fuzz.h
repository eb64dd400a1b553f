// What the libFuzzer programs share. Each other file here is one of them; ./dev fuzz runs them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace pixlathe::test {

inline void check_invariant(bool holds, const char* claim) {
  if (!holds) {
    std::cerr << "It is false that " << claim << ".\n";
    std::abort();
  }
}

/// Runs `work`, which may end in a `Refusal` that says why, but in nothing else.
template <typename Refusal, typename Work>
void works_or_refuses(const Work& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    check_invariant(*refusal.what() != '\0', "a refusal has a message");
  }
}

}  // namespace pixlathe::test
