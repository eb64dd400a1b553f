#include "backend/opencl/opencl_device.h"

#include <HalideRuntime.h>
#include <HalideRuntimeOpenCL.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/device.h"
#include "backend/device_source.h"
#include "backend/driver_library.h"
#include "backend/launch.h"
#include "backend/opencl/opencl_driver.h"
#include "backend/private_runtime.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "built_targets.h"
#include "kernel_abi.h"
#include "pixlathe/error.h"

PIXLATHE_DECLARE_PRIVATE(opencl_device_interface);
PIXLATHE_DECLARE_PRIVATE(device_sync_global);
PIXLATHE_DECLARE_PRIVATE_AS(opencl_get_symbol, void*(void*, const char*));
PIXLATHE_DECLARE_PRIVATE_AS(acquire_cl_context, int(void*, cl_context*, cl_command_queue*, bool));
PIXLATHE_DECLARE_PRIVATE_AS(release_cl_context, int(void*));

namespace pixlathe::detail {

const opencl::Driver& opencl::get_driver() {
  static const Driver driver;
  return driver;
}

namespace {

using namespace opencl;

/// Halide's runtime expects its OpenCL calls to be serialized, and NVIDIA's driver needs that too.
/// Each device has one in-order queue, so little is lost.
std::recursive_mutex& get_api_mutex() {
  static auto* mutex = new std::recursive_mutex;  // Never destroyed: Halide takes it at exit.
  return *mutex;
}

template <typename GetInfo, typename Object>
std::string query_string(GetInfo* get_info, Object object, cl_uint name) {
  std::array<char, 256> text{};
  get_info(object, name, text.size() - 1, text.data(), nullptr);
  return text.data();
}

template <typename Value>
Value query_device(cl_device_id device, cl_device_info name) {
  return query_value<Value>(get_driver().get_device_info, device, name);
}

bool is_gpu_device(cl_device_id device) {
  return (query_device<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

std::string describe_device(cl_device_id device) {
  return query_string(get_driver().get_device_info, device, CL_DEVICE_NAME) + " (" +
         query_string(get_driver().get_platform_info,
                      query_device<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME) +
         ")";
}

/// One context and one in-order queue.
class OpenClDevice final : public Device {
 public:
  /// Without `queue`, start() creates a context and a queue.
  OpenClDevice(std::string name, cl_device_id id, cl_command_queue queue = nullptr)
      : Device(std::move(name), describe_device(id), is_gpu_device(id)), id_(id), queue_(queue) {}

  [[nodiscard]] cl_context get_context() const { return context_; }
  [[nodiscard]] cl_command_queue get_queue() const { return queue_; }
  [[nodiscard]] size_t get_max_allocation_bytes() const override { return max_allocation_bytes_; }

  void check_usable() const override {
    const auto check_limit = [&](const char* name, uint64_t limit, uint64_t required) {
      if (limit < required) {
        throw_error(ErrorCode::target_unavailable, get_description(), " has a ", name, " of ",
                    limit, ", but the kernels need ", required);
      }
    };
    check_limit("work-group size", query_device<size_t>(id_, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                abi::max_block_threads);
    check_limit("local memory size", query_device<cl_ulong>(id_, CL_DEVICE_LOCAL_MEM_SIZE),
                abi::max_shared_bytes);
  }

  void start() override {
    const std::scoped_lock lock(get_api_mutex());
    if (context_ != nullptr) {
      return;
    }
    if (queue_ == nullptr) {
      cl_int status = CL_SUCCESS;
      cl_context context = get_driver().create_context(nullptr, 1, &id_, nullptr, nullptr, &status);
      check_status(status, "to create a context", ErrorCode::target_unavailable);
      queue_ = get_driver().create_queue(context, id_, 0, &status);
      check_status(status, "to create a queue", ErrorCode::target_unavailable);
    }
    context_ = query_value<cl_context>(get_driver().get_queue_info, queue_, CL_QUEUE_CONTEXT);
    // Halide's first OpenCL call loads its function pointers without a lock, so it is made here.
    Launch({.device = this}, "device_sync")
        .run(pxlhal_device_sync_global, nullptr, pxlhal_opencl_device_interface());
  }

  void* allocate(size_t bytes) override {
    const std::scoped_lock lock(get_api_mutex());
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        get_driver().create_buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    // Drivers allocate lazily. This makes a failure show here rather than in a later kernel.
    if (status == CL_SUCCESS) {
      status = get_driver().migrate(queue_, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                    nullptr, nullptr);
    }
    return check_allocation(status, buffer) ? buffer : nullptr;
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): get_driver() throws only before it has loaded.
  void release(void* memory) noexcept override {
    const std::scoped_lock lock(get_api_mutex());
    get_driver().release(static_cast<cl_mem>(memory));
  }

  void* allocate_pinned(size_t bytes) override {
    const std::scoped_lock lock(get_api_mutex());
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        get_driver().create_buffer(context_, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    void* memory = status != CL_SUCCESS
                       ? nullptr
                       : get_driver().map(queue_, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                          bytes, 0, nullptr, nullptr, &status);
    if (!check_allocation(status, buffer)) {
      return nullptr;
    }
    mapped_buffers_[memory] = buffer;
    return memory;
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): get_driver() throws only before it has loaded.
  void release_pinned(void* memory) noexcept override {
    const std::scoped_lock lock(get_api_mutex());
    cl_mem buffer = mapped_buffers_.extract(memory).mapped();
    get_driver().unmap(queue_, buffer, memory, 0, nullptr, nullptr);
    get_driver().release(buffer);
  }

  void upload(const BufferView& host, const BufferView& device, void* /*stream*/) override {
    copy_rows(get_driver().write, device, host);
  }
  void download(const BufferView& device, const BufferView& host, void* /*stream*/) override {
    copy_rows(get_driver().read, device, host);
  }
  void wait(void* /*stream*/) override {
    const std::scoped_lock lock(get_api_mutex());
    check_status(get_driver().finish(queue_), "while finishing queued work");
  }

  int bind(const BufferView& view, halide_buffer_t& buffer, DeviceHandle& handle) override {
    // An offset costs a sub-buffer, which must start on a boundary that every device accepts.
    constexpr ptrdiff_t boundary = 4096;
    handle = {static_cast<uint64_t>(view.offset / boundary * boundary),
              reinterpret_cast<uintptr_t>(view.base)};
    buffer.device = reinterpret_cast<uintptr_t>(&handle);
    buffer.device_interface = pxlhal_opencl_device_interface();
    return static_cast<int>(view.offset % boundary);
  }

 private:
  /// False if out of memory. Throws for any other failure.
  static bool check_allocation(cl_int status, cl_mem buffer) {
    if (status != CL_SUCCESS && buffer != nullptr) {
      get_driver().release(buffer);
    }
    if (!is_out_of_memory(status)) {
      check_status(status, "to allocate");
    }
    return status == CL_SUCCESS;
  }

  template <typename CopyRectangle>
  void copy_rows(CopyRectangle* copy_rectangle, const BufferView& device,
                 const BufferView& host) const {
    using Extents = std::array<size_t, 3>;
    const auto offset = static_cast<size_t>(device.offset);
    const Extents origin{offset % device.get_pitch(), offset / device.get_pitch(), 0};
    const Extents zero{};
    const Extents size{static_cast<size_t>(host.get_row_bytes()), static_cast<size_t>(host.height),
                       1};
    const std::scoped_lock lock(get_api_mutex());
    check_status(copy_rectangle(queue_, static_cast<cl_mem>(device.base), CL_TRUE, origin.data(),
                                zero.data(), size.data(), device.get_pitch(), 0, host.get_pitch(),
                                0, host.get_address(), 0, nullptr, nullptr),
                 "to copy an image");
  }

  cl_device_id id_;
  size_t max_allocation_bytes_ = query_device<cl_ulong>(id_, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  cl_context context_ = nullptr;
  cl_command_queue queue_;
  std::map<void*, cl_mem> mapped_buffers_;  ///< By pinned address.
};

/// The objects that an OpenCL listing call reports; none if it fails.
template <typename Object, typename List, typename... Arguments>
std::vector<Object> query_objects(List* list, Arguments... arguments) {
  cl_uint count = 0;
  if (list(arguments..., 0, nullptr, &count) != CL_SUCCESS) {
    return {};
  }
  std::vector<Object> objects(count);
  check_status(list(arguments..., count, objects.data(), nullptr), "to list devices");
  return objects;
}

cl_program create_compressed_program(cl_context context, cl_uint /*count*/, const char** sources,
                                     const size_t* /*lengths*/, cl_int* status) {
  const auto text = inflate_device_source(sources[0]);
  const char* source = text.get();
  *status = CL_OUT_OF_HOST_MEMORY;
  return text ? get_driver().create_program(context, 1, &source, nullptr, status) : nullptr;
}

}  // namespace

template <>
std::vector<Device*> enumerate_devices<Api::opencl>() {
  std::vector<Device*> devices;
  for (const bool lists_gpus : {true, false}) {
    for (cl_platform_id platform : query_objects<cl_platform_id>(get_driver().get_platforms)) {
      for (cl_device_id id :
           query_objects<cl_device_id>(get_driver().get_devices, platform, CL_DEVICE_TYPE_ALL)) {
        if (is_gpu_device(id) == lists_gpus) {
          devices.push_back(new OpenClDevice("opencl:" + std::to_string(devices.size()), id));
        }
      }
    }
  }
  if (devices.empty()) {
    throw_error(ErrorCode::target_unavailable, "no OpenCL platform reports a device");
  }
  return devices;
}

Device& adopt_opencl_queue(void* queue) {
  static auto* devices = new std::map<void*, OpenClDevice>;
  const std::scoped_lock lock(get_api_mutex());
  if (const auto found = devices->find(queue); found != devices->end()) {
    return found->second;
  }
  auto* const handle = static_cast<cl_command_queue>(queue);
  auto* const id = query_value<cl_device_id>(get_driver().get_queue_info, handle, CL_QUEUE_DEVICE);
  OpenClDevice("opencl", id).check_usable();
  // The reference keeps another queue from getting the same handle.
  get_driver().retain_queue(handle);
  OpenClDevice& device = devices->try_emplace(queue, "opencl", id, handle).first->second;
  device.start();
  return device;
}

}  // namespace pixlathe::detail

// These replace the weak defaults in the private Halide runtime.

void* pxlhal_opencl_get_symbol(void* /*user_context*/, const char* name) {
  using namespace pixlathe::detail;
  if (name == std::string_view("clCreateProgramWithSource")) {
    return reinterpret_cast<void*>(create_compressed_program);
  }
  if (name == std::string_view("clReleaseProgram")) {
    return reinterpret_cast<void*>(skip_cleanup);
  }
  return get_driver().library.find(name);
}

int pxlhal_acquire_cl_context(void* /*user_context*/, cl_context* context, cl_command_queue* queue,
                              bool /*create*/) {
  using namespace pixlathe::detail;
  const auto* device = static_cast<const OpenClDevice*>(Launch::get_context().device);
  get_api_mutex().lock();
  *context = device != nullptr ? device->get_context() : nullptr;
  *queue = device != nullptr ? device->get_queue() : nullptr;
  return 0;
}

int pxlhal_release_cl_context(void* /*user_context*/) {
  pixlathe::detail::get_api_mutex().unlock();
  return 0;
}
