// pixlathe_bench: pixlathe's public API beside a peer and a plain copy. See docs/performance.md.
#include <benchmark/benchmark.h>
#include <pixlathe/pixlathe.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "backend.h"
#include "cases.h"
#include "generated_libraries.h"
#include "overheads.h"
#include "results.h"
#include "scaling.h"
#include "workload.h"

namespace pixlathe::bench {
namespace {

struct Settings {
  std::string target = "cpu";
  std::string python = "python3";
  std::string script = PIXLATHE_OPENCV_PEER;
  std::string only = ".";
  int threads = 0;
  int rounds = 9;
  bool headline = false;
  bool gated = false;
  bool overheads = false;
  bool scaling = false;
  bool generated = false;
};

/// Against the CPU target, and against the peer, which rounds and cuts its Gaussians its own way.
void check_output(const BenchmarkCase& benchmark_case, const TimerSet& timers,
                  const Target& target) {
  const Image ours = timers.our_output();
  if (timers.peer_output && find_largest_difference(ours, timers.peer_output()) > 4.01 / 255) {
    throw std::runtime_error("the result differs from the peer's");
  }
  if (target.is_device()) {
    const Workload on_cpu(benchmark_case, Target("cpu"));
    on_cpu.run();
    if (find_largest_difference(ours, on_cpu.output()) >
        (benchmark_case.type == Type::u8 ? 0 : 4e-5)) {
      throw std::runtime_error("the result differs from the CPU's");
    }
  }
}

/// Each round times the peer, the copy and pixlathe in turn, so that all three meet the same noise.
Result measure(benchmark::State& state, const BenchmarkCase& benchmark_case,
               BenchmarkBackend& backend, const Target& target) {
  const TimerSet timers = backend.prepare(benchmark_case);
  Result result{benchmark_case, timers.bytes, measure_seconds(timers.ours)};
  std::vector<double> ours;
  std::vector<double> copies;
  std::vector<std::vector<double>> peers(timers.peers.size());
  for ([[maybe_unused]] auto round : state) {
    for (size_t variant = 0; variant < peers.size(); ++variant) {
      // A slow peer needs few rounds for its time to be plain.
      if (peers[variant].empty() ||
          peers[variant].back() * static_cast<double>(peers[variant].size()) < 0.5) {
        peers[variant].push_back(timers.peers[variant]());
      }
    }
    copies.push_back(timers.copy());
    ours.push_back(timers.ours());
    state.SetIterationTime(ours.back());
  }
  check_output(benchmark_case, timers, target);
  result.ours = get_quantile(ours, 0.5);
  result.spread = (get_quantile(ours, 0.75) - get_quantile(ours, 0.25)) / result.ours;
  result.copy = get_quantile(copies, 0.5);
  for (const auto& times : peers) {
    const double median = get_quantile(times, 0.49);
    result.peer = result.peer > 0 ? std::min(result.peer, median) : median;
  }
  return result;
}

std::unique_ptr<BenchmarkBackend> make_backend(const Target& target, const Settings& settings) {
  if (!target.is_device()) {
    return make_cpu_backend(target, settings.python, settings.script);
  }
#ifdef PIXLATHE_HAS_NPP
  if (target.name().starts_with("cuda")) {
    return make_cuda_backend(target);
  }
#endif
  return make_device_backend(target);
}

int run(const Settings& settings) {
  set_thread_count(settings.threads);
  const Target target(settings.target);
  if (settings.scaling) {
    return report_scaling(target, std::cout) > 0 ? 1 : 0;
  }
  if (settings.generated) {
    return report_generated_libraries(target, settings.rounds, std::cout) > 0 ? 1 : 0;
  }
  if (settings.overheads) {
    register_overheads(target);
    benchmark::RunSpecifiedBenchmarks(settings.only);
    return 0;
  }
  const bool gpu = target.is_device();
  std::vector<BenchmarkCase> cases =
      settings.headline ? make_headline_cases(gpu) : make_goal_cases(gpu);
  if (!settings.headline && !settings.gated) {
    std::ranges::copy(make_variation_cases(gpu), std::back_inserter(cases));
  }
  // Only host and CUDA memory can be given another layout.
  std::erase_if(cases, [&](const BenchmarkCase& benchmark_case) {
    return gpu && !target.name().starts_with("cuda") &&
           (benchmark_case.layout == Layout::dense || benchmark_case.layout == Layout::planar);
  });

  const std::unique_ptr<BenchmarkBackend> backend = make_backend(target, settings);
  std::vector<Result> results;
  int failures = 0;
  for (const BenchmarkCase& benchmark_case : cases) {
    benchmark::RegisterBenchmark(
        benchmark_case.name().c_str(),
        [&](benchmark::State& state) {
          try {
            results.push_back(measure(state, benchmark_case, *backend, target));
          } catch (const std::exception& error) {
            ++failures;
            state.SkipWithError(error.what());
          }
        })
        ->UseManualTime()
        ->Iterations(settings.rounds)
        ->Unit(benchmark::kMicrosecond);
  }
  // Progress goes to standard error, so that standard output is the table alone.
  benchmark::ConsoleReporter progress(benchmark::ConsoleReporter::OO_None);
  progress.SetOutputStream(&std::cerr);
  benchmark::RunSpecifiedBenchmarks(&progress, settings.only);

  std::cout << "Target " << target.name() << ", " << thread_count()
            << " CPU threads; peer: " << backend->get_peer_name() << ".\n\n";
  constexpr double within_a_quarter = 0.8;
  const int misses =
      report(results, gpu, target.name().starts_with("opencl") ? within_a_quarter : 0, std::cout);
  return failures > 0 || (settings.headline && misses > 0) ? 1 : 0;
}

}  // namespace
}  // namespace pixlathe::bench

int main(int argc, char** argv) try {
  pixlathe::bench::Settings settings;
  CLI::App app(
      "Times pixlathe beside its peer and a plain copy, and prints the cases worst first.");
  app.option_defaults()->always_capture_default();
  app.add_option("--target", settings.target, "A name from `pixlathe targets`");
  app.add_option("--threads", settings.threads, "CPU threads for all contenders; 0 for all");
  app.add_option("--only", settings.only, "A regular expression for the cases to run");
  app.add_option("--rounds", settings.rounds, "Timings of each case")->check(CLI::PositiveNumber);
  app.add_option("--python", settings.python, "A Python that has OpenCV");
  app.add_option("--opencv-peer", settings.script, "The script that runs OpenCV");
  app.add_flag("--headline", settings.headline, "Only the headline cases; exit 1 if one misses");
  app.add_flag("--gated", settings.gated, "Leave out the variation check");
  app.add_flag("--overheads", settings.overheads, "The cost of a call and of the bus instead");
  app.add_flag("--scaling", settings.scaling, "200 megapixels against 20 instead");
  app.add_flag("--generated", settings.generated,
               "The generated libraries against the C++ API instead");
  CLI11_PARSE(app, argc, argv);
  int no_arguments = 1;
  benchmark::Initialize(&no_arguments, argv);
  return pixlathe::bench::run(settings);
} catch (const std::exception& error) {
  std::cerr << "pixlathe_bench: " << error.what() << '\n';
  return 1;
}
