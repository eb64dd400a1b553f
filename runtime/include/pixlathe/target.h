/// @file
/// Where operations run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixlathe {

namespace detail {
class Device;

/// A compiled target and, for a GPU, the device and stream that it runs on.
struct ExecutionContext {
  int target_index = -1;  ///< In the kernel tables; -1 until `auto` is resolved.
  Device* device = nullptr;
  void* stream = nullptr;

  [[nodiscard]] bool is_gpu() const { return device != nullptr; }
  bool operator==(const ExecutionContext&) const = default;
};
}  // namespace detail

/// A CPU instruction set, or a GPU and a stream on it. Cheap to copy.
class Target {
 public:
  /// `auto`: where the images live. Host images use the CPU, unless a GPU is
  /// estimated to finish sooner.
  Target() = default;

  /// "auto"; "cpu" or "host", the best instruction set here; or a name from list_targets(), where
  /// "cuda" and "opencl" alone mean the best device. Throws if that cannot run, saying why.
  explicit Target(std::string_view name);

  /// A CUDA device's primary context, which cudart and PyTorch share. Work is ordered on `stream`,
  /// a cudaStream_t or CUstream that must outlive it.
  static Target cuda(int device, void* stream = nullptr);

  [[nodiscard]] std::string name() const;
  /// Whether this target has its own memory.
  [[nodiscard]] bool is_device() const { return context_.device != nullptr; }

  /// Returns when all work queued on this target is done.
  void wait() const;

  bool operator==(const Target&) const = default;

  /// @cond
  explicit Target(const detail::ExecutionContext& context) : context_(context) {}
  [[nodiscard]] const detail::ExecutionContext& context() const { return context_; }
  /// @endcond

 private:
  detail::ExecutionContext context_;
};

struct TargetInfo {
  std::string name;
  bool usable = false;
  std::string detail;  ///< The device, or why the target cannot run.
};

/// Every target in this build, with an entry for each device. It loads the GPU drivers.
std::vector<TargetInfo> list_targets();

/// The target that ran this thread's latest operation.
Target last_target();

/// The most threads that one CPU call uses. 0, the default, follows the process's CPU affinity
/// and its container's CPU quota.
void set_thread_count(int count);
int thread_count();

/// Frees what is kept for reuse: filter plans, and device memory.
void release_cached_memory();

}  // namespace pixlathe
