#include "base/cgroups.h"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace pixlathe::detail {

std::vector<std::string> list_cgroup_directories(std::string_view controller,
                                                 const std::string& root) {
  std::vector<std::string> directories;
  // Each line is ID:CONTROLLERS:PATH, with no controllers for version 2.
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (controllers.empty() ||
        (',' + controllers + ',').contains(',' + std::string(controller) + ',')) {
      const std::string hierarchy =
          root + "/sys/fs/cgroup" + (controllers.empty() ? "" : '/' + controllers);
      path += path.ends_with('/') ? "" : "/";
      for (size_t slash = path.find('/'); slash != std::string::npos;
           slash = path.find('/', slash + 1)) {
        directories.push_back(hierarchy + path.substr(0, slash + 1));
      }
    }
  }
  return directories;
}

int read_cpu_quota(const std::string& root) {
  int64_t cpu_count = INT_MAX;
  for (const std::string& directory : list_cgroup_directories("cpu", root)) {
    int64_t quota = 0;
    int64_t period = 0;
    if (!(std::ifstream(directory + "cpu.max") >> quota >> period)) {
      std::ifstream(directory + "cpu.cfs_quota_us") >> quota;
      std::ifstream(directory + "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) {
      cpu_count = std::min(cpu_count, (quota + period - 1) / period);
    }
  }
  return static_cast<int>(cpu_count);
}

}  // namespace pixlathe::detail
