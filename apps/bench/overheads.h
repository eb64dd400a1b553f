// Costs that do not belong to one operation: a call itself, and crossing the bus.
#pragma once

#include <pixlathe/pixlathe.h>

namespace pixlathe::bench {

/// Registers them with Google Benchmark.
void register_overheads(const Target& target);

}  // namespace pixlathe::bench
