#include "support/launch_recorder.h"

#include <pixlathe/pixlathe.h>

#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "backend/launch.h"

namespace pixlathe::test {

NameSet record_variants(const Target& target, const std::function<void()>& work) {
  static std::mutex mutex;
  static NameSet variants;
  static Target recorded_target;
  variants.clear();
  recorded_target = target;
  detail::set_launch_observer(
      [](const detail::ExecutionContext& context, const char* variant_name) {
        const std::scoped_lock lock(mutex);
        if (Target(context) == recorded_target) {
          variants.insert(variant_name);
        }
      });
  work();
  detail::set_launch_observer(nullptr);
  return std::exchange(variants, {});
}

NameSet record_kernels(const Target& target, const std::function<void()>& work) {
  NameSet kernels;
  for (const std::string& variant : record_variants(target, work)) {
    kernels.insert(variant.substr(0, variant.find('(')));
  }
  return kernels;
}

}  // namespace pixlathe::test
