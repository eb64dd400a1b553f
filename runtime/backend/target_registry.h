// The targets of this build, and their devices on this machine.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "pixlathe/target.h"

namespace pixlathe::detail {

/// The context for a name that Target's constructor takes. Throws if it cannot run here.
ExecutionContext open_target(std::string_view name);

std::vector<TargetInfo> describe_targets();

/// The best CPU target that this machine runs.
ExecutionContext get_best_cpu();

/// The first GPU that starts, if any does. A CPU behind OpenCL does not count.
std::optional<ExecutionContext> find_best_gpu();

/// Whether this process has started a GPU already.
bool is_gpu_started();

}  // namespace pixlathe::detail
