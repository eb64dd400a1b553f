#include "generated_libraries.h"

#include <HalideBuffer.h>
#include <pixlathe/pixlathe.h>
#include <stdlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <iomanip>
#include <ios>
#include <map>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "backend.h"
#include "cases.h"
#include "halide_buffer.h"
#include "library_list.h"
#include "workload.h"

namespace pixlathe::bench {
namespace {

constexpr double max_time_ratio = 1.15;

/// A case's images as Halide buffers, and a generated function's call on them.
class GeneratedWorkload {
 public:
  GeneratedWorkload(const GeneratedLibrary& library, const BenchmarkCase& benchmark_case,
                    const Workload& host)
      : output_(make_buffer(host.output())), kernel_(benchmark_case.taps, benchmark_case.taps) {
    for (const ImageView& input : host.inputs()) {
      inputs_.push_back(make_buffer(input));
    }
    std::ranges::copy(benchmark_case.make_weights(), kernel_.begin());
    const size_t type_index = benchmark_case.type == Type::f32 ? 1 : 0;
    const auto sigma = static_cast<float>(benchmark_case.get_blur_sigma());
    const int taps = benchmark_case.taps;
    const std::map<std::string, std::function<int()>> calls{
        {"gray", [=, this] { return library.gray(inputs_[0], 9798, 19235, 3735, false, output_); }},
        {"gain", [=, this] { return library.gain[1](inputs_[0], inputs_[1], false, output_); }},
        {"select",
         [=, this] { return library.select(inputs_[0], inputs_[1], inputs_[2], 127, output_); }},
        {"convolve",
         [=, this] {
           return library.convolve.at(type_index)(inputs_[0], kernel_, 0, 0, 0, false, output_);
         }},
        {"blur",
         [=, this] {
           return library.blur.at(type_index)(inputs_[0], sigma, taps, 0, 0, false, output_);
         }},
        {"resize", [=, this] { return library.resize.at(type_index)(inputs_[0], output_); }},
        {"square-blur", [=, this] {
           return library.square_blur(inputs_[0], sigma, taps, false, false, output_);
         }}};
    call_ = calls.at(benchmark_case.operation);
  }
  GeneratedWorkload(const GeneratedWorkload&) = delete;
  GeneratedWorkload& operator=(const GeneratedWorkload&) = delete;
  ~GeneratedWorkload() = default;

  void run() const { call_(); }
  void wait() { output_.device_sync(); }
  void download_output() { output_.copy_to_host(); }

 private:
  std::vector<Buffer> inputs_;
  Buffer output_;
  Halide::Runtime::Buffer<float> kernel_;
  std::function<int()> call_;
};

std::vector<BenchmarkCase> make_cases(bool is_gpu) {
  std::vector<BenchmarkCase> cases;
  for (const Size size : {Size{3840, 2160}, Size{1008, 751}}) {
    std::vector<BenchmarkCase> group = make_headline_cases(is_gpu);
    group.push_back({"resize"});
    for (BenchmarkCase& benchmark_case : group) {
      benchmark_case.size = size;
      if (benchmark_case.operation != "square") {
        cases.push_back(benchmark_case);
      }
    }
  }
  return cases;
}

const GeneratedLibrary& find_library(const Target& target) {
  const std::string name = target.name();
  for (const TargetInfo& info : list_targets()) {
    if (info.name == name && name.starts_with("opencl")) {
      // Halide's runtime would take the first platform. The detail is "device (platform)".
      const std::string platform = info.detail.substr(info.detail.rfind(" (") + 2);
      setenv("HL_OCL_PLATFORM_NAME", platform.substr(0, platform.size() - 1).c_str(), 0);
    }
  }
  const auto* library = std::ranges::find(generated_libraries, name.substr(0, name.find(':')),
                                          &GeneratedLibrary::target_name);
  if (library == generated_libraries.end()) {
    throw std::runtime_error("the benchmark was built without a generated library for " + name);
  }
  return *library;
}

}  // namespace

int report_generated_libraries(const Target& target, int round_count, std::ostream& out) {
  const GeneratedLibrary& library = find_library(target);
  out << "| Case | C++ API, us | Generated, us | Ratio | Same bytes | Met "
         "|\n|---|--:|--:|--:|---|---|\n"
      << std::fixed;
  int miss_count = 0;
  for (const BenchmarkCase& benchmark_case : make_cases(target.is_device())) {
    const Rotation api_sets = make_rotation(benchmark_case, target);
    // On a CPU, both interfaces run on the same memory.
    const Workload host_copy(benchmark_case, Target("cpu"));
    std::deque<GeneratedWorkload> generated_sets;
    for (const Workload& set : *api_sets) {
      generated_sets.emplace_back(library, benchmark_case, target.is_device() ? host_copy : set)
          .run();
    }
    generated_sets.front().download_output();
    const Image generated_output =
        download((target.is_device() ? host_copy : api_sets->front()).output());

    const int call_count = target.is_device() ? batch_calls : static_cast<int>(api_sets->size());
    const std::array timers{
        make_batch_timer([&] { target.wait(); },
                         [&](int index) { api_sets->at(index % api_sets->size()).run(); },
                         call_count),
        make_batch_timer([&] { generated_sets.back().wait(); },
                         [&](int index) { generated_sets.at(index % generated_sets.size()).run(); },
                         call_count)};
    std::array<std::vector<double>, 2> seconds;
    for (int round = 0; round < round_count; ++round) {
      seconds[1].push_back(timers[1]());
      seconds[0].push_back(timers[0]());
    }
    const double api_seconds = get_quantile(seconds[0], 0.5);
    const double generated_seconds = get_quantile(seconds[1], 0.5);
    const bool is_same =
        find_largest_difference(generated_output, download(api_sets->front().output())) == 0;
    const bool is_met = is_same && generated_seconds <= max_time_ratio * api_seconds;
    miss_count += is_met ? 0 : 1;
    out << "| " << benchmark_case.name() << " | " << std::setprecision(1) << 1e6 * api_seconds
        << " | " << 1e6 * generated_seconds << " | " << std::setprecision(2)
        << generated_seconds / api_seconds << "x | " << (is_same ? "yes" : "NO") << " | "
        << (is_met ? "yes" : "NO") << " |\n";
  }
  return miss_count;
}

}  // namespace pixlathe::bench
