// Launches one variant of a generated kernel.
#pragma once

#include "backend/launch.h"
#include "base/throw_error.h"
#include "built_targets.h"
#include "plan/variants.h"

namespace pixlathe::detail {

/// The caller includes kernels/<kernel>.h, which links that kernel's variants.
template <typename Key, typename... Arguments>
void run_kernel(const ExecutionContext& context, const Key& key, const Arguments&... arguments) {
  const std::optional<size_t> index = find_variant(key, context.is_gpu());
  if (!index) {
    throw_error(ErrorCode::target_unavailable, "target ",
                built_targets.at(context.target_index).name, " has no kernel variant ",
                describe_key(key));
  }
  Launch(context, kernels::Variants<Key>::list[*index].name)
      .run(kernels::Functions<Key>::tables[context.target_index][*index], arguments...);
}

}  // namespace pixlathe::detail
