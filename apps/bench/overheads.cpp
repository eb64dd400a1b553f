#include "overheads.h"

#include <benchmark/benchmark.h>
#include <pixlathe/pixlathe.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "backend.h"
#include "cases.h"
#include "workload.h"

namespace pixlathe::bench {
namespace {

/// Times only the calls: a device catches up between batches, so that its queue never fills.
void add(const std::string& name, const Target& target, const Call& call, int batch = 1) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [=](benchmark::State& state) {
                                 call();
                                 for ([[maybe_unused]] auto round : state) {
                                   target.wait();
                                   state.SetIterationTime(measure_seconds([&] {
                                                            for (int k = 0; k < batch; ++k) {
                                                              call();
                                                            }
                                                          }) /
                                                          batch);
                                 }
                               })
      ->UseManualTime()
      ->Iterations(30)
      ->Unit(benchmark::kMicrosecond);
}

void add_transfers(const std::string& name, const Image& memory, const ImageView& host,
                   const Target& target) {
  std::memset(memory.data(), 1, static_cast<size_t>(memory.strides().row) * memory.height());
  const Image resident = upload(host, target);
  add("upload, " + name, target, [memory, host, resident] { copy(host, resident); });
  add("download, " + name, target, [memory, host, resident] { copy(resident, host); });
}

}  // namespace

void register_overheads(const Target& target) {
  for (BenchmarkCase benchmark_case :
       std::vector<BenchmarkCase>{{"gray"},
                                  {"gain"},
                                  {"select"},
                                  {"convolve", Format::rgb, Type::u8, 3},
                                  {"blur", Format::rgb, Type::u8, 5}}) {
    benchmark_case.size = {64, 64};
    add(
        "call, " + benchmark_case.name(), target,
        [work = std::make_shared<Workload>(benchmark_case, target)] { work->run(); }, 100);
  }
  if (!target.is_device()) {
    return;
  }
  for (const bool pinned : {false, true}) {
    const auto add_layout = [&](const std::string& name, int margin, Format format) {
      const Image memory = pinned ? Image::pinned(3840 + margin, 2160, format, Type::u8, target)
                                  : Image(3840 + margin, 2160, format);
      add_transfers((pinned ? "pinned 4K " : "pageable 4K ") + name, memory,
                    memory.region(margin / 2, 0, 3840, 2160), target);
    };
    add_layout("rgba", 0, Format::rgba);
    add_layout("rgba region", 6, Format::rgba);
    add_layout("rgbx", 0, Format::rgbx);
  }
  // Host images on either side of the threshold at which `auto` leaves the CPU.
  for (const int side : {7, 15, 31, 63}) {
    const BenchmarkCase benchmark_case{"convolve", Format::rgb, Type::u8, side};
    const auto work = std::make_shared<Workload>(benchmark_case, Target());
    for (const Target& where : {Target("cpu"), target, Target()}) {
      add("host images on " + where.name() + ", " + benchmark_case.name(), target,
          [=, kernel = Kernel(side, side, benchmark_case.make_weights())] {
            convolve(work->inputs()[0], kernel, work->output(), {}, where);
          });
    }
  }
}

}  // namespace pixlathe::bench
