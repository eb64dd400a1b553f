// Any text is refused, or is a rectangle of finite numbers that survives being saved again.
#include "text/kernel_text.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <vector>

#include "base/errors.h"
#include "fuzz.h"
#include "text/kernel_grid.h"

using namespace pixlathe::cli;
using namespace pixlathe::test;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto parse : {parse_kernel_file, parse_typed_kernel}) {
    Grid grid;
    works_or_refuses<FileError>([&] { grid = parse(std::string(data, data + size)); });
    std::ostringstream saved;
    saved.precision(17);
    for (const std::vector<double>& row : grid) {
      check_invariant(!row.empty() && row.size() == grid[0].size(), "rows have one length");
      for (const double weight : row) {
        check_invariant(std::isfinite(weight), "weights are finite");
        saved << weight << ' ';
      }
      saved << '\n';
    }
    check_invariant(grid.empty() || parse_kernel_file('[' + saved.str() + ']') == grid,
                    "a kernel saved as a list reads back");
  }
  return 0;
}
