// Copying samples between any two layouts, within a device or between it and the host.
#pragma once

#include "base/buffer_view.h"

namespace pixlathe::detail {

/// Copies on this thread, or on the context's stream; one that involves the host waits until done.
/// Strides may be negative where both views are on the host. An X in `to` keeps its value.
void transfer(const ExecutionContext& context, const BufferView& from, const BufferView& to);

/// The same, on the CPU's threads if both views are on the host.
void parallel_transfer(const ExecutionContext& context, const BufferView& from,
                       const BufferView& to);

/// Overwrites the last channel of the flat rows `output` with that of `source`, whose type may be
/// narrower.
void copy_last_channel(const ExecutionContext& context, const BufferView& source,
                       const BufferView& output);

}  // namespace pixlathe::detail
