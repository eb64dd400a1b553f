// How much memory this process may use.
#pragma once

#include <cstdint>
#include <string>

namespace pixlathe::cli {

/// The least of physical memory, `ulimit -v`, `ulimit -d` and the limits of this process's cgroups,
/// in bytes. /proc and /sys are read under `root`.
int64_t get_memory_limit(const std::string& root = "");

}  // namespace pixlathe::cli
