// The parts of the CUDA driver's ABI that pixlathe uses, so that building needs no toolkit.
// tests/cuda checks the constants and layouts against cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/driver_library.h"

namespace pixlathe::detail::cuda {

constexpr int out_of_memory = 2;
constexpr int host_memory = 1;
constexpr int device_memory = 2;
constexpr int capability_major = 75;
constexpr int capability_minor = 76;
constexpr int pointer_memory_type = 2;
constexpr int pointer_device_ordinal = 9;
constexpr unsigned portable = 1;
constexpr unsigned non_blocking = 1;
constexpr int relaxed_capture_mode = 2;
constexpr unsigned no_destructor_sync = 1;
constexpr unsigned move_user_object = 1;
constexpr uintptr_t per_thread_stream = 2;

struct CopySide {
  size_t x_bytes;
  size_t y;
  int memory_type;
  void* host;
  void* device;
  void* array;
  size_t pitch;
};

struct Copy2D {
  CopySide from;
  CopySide to;
  size_t row_bytes;
  size_t row_count;
};

struct Driver {
  DriverLibrary library{"libcuda.so.1", "NVIDIA driver"};
  int (*init)(unsigned) = library["cuInit"];
  int (*get_error_string)(int, const char**) = library["cuGetErrorString"];
  int (*count_devices)(int*) = library["cuDeviceGetCount"];
  int (*get_device)(int*, int) = library["cuDeviceGet"];
  int (*get_device_name)(char*, int, int) = library["cuDeviceGetName"];
  int (*get_attribute)(int*, int, int) = library["cuDeviceGetAttribute"];
  int (*retain_primary_context)(void**, int) = library["cuDevicePrimaryCtxRetain"];
  int (*push_context)(void*) = library["cuCtxPushCurrent_v2"];
  int (*pop_context)(void**) = library["cuCtxPopCurrent_v2"];
  int (*allocate)(void**, size_t) = library["cuMemAlloc_v2"];
  int (*release)(void*) = library["cuMemFree_v2"];
  int (*allocate_host)(void**, size_t, unsigned) = library["cuMemHostAlloc"];
  int (*release_host)(void*) = library["cuMemFreeHost"];
  int (*copy)(const Copy2D*, void*) = library["cuMemcpy2DAsync_v2"];
  int (*wait)(void*) = library["cuStreamSynchronize"];
  int (*get_pointer_attributes)(unsigned, const int*, int**,
                                void*) = library["cuPointerGetAttributes"];
  int (*load_module)(void**, const void*) = library["cuModuleLoadData"];
  int (*create_stream)(void**, unsigned) = library["cuStreamCreate"];
  int (*is_capturing)(void*, int*) = library["cuStreamIsCapturing"];
  int (*exchange_capture_mode)(int*) = library["cuThreadExchangeStreamCaptureMode"];
  /// These two are null before CUDA 12.
  int (*get_stream_id)(void*, uint64_t*) = DriverLibrary::Function{library.find("cuStreamGetId")};
  int (*get_context_id)(void*, uint64_t*) = DriverLibrary::Function{library.find("cuCtxGetId")};

  /// While any stream is being captured, CUDA refuses to allocate or load unless told that the
  /// call is unrelated.
  template <typename Function, typename... Arguments>
  int call_outside_capture(const Function& function, Arguments... arguments) const {
    int mode = relaxed_capture_mode;
    exchange_capture_mode(&mode);
    const int status = function(arguments...);
    exchange_capture_mode(&mode);
    return status;
  }

  void check_status(int status, const char* action,
                    ErrorCode code = ErrorCode::device_failure) const {
    if (status != 0) {
      const char* reason = nullptr;
      get_error_string(status, &reason);
      throw_error(status == out_of_memory ? ErrorCode::out_of_memory : code, "CUDA failed ", action,
                  ": ", reason != nullptr ? reason : "unknown error");
    }
  }
};

/// Loads the driver on first use.
const Driver& get_driver();

}  // namespace pixlathe::detail::cuda
