// Runs a fuzz target once on each file named, in builds without libFuzzer.
#include <cstdint>
#include <fstream>
#include <ios>
#include <iterator>
#include <span>
#include <vector>

#include "fuzz.h"

int main(int argc, char** argv) {
  pixlathe::test::check_invariant(argc > 1, "a seed file is named");
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::ifstream file(path, std::ios::binary);
    pixlathe::test::check_invariant(file.is_open(), "each seed file opens");
    const std::vector<uint8_t> seed(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(seed.data(), seed.size());
  }
}
