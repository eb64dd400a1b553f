#include "results.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <ostream>
#include <string>
#include <vector>

#include "cases.h"

namespace pixlathe::bench {
namespace {

constexpr double copy_goal = 0.9;
constexpr double max_variation_cost = 2;
/// What a call costs whatever its size, which the variation check leaves aside.
constexpr double launch_seconds = 10e-6;

struct GoalResult {
  const Result* result;
  double margin;  ///< 1 or more meets the goal.
  std::string goal;
};

std::string format_fixed(double value, int digits) { return std::format("{:.{}f}", value, digits); }

GoalResult evaluate_goal(const Result& result, const std::vector<Result>& all, bool gpu,
                         double peer_goal) {
  const BenchmarkCase& benchmark_case = result.benchmark_case;
  const double speedup = result.peer / result.ours;
  const auto named = [&](const std::string& name) {
    const auto found = std::ranges::find(
        all, name, [](const Result& other) { return other.benchmark_case.name(); });
    return found == all.end() ? nullptr : &*found;
  };
  if (const Result* nearest = named(benchmark_case.nearest)) {
    const double cost = std::max(result.ours - launch_seconds, 1e-9) /
                        static_cast<double>(result.bytes) /
                        (nearest->ours / static_cast<double>(nearest->bytes));
    return {&result, gpu ? max_variation_cost / cost : std::min(max_variation_cost / cost, speedup),
            "variation " + format_fixed(cost, 1) + "x"};
  }
  if (peer_goal > 0) {
    return {&result, speedup / peer_goal, format_fixed(peer_goal, 1) + "x"};
  }
  const Result* square =
      named(BenchmarkCase{.operation = "square", .size = benchmark_case.size}.name());
  if (!gpu && benchmark_case.operation == "square-blur" && benchmark_case.taps == 0 &&
      square != nullptr) {
    return {&result, 3 * square->ours / result.ours, "3x square's time"};
  }
  return {&result, std::max(speedup / benchmark_case.goal, result.copy / result.ours / copy_goal),
          format_fixed(benchmark_case.goal, 1) + "x"};
}

}  // namespace

int report(const std::vector<Result>& results, bool gpu, double peer_goal, std::ostream& out) {
  std::vector<GoalResult> goal_results;
  goal_results.reserve(results.size());
  for (const Result& result : results) {
    goal_results.push_back(evaluate_goal(result, results, gpu, peer_goal));
  }
  std::ranges::sort(goal_results, {}, &GoalResult::margin);

  const auto time = [&](double seconds) {
    return gpu ? format_fixed(seconds * 1e6, 1) : format_fixed(seconds * 1e3, 2);
  };
  const char* unit = gpu ? "us" : "ms";
  out << "| Case | pixlathe, " << unit << " | Spread | Peer, " << unit
      << " | Ratio | Of copy | Goal | Met |" << (gpu ? " First call, ms |" : "")
      << "\n|---|--:|--:|--:|--:|--:|---|---|" << (gpu ? "--:|" : "") << '\n';
  for (const auto& [result, margin, goal] : goal_results) {
    const bool has_peer = result->peer > 0;
    out << "| " << result->benchmark_case.name() << " | " << time(result->ours) << " | "
        << format_fixed(100 * result->spread, 0) << "% | " << (has_peer ? time(result->peer) : "")
        << " | " << (has_peer ? format_fixed(result->peer / result->ours, 2) + "x" : "") << " | "
        << format_fixed(100 * result->copy / result->ours, 0) << "% | " << goal << " | "
        << (margin >= 1 ? "yes" : "NO") << " |"
        << (gpu ? " " + format_fixed(result->first_call * 1e3, 0) + " |" : "") << '\n';
  }
  const auto misses = std::ranges::count_if(
      goal_results, [](const GoalResult& goal_result) { return goal_result.margin < 1; });
  out << '\n'
      << std::ssize(goal_results) - misses << " of " << goal_results.size()
      << " cases meet their goal.\n";
  return static_cast<int>(misses);
}

}  // namespace pixlathe::bench
