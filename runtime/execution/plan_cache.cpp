#include "execution/plan_cache.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <variant>

#include "plan/filter_request.h"
#include "plan/planner.h"

namespace pixlathe::detail {
namespace {

constexpr size_t max_plan_count = 256;
constexpr size_t max_cached_bytes = 16 << 20;

/// Most recently used first; the unused entries at the end are null.
using Plans = std::array<std::shared_ptr<const CachedPlan>, max_plan_count>;

/// A union never destroys its member, so calls from atexit() and static destructors still work.
constinit union Storage {
  constexpr Storage() : cache() {}
  ~Storage() {}  // NOLINT(modernize-use-equals-default): that would be deleted.

  struct {
    std::mutex mutex;
    Plans plans;
  } cache;
} storage;

constexpr auto& cache = storage.cache;

[[gnu::constructor]] void register_fork_handlers() {
  const auto unlock = [] { cache.mutex.unlock(); };
  pthread_atfork([] { cache.mutex.lock(); }, unlock, unlock);
}

/// Unloading a shared object would otherwise leak its plans.
[[gnu::destructor]] void free_plans() { clear_plan_cache(); }

std::shared_ptr<const CachedPlan> find_plan(const FilterRequest& request) {
  FilterRequest key = request;
  const std::scoped_lock lock(cache.mutex);
  for (auto* entry = cache.plans.begin(); entry != cache.plans.end() && *entry; ++entry) {
    key.geometry =
        (*entry)->plan.depends_on_geometry() ? request.geometry : (*entry)->request.geometry;
    if (key == (*entry)->request) {
      std::rotate(cache.plans.begin(), entry, entry + 1);
      return cache.plans.front();
    }
  }
  return nullptr;
}

void insert_plan(const std::shared_ptr<const CachedPlan>& plan) {
  Plans evicted;  // Destroyed after the lock is released, since that may call a driver.
  const std::scoped_lock lock(cache.mutex);
  std::ranges::rotate(cache.plans, cache.plans.end() - 1);
  evicted.front() = std::exchange(cache.plans.front(), plan);
  size_t total_bytes = plan->byte_count;
  for (size_t index = 1; index < max_plan_count && cache.plans.at(index); ++index) {
    total_bytes += cache.plans.at(index)->byte_count;
    if (total_bytes > max_cached_bytes) {
      evicted.at(index).swap(cache.plans.at(index));
    }
  }
}

}  // namespace

CachedPlan::CachedPlan(const FilterRequest& request)
    : request(request), plan(plan_filter(request)), byte_count(plan.count_bytes()) {
  if (const auto* correlation = std::get_if<Correlation>(&request.filter)) {
    byte_count += correlation->weights->count_bytes();
  }
}

std::shared_ptr<const CachedPlan> get_plan(const FilterRequest& request) {
  std::shared_ptr<const CachedPlan> plan = find_plan(request);
  if (!plan) {
    plan = std::make_shared<const CachedPlan>(request);
    insert_plan(plan);
  }
  return plan;
}

void clear_plan_cache() {
  Plans evicted;
  const std::scoped_lock lock(cache.mutex);
  evicted.swap(cache.plans);
}

}  // namespace pixlathe::detail
