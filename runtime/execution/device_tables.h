// The device copies of one plan's constant tables.
#pragma once

#include <mutex>
#include <vector>

#include "backend/memory.h"
#include "plan/constant_table.h"

namespace pixlathe::detail {

/// Threads may share it.
class DeviceTables {
 public:
  /// It shares the memory, which another thread may evict before the launch.
  struct View : BufferView {
    Memory memory;
  };

  /// `table`, which outlives this object, where a kernel in `context` can read it.
  [[nodiscard]] View get_or_upload(const ExecutionContext& context, const ConstantTable& table);

 private:
  struct Copy {
    const ConstantTable* table;
    const Device* device;
    uint64_t stream_id;  ///< An upload is ordered only with the stream that made it.
    Memory memory;
  };

  std::mutex mutex_;
  std::vector<Copy> copies_;  ///< Oldest first.
};

}  // namespace pixlathe::detail
