// The OpenCL functions that pixlathe calls, from the ICD loader.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>           // IWYU pragma: export
#include <CL/cl_platform.h>  // IWYU pragma: export

#include "backend/driver_library.h"

namespace pixlathe::detail::opencl {

struct Driver {
  DriverLibrary library{"libOpenCL.so.1", "OpenCL loader"};
  decltype(&clGetPlatformIDs) get_platforms = library["clGetPlatformIDs"];
  decltype(&clGetDeviceIDs) get_devices = library["clGetDeviceIDs"];
  decltype(&clGetPlatformInfo) get_platform_info = library["clGetPlatformInfo"];
  decltype(&clGetDeviceInfo) get_device_info = library["clGetDeviceInfo"];
  decltype(&clGetCommandQueueInfo) get_queue_info = library["clGetCommandQueueInfo"];
  decltype(&clCreateContext) create_context = library["clCreateContext"];
  decltype(&clCreateCommandQueue) create_queue = library["clCreateCommandQueue"];
  decltype(&clRetainCommandQueue) retain_queue = library["clRetainCommandQueue"];
  decltype(&clCreateBuffer) create_buffer = library["clCreateBuffer"];
  decltype(&clCreateProgramWithSource) create_program = library["clCreateProgramWithSource"];
  decltype(&clEnqueueMigrateMemObjects) migrate = library["clEnqueueMigrateMemObjects"];
  decltype(&clEnqueueMapBuffer) map = library["clEnqueueMapBuffer"];
  decltype(&clEnqueueUnmapMemObject) unmap = library["clEnqueueUnmapMemObject"];
  decltype(&clEnqueueWriteBufferRect) write = library["clEnqueueWriteBufferRect"];
  decltype(&clEnqueueReadBufferRect) read = library["clEnqueueReadBufferRect"];
  decltype(&clReleaseMemObject) release = library["clReleaseMemObject"];
  decltype(&clFinish) finish = library["clFinish"];
};

/// Loads the ICD loader on first use.
const Driver& get_driver();

inline bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
}

inline void check_status(cl_int status, const char* action,
                         ErrorCode code = ErrorCode::device_failure) {
  if (status != CL_SUCCESS) {
    throw_error(is_out_of_memory(status) ? ErrorCode::out_of_memory : code, "OpenCL failed ",
                action, is_out_of_memory(status) ? ": out of memory" : "", " (error ", status, ")");
  }
}

/// One fixed-size value from one of the clGet...Info functions.
template <typename Value, typename GetInfo, typename Object>
Value query_value(GetInfo* get_info, Object object, cl_uint name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a value may be a handle.
  get_info(object, name, sizeof value, &value, nullptr);
  return value;
}

}  // namespace pixlathe::detail::opencl
