#include "plan/filter_plan.h"

#include <cstddef>
#include <string>
#include <variant>

#include "plan/variants.h"

namespace pixlathe::detail {
namespace {

template <typename Key>
size_t count_route_bytes(const FusedPlan<Key>& plan) {
  return plan.taps.count_bytes();
}

size_t count_route_bytes(const MultiPassPlan& plan) {
  size_t bytes = 0;
  for (const ResamplingPass& pass : plan.passes) {
    bytes += 2 * sizeof(int) * pass.filter.get_output_count() + pass.taps.starts.count_bytes() +
             pass.taps.weights.count_bytes();
  }
  return bytes;
}

template <typename Key>
std::string describe_route(const FusedPlan<Key>& plan) {
  return describe_key(plan.key);
}

std::string describe_route(const MultiPassPlan& plan) {
  std::string text;
  for (const ResamplingPass& pass : plan.passes) {
    text.append(text.empty() ? "passes(" : ",").append(describe_field(pass.arithmetic));
  }
  return text + ")";
}

}  // namespace

size_t FilterPlan::count_bytes() const {
  return std::visit([](const auto& plan) { return count_route_bytes(plan); }, route);
}

std::string FilterPlan::describe() const {
  return std::visit([](const auto& plan) { return describe_route(plan); }, route) +
         (merges_alpha ? " + merge" : "");
}

}  // namespace pixlathe::detail
