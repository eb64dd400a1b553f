// OpenCL 1.2, through the ICD loader.
#pragma once

#include "backend/device.h"

namespace pixlathe::detail {

/// The device for the caller's in-order cl_command_queue, which it retains.
Device& adopt_opencl_queue(void* queue);

}  // namespace pixlathe::detail
