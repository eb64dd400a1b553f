// Usage: run_if_usable TARGET PROGRAM [ARGUMENTS]. Exits with ctest's skip status if TARGET cannot
// run, so that no failure of PROGRAM can be mistaken for a skip.
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "support/test_targets.h"

int main(int argc, char** argv) {
  constexpr int skip_status = 77;
  if (argc < 3) {
    std::cerr << "Usage: run_if_usable TARGET PROGRAM [ARGUMENTS]\n";
    return 2;
  }
  if (const auto reason = pixlathe::test::get_skip_reason(argv[1])) {
    std::cout << "Skipped: " << *reason << '\n';
    return skip_status;
  }
  execv(argv[2], &argv[2]);
  std::perror(argv[2]);
  return 1;
}
