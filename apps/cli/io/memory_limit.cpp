#include "io/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include "base/cgroups.h"

namespace pixlathe::cli {
int64_t get_memory_limit(const std::string& root) {
  int64_t limit = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit value{}; getrlimit(resource, &value) == 0) {
      limit = static_cast<int64_t>(std::min<uint64_t>(limit, value.rlim_cur));
    }
  }
  for (const std::string& directory : detail::list_cgroup_directories("memory", root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (int64_t group_limit = 0; std::ifstream(directory + name) >> group_limit) {
        limit = std::min(limit, group_limit);
      }
    }
  }
  return limit;
}

}  // namespace pixlathe::cli
