// CUDA, through the driver alone.
#pragma once

#include "backend/device.h"

namespace pixlathe::detail {

/// The device for a CUcontext that the caller owns, and may destroy between calls.
Device& adopt_cuda_context(void* context);

}  // namespace pixlathe::detail
