#include "scaling.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <ios>
#include <ostream>
#include <string>

#include "backend.h"
#include "cases.h"
#include "workload.h"

namespace pixlathe::bench {
namespace {

struct Cost {
  double nanoseconds;
  double bytes;
};

/// A line of Linux's account of this process, in bytes.
double read_memory_bytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != name;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

/// Memory is the images and the most that the calls add to them on the host.
Cost measure_pixel_cost(BenchmarkCase benchmark_case, Size size, const Target& target) {
  benchmark_case.size = size;
  const Workload work(benchmark_case, target);
  work.run();
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
  const double before = read_memory_bytes("VmRSS:");
  std::array<double, 7> seconds{};
  for (double& time : seconds) {
    target.wait();
    time = measure_seconds([&] {
      work.run();
      target.wait();
    });
  }
  std::ranges::sort(seconds);
  const double pixels = 1.0 * size.width * size.height;
  return {1e9 * seconds[seconds.size() / 2] / pixels,
          (static_cast<double>(work.bytes()) + read_memory_bytes("VmHWM:") - before) / pixels};
}

}  // namespace

int report_scaling(const Target& target, std::ostream& out) {
  constexpr double allowed = 1.3;
  out << "| Case | ns a pixel, 20 MP | 200 MP | Growth | Bytes a pixel, 20 MP | 200 MP | Met |\n"
      << "|---|--:|--:|--:|--:|--:|---|\n"
      << std::fixed << std::setprecision(2);
  int misses = 0;
  for (const BenchmarkCase& benchmark_case : make_headline_cases(target.is_device())) {
    const Cost small_cost = measure_pixel_cost(benchmark_case, {5472, 3648}, target);
    const Cost large_cost = measure_pixel_cost(benchmark_case, {17320, 11547}, target);
    const double growth = large_cost.nanoseconds / small_cost.nanoseconds;
    const bool is_met = std::max(growth, large_cost.bytes / small_cost.bytes) <= allowed;
    misses += is_met ? 0 : 1;
    out << "| " << benchmark_case.name().substr(0, benchmark_case.name().rfind(',')) << " | "
        << small_cost.nanoseconds << " | " << large_cost.nanoseconds << " | " << growth << "x | "
        << small_cost.bytes << " | " << large_cost.bytes << " | " << (is_met ? "yes" : "NO")
        << " |\n";
  }
  return misses;
}

}  // namespace pixlathe::bench
