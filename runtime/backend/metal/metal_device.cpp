#include "backend/metal/metal_device.h"

#include <HalideRuntimeMetal.h>

#include <cstring>
#include <map>
#include <mutex>

#include "backend/fork_state.h"
#include "backend/launch.h"
#include "backend/private_runtime.h"
#include "base/throw_error.h"

PIXLATHE_DECLARE_PRIVATE(metal_device_interface);
PIXLATHE_DECLARE_PRIVATE(device_sync_global);
PIXLATHE_DECLARE_PRIVATE(metal_acquire_context);
PIXLATHE_DECLARE_PRIVATE(metal_release_context);

// NOLINTBEGIN(readability-identifier-naming): the system's names.
extern "C" {
void objc_msgSend();
void* sel_registerName(const char* name);
void* MTLCreateSystemDefaultDevice();
}
// NOLINTEND(readability-identifier-naming)

namespace pixlathe::detail {
namespace {

template <typename Result = void*, typename... Arguments>
Result send_message(void* object, const char* selector, Arguments... arguments) {
  const auto method = reinterpret_cast<Result (*)(void*, void*, Arguments...)>(objc_msgSend);
  return method(object, sel_registerName(selector), arguments...);
}

/// Halide's runtime expects its Metal calls to be serialized.
std::recursive_mutex& get_api_mutex() {
  static auto* mutex = new std::recursive_mutex;  // Never destroyed: Halide takes it at exit.
  return *mutex;
}

class MetalDevice final : public Device {
 public:
  /// Takes over one reference to `queue`.
  explicit MetalDevice(void* queue)
      : Device("metal:0",
               send_message<const char*>(send_message(send_message(queue, "device"), "name"),
                                         "UTF8String"),
               true),
        device_(send_message(queue, "device")),
        queue_(queue) {
    watch_for_fork();
  }

  [[nodiscard]] void* get_handle() const { return device_; }
  [[nodiscard]] void* get_queue() const { return queue_; }

  void start() override { wait(nullptr); }

  void* allocate(size_t bytes) override {
    constexpr size_t shared_storage = 0;
    return send_message(device_, "newBufferWithLength:options:", bytes, shared_storage);
  }
  void release(void* memory) noexcept override { send_message<void>(memory, "release"); }

  // Unified memory needs no pinning.
  void* allocate_pinned(size_t bytes) override { return ::operator new(bytes, std::nothrow); }
  void release_pinned(void* memory) noexcept override { ::operator delete(memory); }

  void upload(const BufferView& host, const BufferView& device, void* stream) override {
    wait(stream);
    copy_rows(host, map_to_host(device));
  }
  void download(const BufferView& device, const BufferView& host, void* stream) override {
    wait(stream);
    copy_rows(map_to_host(device), host);
  }
  void wait(void* /*stream*/) override {
    Launch({.device = this}, "device_sync")
        .run(pxlhal_device_sync_global, nullptr, pxlhal_metal_device_interface());
  }

  int bind(const BufferView& view, halide_buffer_t& buffer, DeviceHandle& handle) override {
    constexpr ptrdiff_t boundary = 256;
    handle = {reinterpret_cast<uintptr_t>(view.base),
              static_cast<uint64_t>(view.offset / boundary * boundary)};
    buffer.device = reinterpret_cast<uintptr_t>(&handle);
    buffer.device_interface = pxlhal_metal_device_interface();
    return static_cast<int>(view.offset % boundary);
  }

 private:
  static BufferView map_to_host(BufferView view) {
    view.base = send_message(view.base, "contents");
    return view;
  }

  static void copy_rows(const BufferView& from, const BufferView& to) {
    for (int y = 0; y < from.height; ++y) {
      std::memcpy(to.get_address() + y * to.strides.row, from.get_address() + y * from.strides.row,
                  static_cast<size_t>(from.get_row_bytes()));
    }
  }

  void* device_;
  void* queue_;
};

}  // namespace

template <>
std::vector<Device*> enumerate_devices<Api::metal>() {
  void* device = MTLCreateSystemDefaultDevice();
  if (device == nullptr) {
    throw_error(ErrorCode::target_unavailable, "the system has no Metal device");
  }
  return {new MetalDevice(send_message(device, "newCommandQueue"))};
}

Device& adopt_metal_queue(void* queue) {
  static auto* devices = new std::map<void*, MetalDevice>;
  const std::scoped_lock lock(get_api_mutex());
  const auto found = devices->find(queue);
  // The reference keeps another queue from getting the same address.
  return (found != devices->end()
              ? found
              : devices->try_emplace(queue, send_message(queue, "retain")).first)
      ->second;
}

}  // namespace pixlathe::detail

// These replace the weak defaults in the private Halide runtime.

int pxlhal_metal_acquire_context(void* /*user_context*/, halide_metal_device** handle,
                                 halide_metal_command_queue** queue, bool /*create*/) {
  using namespace pixlathe::detail;
  const auto* device = static_cast<const MetalDevice*>(Launch::get_context().device);
  get_api_mutex().lock();
  *handle = static_cast<halide_metal_device*>(device != nullptr ? device->get_handle() : nullptr);
  *queue =
      static_cast<halide_metal_command_queue*>(device != nullptr ? device->get_queue() : nullptr);
  return 0;
}

int pxlhal_metal_release_context(void* /*user_context*/) {
  pixlathe::detail::get_api_mutex().unlock();
  return 0;
}
