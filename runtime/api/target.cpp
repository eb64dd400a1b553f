#include "pixlathe/target.h"

#include <string>
#include <string_view>
#include <vector>

#include "backend/device.h"
#include "backend/fork_state.h"
#include "backend/memory.h"
#include "backend/target_registry.h"
#include "base/throw_error.h"
#include "built_targets.h"
#include "execution/plan_cache.h"
#include "execution/thread_pool.h"

namespace pixlathe {

using namespace detail;

Target::Target(std::string_view name)
    : context_(translate_bad_alloc([&] { return open_target(name); })) {}

Target Target::cuda(int device, void* stream) {
  ExecutionContext context = Target("cuda:" + std::to_string(device)).context_;
  context.stream = stream;
  return Target(context);
}

std::string Target::name() const {
  if (context_.target_index < 0) {
    return "auto";
  }
  return is_device() ? context_.device->get_name()
                     : std::string(built_targets.at(context_.target_index).name);
}

void Target::wait() const {
  if (is_device()) {
    check_not_forked();
    context_.device->wait(context_.stream);
  }
}

std::vector<TargetInfo> list_targets() { return translate_bad_alloc(describe_targets); }

void set_thread_count(int count) {
  require(count >= 0 && count <= max_threads, "count is ", count, ", but must be 0 to ",
          max_threads);
  set_default_thread_count(count);
}

int thread_count() { return translate_bad_alloc(get_thread_count); }

void release_cached_memory() {
  clear_plan_cache();
  clear_memory_cache();
}

}  // namespace pixlathe
