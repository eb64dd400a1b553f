// The generated libraries beside the C++ API, on the same cases.
#pragma once

#include <pixlathe/pixlathe.h>

#include <ostream>

namespace pixlathe::bench {

/// Prints a Markdown table, and returns how many cases are too slow or give other bytes.
int report_generated_libraries(const Target& target, int round_count, std::ostream& out);

}  // namespace pixlathe::bench
