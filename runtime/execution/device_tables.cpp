#include "execution/device_tables.h"

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "backend/device.h"
#include "backend/memory.h"
#include "base/buffer_view.h"
#include "pixlathe/target.h"
#include "plan/constant_table.h"

namespace pixlathe::detail {
namespace {

/// A program may create a stream for each frame.
constexpr size_t max_copy_count = 256;

}  // namespace

DeviceTables::View DeviceTables::get_or_upload(const ExecutionContext& context,
                                               const ConstantTable& table) {
  const BufferView host = table.get_view();
  if (!context.is_gpu()) {
    return {host, nullptr};
  }
  const auto make_view = [&](const Memory& memory) {
    View view{host, memory};
    view.device = context.device;
    view.base = memory.get();
    return view;
  };
  const auto upload_on = [&](void* stream) {
    View view = make_view(allocate(context, table.count_bytes()));
    context.device->upload(host.view_as_one_row(), view.view_as_one_row(), stream);
    return view;
  };
  const std::optional<uint64_t> stream_id = context.device->find_stream_id(context.stream);
  if (!stream_id) {
    // A graph gets a copy of its own, now: a captured upload would read the host's at each replay.
    View view = upload_on(context.device->get_private_stream());
    context.device->wait(context.device->get_private_stream());
    return view;
  }
  const std::scoped_lock lock(mutex_);
  for (const Copy& copy : copies_) {
    if (copy.table == &table && copy.device == context.device && copy.stream_id == *stream_id) {
      return make_view(copy.memory);
    }
  }
  View view = upload_on(context.stream);
  if (copies_.size() == max_copy_count) {
    copies_.erase(copies_.begin());
  }
  copies_.push_back({&table, context.device, *stream_id, view.memory});
  return view;
}

}  // namespace pixlathe::detail
