// A machine's side of the benchmark: its peer, its plain copy and its clock.
#pragma once

#include <memory>

#include "workload.h"

namespace pixlathe::bench {

/// Something that can be timed: it runs once and returns seconds for each call that it made.
using Timer = std::function<double()>;

struct TimerSet {
  Timer ours;
  Timer copy;
  std::vector<Timer> peers;  ///< Each way that the peer can do the work; the fastest counts.
  std::function<Image()> our_output;
  /// The peer's result, where it computes the same function as pixlathe.
  std::function<Image()> peer_output;
  size_t bytes = 0;
};

class BenchmarkBackend {
 public:
  BenchmarkBackend() = default;
  BenchmarkBackend(const BenchmarkBackend&) = delete;
  BenchmarkBackend& operator=(const BenchmarkBackend&) = delete;
  virtual ~BenchmarkBackend() = default;

  [[nodiscard]] virtual std::string get_peer_name() const = 0;
  virtual TimerSet prepare(const BenchmarkCase& benchmark_case) = 0;
};

/// Against OpenCV, which `python` runs through opencv_peer.py.
std::unique_ptr<BenchmarkBackend> make_cpu_backend(const Target& target, const std::string& python,
                                                   const std::string& script);
/// Against NPP. It is in the build only where the CUDA toolkit has NPP.
std::unique_ptr<BenchmarkBackend> make_cuda_backend(const Target& target);
/// OpenCL or Metal, against pixlathe on CUDA where that runs.
std::unique_ptr<BenchmarkBackend> make_device_backend(const Target& target);

/// The seconds that `call` takes, by the wall clock.
double measure_seconds(const Call& call);

/// Times call(0) to call(call_count - 1) by the wall clock, until `wait` returns.
Timer make_batch_timer(const Call& wait, const std::function<void(int)>& call, int call_count);

double get_quantile(std::vector<double> values, double share);

/// Enough copies of a case's images that a GPU's cache has lost one by its next turn.
using Rotation = std::shared_ptr<std::vector<Workload>>;
Rotation make_rotation(const BenchmarkCase& benchmark_case, const Target& target);

/// Calls in one timed batch on a device.
constexpr int batch_calls = 24;

}  // namespace pixlathe::bench
