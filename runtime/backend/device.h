// What the runtime needs from a GPU API.
#pragma once

#include <HalideRuntime.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/buffer_view.h"
#include "built_targets.h"

namespace pixlathe::detail {

/// Storage for the record that Halide's OpenCL and Metal runtimes expect a buffer to point to.
using DeviceHandle = std::array<uint64_t, 2>;

/// One GPU context. Devices last as long as the process.
class Device {
 public:
  Device(std::string name, std::string description, bool is_gpu)
      : name_(std::move(name)), description_(std::move(description)), is_gpu_(is_gpu) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] const std::string& get_description() const { return description_; }
  /// False for an OpenCL device that is really the CPU.
  [[nodiscard]] bool is_gpu() const { return is_gpu_; }
  /// Whether its memory has addresses rather than handles.
  [[nodiscard]] virtual bool has_addresses() const { return false; }
  [[nodiscard]] virtual size_t get_max_allocation_bytes() const { return SIZE_MAX; }

  /// Throws target_unavailable, with the reason, if the kernels cannot run on it.
  virtual void check_usable() const {}
  /// Creates the context if there is none yet. Nothing below is called before it.
  virtual void start() = 0;

  /// Null when out of memory.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void* allocate_pinned(size_t bytes) = 0;
  virtual void release_pinned(void* memory) noexcept = 0;

  /// Queue a copy of flat rows. Pageable host memory that is uploaded may be reused at once.
  virtual void upload(const BufferView& host, const BufferView& device, void* stream) = 0;
  virtual void download(const BufferView& device, const BufferView& host, void* stream) = 0;
  virtual void wait(void* stream) = 0;

  /// Distinguishes a stream from all others, even those that share or reuse its handle. Empty while
  /// the stream's work is being captured in a graph, which may run it at any later time, on any
  /// stream.
  [[nodiscard]] virtual std::optional<uint64_t> find_stream_id(void* /*stream*/) { return 0; }
  /// During capture: makes the graph, and each copy of it, hold `memory`.
  virtual void retain_in_graph(void* /*stream*/, const std::shared_ptr<void>& /*memory*/) {}
  /// A stream that the caller's captures never include.
  [[nodiscard]] virtual void* get_private_stream() const { return nullptr; }

  /// Throws unless `view` really is memory that this device can access.
  virtual void check_memory(const BufferView& /*view*/) {}

  /// Whether `host` is known not to be pinned.
  [[nodiscard]] virtual bool is_pageable(const BufferView& /*host*/) const { return false; }

  /// Points `buffer` at an aligned address at or before `view`, and returns the distance in bytes.
  virtual int bind(const BufferView& view, halide_buffer_t& buffer, DeviceHandle& handle) = 0;

 private:
  std::string name_;
  std::string description_;
  bool is_gpu_;
};

/// The devices of an API, best first; throws target_unavailable if there are none. Each backend
/// defines its own. pixlathe::without_<api> replaces that with one that returns an empty list.
template <Api api>
std::vector<Device*> enumerate_devices();
template <>
std::vector<Device*> enumerate_devices<Api::cuda>();
template <>
std::vector<Device*> enumerate_devices<Api::opencl>();
template <>
std::vector<Device*> enumerate_devices<Api::metal>();

}  // namespace pixlathe::detail
