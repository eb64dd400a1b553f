#include "backend/target_registry.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "backend/cpu_features.h"
#include "backend/device.h"
#include "backend/fork_state.h"
#include "base/throw_error.h"
#include "built_targets.h"
#include "pixlathe/error.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {
namespace {

constexpr int target_count = static_cast<int>(built_targets.size());

std::atomic<bool> has_started_gpu{false};

/// The index of the first built target of `api`, or target_count.
constexpr int find_first_target(Api api) {
  return static_cast<int>(std::ranges::find(built_targets, api, &BuiltTarget::api) -
                          built_targets.begin());
}

bool is_cpu(int target_index) { return built_targets.at(target_index).api == Api::cpu; }

template <Api api>
const std::vector<Device*>& get_cached_devices() {
  // Never destroyed: images in other static objects may outlive it.
  static const auto* devices = [] {
    // Only the backends of this build's targets are compiled.
    if constexpr (find_first_target(api) < target_count) {
      return new std::vector(enumerate_devices<api>());
    } else {
      return new std::vector<Device*>;
    }
  }();
  return *devices;
}

struct Backend {
  Api api;
  std::string_view name;
  const std::vector<Device*>& (*get_devices)();
};

constexpr std::array backends{Backend{Api::cuda, "cuda", get_cached_devices<Api::cuda>},
                              Backend{Api::opencl, "opencl", get_cached_devices<Api::opencl>},
                              Backend{Api::metal, "metal", get_cached_devices<Api::metal>}};

const std::vector<Device*>& get_devices(int target_index) {
  check_not_forked();
  const Backend& backend =
      *std::ranges::find(backends, built_targets.at(target_index).api, &Backend::api);
  const std::vector<Device*>& devices = backend.get_devices();
  if (devices.empty()) {
    throw_error(ErrorCode::target_unavailable, "this program was linked with pixlathe::without_",
                backend.name);
  }
  return devices;
}

/// Throws with the reason alone if the target cannot run.
ExecutionContext open_context(int target_index, int device_index) {
  if (is_cpu(target_index)) {
    const std::string missing =
        find_missing_cpu_feature(built_targets.at(target_index).halide_target);
    if (!missing.empty()) {
      throw_error(ErrorCode::target_unavailable, "this CPU lacks ", missing);
    }
    return {target_index};
  }
  const std::vector<Device*>& devices = get_devices(target_index);
  if (device_index < 0 || device_index >= std::ssize(devices)) {
    throw_error(ErrorCode::target_unavailable, "its devices are numbered 0 to ",
                devices.size() - 1);
  }
  Device* device = devices[device_index];
  device->check_usable();
  device->start();
  if (device->is_gpu()) {
    has_started_gpu = true;
  }
  return {target_index, device};
}

ExecutionContext open_named_context(std::string_view name, int target_index, int device_index) {
  try {
    return open_context(target_index, device_index);
  } catch (const Error& error) {
    throw_error(error.code(), "target ", name, " cannot run here: ", error.what());
  }
}

[[noreturn]] void throw_unknown_target(std::string_view name,
                                       ErrorCode code = ErrorCode::invalid_argument) {
  std::string names = "auto, cpu";
  for (const BuiltTarget& target : built_targets) {
    names.append(", ").append(target.name);
  }
  throw_error(code, "target ", name, " is not in this build, which has ", names);
}

TargetInfo describe_device(const std::string& name, const Device& device) {
  try {
    device.check_usable();
    return {name, true, device.get_description()};
  } catch (const Error& error) {
    return {name, false, error.what()};
  }
}

}  // namespace

ExecutionContext open_target(std::string_view name) {
  if (name == "auto") {
    return {};
  }
  if (name == "cpu" || name == "host") {
    return get_best_cpu();
  }
  const std::string_view stem = name.substr(0, name.find(':'));
  int device_index = 0;
  if (stem != name) {
    const char* end = name.data() + name.size();
    const auto [rest, error] = std::from_chars(name.data() + stem.size() + 1, end, device_index);
    if (error != std::errc() || rest != end) {
      throw_unknown_target(name);
    }
  }
  for (int index = 0; index < target_count; ++index) {
    if (built_targets.at(index).name == stem && (stem == name || !is_cpu(index))) {
      return open_named_context(name, index, device_index);
    }
  }
  // A build that gives its GPU targets other names still accepts the API's name.
  const auto* backend = std::ranges::find(backends, stem, &Backend::name);
  if (backend == backends.end()) {
    throw_unknown_target(name);
  }
  if (find_first_target(backend->api) == target_count) {
    throw_unknown_target(name, ErrorCode::target_unavailable);
  }
  return open_named_context(name, find_first_target(backend->api), device_index);
}

std::vector<TargetInfo> describe_targets() {
  std::vector<TargetInfo> targets;
  for (int index = 0; index < target_count; ++index) {
    const std::string name(built_targets.at(index).name);
    try {
      if (is_cpu(index)) {
        const bool is_best = open_context(index, 0) == get_best_cpu();
        targets.push_back({name, true, is_best ? "this CPU; what 'cpu' means here" : "this CPU"});
        continue;
      }
      for (int device_index = 0; const Device* device : get_devices(index)) {
        targets.push_back(describe_device(name + ":" + std::to_string(device_index++), *device));
      }
    } catch (const Error& error) {
      targets.push_back({name, false, error.what()});
    }
  }
  return targets;
}

ExecutionContext get_best_cpu() {
  static const int best_index = [] {
    int index = target_count - 1;
    while (index >= 0 &&
           !(is_cpu(index) &&
             find_missing_cpu_feature(built_targets.at(index).halide_target).empty())) {
      --index;
    }
    return index;
  }();
  return best_index >= 0 ? ExecutionContext{best_index}
                         : open_named_context("cpu", find_first_target(Api::cpu), 0);
}

std::optional<ExecutionContext> find_best_gpu() {
  static const std::optional<ExecutionContext> best = []() -> std::optional<ExecutionContext> {
    for (int index = 0; index < target_count; ++index) {
      try {
        if (!is_cpu(index) && get_devices(index).front()->is_gpu()) {
          return open_context(index, 0);
        }
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next API may have one.
      }
    }
    return {};
  }();
  return is_forked_from_driver() ? std::nullopt : best;
}

bool is_gpu_started() { return has_started_gpu; }

}  // namespace pixlathe::detail
