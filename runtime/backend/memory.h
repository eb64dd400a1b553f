// Allocation. Device memory is kept for reuse, because drivers make allocating and freeing wait.
#pragma once

#include <memory>

#include "base/buffer_view.h"

namespace pixlathe::detail {

using Memory = std::shared_ptr<void>;

/// On the host, or on the context's device. Released device memory is reused only on the same
/// stream, where the work that still reads it comes first. During graph capture it is new memory,
/// which the graph holds too.
Memory allocate(const ExecutionContext& context, size_t bytes);
Memory allocate_pinned(Device& device, size_t bytes);

/// Frees the device memory that is kept for reuse.
void clear_memory_cache();

}  // namespace pixlathe::detail
