#include "backend/cuda/cuda_device.h"

#include <HalideRuntime.h>
#include <HalideRuntimeCuda.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "backend/cuda/cuda_driver.h"
#include "backend/device.h"
#include "backend/device_source.h"
#include "backend/driver_library.h"
#include "backend/launch.h"
#include "backend/private_runtime.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "built_targets.h"
#include "pixlathe/error.h"

PIXLATHE_DECLARE_PRIVATE(cuda_device_interface);
PIXLATHE_DECLARE_PRIVATE(device_release);
PIXLATHE_DECLARE_PRIVATE_AS(cuda_get_symbol, void*(void*, const char*));
PIXLATHE_DECLARE_PRIVATE_AS(cuda_acquire_context, halide_cuda_acquire_context_t);
PIXLATHE_DECLARE_PRIVATE_AS(cuda_release_context, halide_cuda_release_context_t);
PIXLATHE_DECLARE_PRIVATE_AS(cuda_get_stream, halide_cuda_get_stream_t);

namespace pixlathe::detail {

const cuda::Driver& cuda::get_driver() {
  static const Driver driver;
  return driver;
}

namespace {

using namespace cuda;

class CudaDevice : public Device {
 public:
  /// Without `context`, start() retains the primary context of the device `handle`.
  CudaDevice(std::string name, std::string description, int ordinal, int handle,
             void* context = nullptr)
      : Device(std::move(name), std::move(description), true),
        ordinal_(ordinal),
        handle_(handle),
        context_(context) {}

  [[nodiscard]] bool has_addresses() const override { return true; }
  [[nodiscard]] void* get_context() const { return context_; }

  void check_usable() const override {
    int major = 0;
    int minor = 0;
    get_driver().get_attribute(&major, capability_major, handle_);
    get_driver().get_attribute(&minor, capability_minor, handle_);
    if (major * 10 + minor < 61) {
      throw_error(ErrorCode::target_unavailable, get_description(),
                  " is older than compute capability 6.1");
    }
  }

  void start() override {
    const std::scoped_lock lock(mutex_);
    if (context_ == nullptr) {
      get_driver().check_status(get_driver().retain_primary_context(&context_, handle_), "to start",
                                ErrorCode::target_unavailable);
    }
    if (private_stream_ == nullptr) {
      get_driver().check_status(
          call_in_context(get_driver().create_stream, &private_stream_, non_blocking),
          "to create a stream", ErrorCode::target_unavailable);
    }
  }

  void* allocate(size_t bytes) override { return allocate_with(get_driver().allocate, bytes); }
  // NOLINTNEXTLINE(bugprone-exception-escape): get_driver() throws only before it has loaded.
  void release(void* memory) noexcept override { call_in_context(get_driver().release, memory); }

  void* allocate_pinned(size_t bytes) override {
    return allocate_with(get_driver().allocate_host, bytes, portable);
  }
  // NOLINTNEXTLINE(bugprone-exception-escape): get_driver() throws only before it has loaded.
  void release_pinned(void* memory) noexcept override {
    call_in_context(get_driver().release_host, memory);
  }

  void upload(const BufferView& host, const BufferView& device, void* stream) override {
    copy(host, device, stream);
  }
  void download(const BufferView& device, const BufferView& host, void* stream) override {
    copy(device, host, stream);
  }
  void wait(void* stream) override {
    get_driver().check_status(call_in_context(get_driver().wait, stream),
                              "while finishing queued work");
  }

  [[nodiscard]] std::optional<uint64_t> find_stream_id(void* stream) override {
    if (stream == nullptr) {
      return 0;
    }
    thread_local char thread_marker = 0;
    const auto handle = reinterpret_cast<uintptr_t>(stream);
    uint64_t id =
        handle == per_thread_stream ? reinterpret_cast<uintptr_t>(&thread_marker) : handle;
    int capture_status = 0;
    const auto query = [&] {
      const int status = get_driver().is_capturing(stream, &capture_status);
      const bool has_id =
          status == 0 && capture_status == 0 && get_driver().get_stream_id != nullptr;
      return has_id ? get_driver().get_stream_id(stream, &id) : status;
    };
    // Only the special handles depend on the current context.
    get_driver().check_status(handle <= per_thread_stream ? call_in_context(query) : query(),
                              "to identify a stream");
    return capture_status == 0 ? std::optional(id + 1) : std::nullopt;
  }

  void retain_in_graph(void* stream, const std::shared_ptr<void>& memory) override {
    using Holder = std::shared_ptr<void>;
    // Looked up here, since drivers before CUDA 11.3 lack them and can do all else.
    const DriverLibrary& library = get_driver().library;
    int (*get_capture_info)(void*, int*, uint64_t*, void**, void*, size_t*) =
        library["cuStreamGetCaptureInfo_v2"];
    int (*create_object)(void**, void*, void (*)(void*), unsigned, unsigned) =
        library["cuUserObjectCreate"];
    int (*retain_object)(void*, void*, unsigned, unsigned) = library["cuGraphRetainUserObject"];
    int capture_status = 0;
    void* graph = nullptr;
    void* object = nullptr;
    get_driver().check_status(call_in_context(get_capture_info, stream, &capture_status, nullptr,
                                              &graph, nullptr, nullptr),
                              "to find the graph");
    auto holder = std::make_unique<Holder>(memory);
    get_driver().check_status(
        call_in_context(
            create_object, &object, holder.get(),
            +[](void* held) { delete static_cast<Holder*>(held); }, 1U, no_destructor_sync),
        "to hold a graph's memory");
    std::ignore = holder.release();
    get_driver().check_status(call_in_context(retain_object, graph, object, 1U, move_user_object),
                              "to hold a graph's memory");
  }

  [[nodiscard]] void* get_private_stream() const override { return private_stream_; }

  void check_memory(const BufferView& view) override {
    for (std::byte* address : {view.get_address(), view.get_address() + view.get_span() - 1}) {
      if (find_owner(address) != ordinal_) {
        throw_error(ErrorCode::wrong_device, "the view's pixels are not memory of ", get_name());
      }
    }
  }

  [[nodiscard]] bool is_pageable(const BufferView& host) const override {
    return find_owner(host.get_address()) < 0;
  }

  int bind(const BufferView& view, halide_buffer_t& buffer, DeviceHandle& /*handle*/) override {
    const auto address = reinterpret_cast<uintptr_t>(view.get_address());
    buffer.device = address / 16 * 16;
    buffer.device_interface = pxlhal_cuda_device_interface();
    return static_cast<int>(address % 16);
  }

 private:
  /// The device whose memory, or pinned memory, this is; or -1. Unlike the call for one attribute,
  /// this one is no error for tools to report when the memory is not CUDA's.
  static int find_owner(void* address) {
    constexpr std::array attributes{pointer_memory_type, pointer_device_ordinal};
    int type = 0;
    int owner = -1;
    std::array values{&type, &owner};
    get_driver().get_pointer_attributes(attributes.size(), attributes.data(), values.data(),
                                        address);
    return type == 0 ? -1 : owner;
  }

  /// Leaves the calling thread's own context as it was.
  template <typename Function, typename... Arguments>
  int call_in_context(const Function& function, Arguments... arguments) const {
    if (const int status = get_driver().push_context(context_); status != 0) {
      return status;
    }
    const int status = get_driver().call_outside_capture(function, arguments...);
    void* popped = nullptr;
    get_driver().pop_context(&popped);
    return status;
  }

  template <typename Function, typename... Arguments>
  void* allocate_with(Function* function, Arguments... arguments) const {
    void* memory = nullptr;
    const int status = call_in_context(function, &memory, arguments...);
    if (status == out_of_memory) {
      return nullptr;
    }
    get_driver().check_status(status, "to allocate");
    return memory;
  }

  void copy(const BufferView& from, const BufferView& to, void* stream) const {
    const auto describe_side = [](const BufferView& view) {
      const int memory = view.device != nullptr ? device_memory : host_memory;
      return CopySide{
          0, 0, memory, view.get_address(), view.get_address(), nullptr, view.get_pitch()};
    };
    const Copy2D rows{describe_side(from), describe_side(to),
                      static_cast<size_t>(from.get_row_bytes()), static_cast<size_t>(from.height)};
    get_driver().check_status(call_in_context(get_driver().copy, &rows, stream),
                              "to copy an image");
  }

  int ordinal_;
  int handle_;
  void* context_;
  std::mutex mutex_;
  void* private_stream_ = nullptr;
};

/// A context that its owner may destroy whenever no call is using it. Memory that is released
/// meanwhile is therefore freed by the next call.
class AdoptedCudaDevice final : public CudaDevice {
 public:
  AdoptedCudaDevice(void* context, uint64_t context_id)
      : CudaDevice("cuda", "", -1, 0, context), context_id_(context_id) {}

  [[nodiscard]] uint64_t get_context_id() const { return context_id_; }

  void* allocate(size_t bytes) override {
    free_released_memory();
    return CudaDevice::allocate(bytes);
  }

  void release(void* memory) noexcept override try {
    const std::scoped_lock lock(mutex_);
    released_memory_.push_back(memory);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the block lasts as long as the
                                     // context.
  }

  void free_released_memory() {
    const std::scoped_lock lock(mutex_);
    for (void* memory : std::exchange(released_memory_, {})) {
      CudaDevice::release(memory);
    }
  }

 private:
  uint64_t context_id_;
  std::mutex mutex_;
  std::vector<void*> released_memory_;
};

/// Ignores Halide's options, whose limit of 64 registers a thread would spill the filters' windows.
int load_compressed_module(void** module, const void* source, unsigned /*count*/, void* /*options*/,
                           void** /*values*/) {
  const auto ptx = inflate_device_source(source);
  return ptx ? get_driver().call_outside_capture(get_driver().load_module, module, ptx.get())
             : out_of_memory;
}

}  // namespace

template <>
std::vector<Device*> enumerate_devices<Api::cuda>() {
  const Driver& driver = get_driver();
  driver.check_status(driver.init(0), "to initialize", ErrorCode::target_unavailable);
  int count = 0;
  driver.check_status(driver.count_devices(&count), "to count devices",
                      ErrorCode::target_unavailable);
  if (count == 0) {
    throw_error(ErrorCode::target_unavailable, "the NVIDIA driver reports no device");
  }
  std::vector<Device*> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int handle = 0;
    std::array<char, 256> name{};
    driver.check_status(driver.get_device(&handle, ordinal), "to open a device",
                        ErrorCode::target_unavailable);
    driver.get_device_name(name.data(), name.size() - 1, handle);
    devices.push_back(
        new CudaDevice("cuda:" + std::to_string(ordinal), name.data(), ordinal, handle));
  }
  return devices;
}

Device& adopt_cuda_context(void* context) {
  static std::mutex mutex;
  // Never destroyed, nor are its devices: cached memory refers to them.
  static auto* devices = new std::multimap<void*, AdoptedCudaDevice>;
  // A new context may get the handle of a destroyed one.
  uint64_t context_id = 0;
  if (get_driver().get_context_id != nullptr) {
    get_driver().check_status(get_driver().get_context_id(context, &context_id),
                              "to identify a context");
  }
  const std::scoped_lock lock(mutex);
  const auto [begin, end] = devices->equal_range(context);
  auto entry = std::find_if(
      begin, end, [&](const auto& known) { return known.second.get_context_id() == context_id; });
  if (entry == end) {
    const bool is_reused_handle = begin != end;
    entry = devices->emplace(std::piecewise_construct, std::tuple(context),
                             std::tuple(context, context_id));
    if (is_reused_handle) {
      // Halide's runtime keeps its compiled modules by handle.
      const Launch launch({.device = &entry->second}, "device_release");
      pxlhal_device_release(nullptr, pxlhal_cuda_device_interface());
    }
  }
  entry->second.start();
  entry->second.free_released_memory();
  return entry->second;
}

}  // namespace pixlathe::detail

// These replace the weak defaults in the private Halide runtime.

void* pxlhal_cuda_get_symbol(void* /*user_context*/, const char* name) {
  using namespace pixlathe::detail;
  if (name == std::string_view("cuModuleLoadDataEx")) {
    return reinterpret_cast<void*>(load_compressed_module);
  }
  if (name == std::string_view("cuModuleUnload")) {
    return reinterpret_cast<void*>(skip_cleanup);
  }
  return get_driver().library.find(name);
}

int pxlhal_cuda_acquire_context(void* /*user_context*/, void** context, bool /*create*/) {
  using namespace pixlathe::detail;
  const auto* device = static_cast<const CudaDevice*>(Launch::get_context().device);
  *context = device != nullptr ? device->get_context() : nullptr;
  return 0;
}

int pxlhal_cuda_release_context(void* /*user_context*/) { return 0; }

int pxlhal_cuda_get_stream(void* /*user_context*/, void* /*context*/, void** stream) {
  *stream = pixlathe::detail::Launch::get_context().stream;
  return 0;
}
