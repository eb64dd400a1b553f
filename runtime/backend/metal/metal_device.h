// Metal. Buffers are in shared storage, so a transfer is a wait and a memcpy.
#pragma once

#include "backend/device.h"

namespace pixlathe::detail {

/// The device for the caller's MTLCommandQueue, which it retains.
Device& adopt_metal_queue(void* queue);

}  // namespace pixlathe::detail
