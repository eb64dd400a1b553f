// The control groups that limit this process on Linux.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixlathe::detail {

/// The directories, each ending in a slash, of this process's groups and their ancestors: those of
/// cgroup version 2, and of `controller` in version 1. /proc and /sys are read under `root`.
std::vector<std::string> list_cgroup_directories(std::string_view controller,
                                                 const std::string& root);

/// The CPUs' worth of time that the groups allow, rounded up; INT_MAX without a quota.
int read_cpu_quota(const std::string& root = "");

}  // namespace pixlathe::detail
