#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend.h"
#include "cases.h"
#include "workload.h"

namespace pixlathe::bench {
namespace {

Timer make_batch_timer(const Target& target, const std::function<void(int)>& call) {
  return bench::make_batch_timer([target] { target.wait(); }, call, batch_calls);
}

Timer make_rotation_timer(const Target& target, const Rotation& sets) {
  return make_batch_timer(target, [sets](int k) { sets->at(k % sets->size()).run(); });
}

class DeviceBackend final : public BenchmarkBackend {
 public:
  explicit DeviceBackend(const Target& target) : target_(target) {
    for (const TargetInfo& info : list_targets()) {
      if (info.usable && info.name == "cuda:0" && target.name() != info.name) {
        cuda_ = Target(info.name);
      }
    }
  }

  [[nodiscard]] std::string get_peer_name() const override {
    return cuda_ ? "pixlathe on CUDA" : "none";
  }

  TimerSet prepare(const BenchmarkCase& benchmark_case) override {
    const Rotation sets = make_rotation(benchmark_case, target_);
    const size_t bytes = sets->front().bytes();
    constexpr int row = 1 << 14;
    std::vector<Image> plain;
    plain.reserve(2 * sets->size());
    for (size_t k = 0; k < 2 * sets->size(); ++k) {
      plain.emplace_back(row, static_cast<int>(bytes / 2 / row) + 1, Format::gray, Type::u8,
                         target_);
    }
    TimerSet timers{make_rotation_timer(target_, sets),
                    make_batch_timer(target_,
                                     [plain](int k) {
                                       copy(plain[2UL * k % plain.size()],
                                            plain[(2UL * k + 1) % plain.size()]);
                                     }),
                    {},
                    [sets] { return download(sets->front().output()); },
                    {},
                    bytes};
    if (cuda_) {
      const Rotation peer = make_rotation(benchmark_case, *cuda_);
      timers.peers = {make_rotation_timer(*cuda_, peer)};
      timers.peer_output = [peer] { return download(peer->front().output()); };
    }
    return timers;
  }

 private:
  Target target_;
  std::optional<Target> cuda_;
};

}  // namespace

double measure_seconds(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Timer make_batch_timer(const Call& wait, const std::function<void(int)>& call, int call_count) {
  return [=] {
    call(call_count - 1);  // The GPU may have to switch from another context.
    wait();
    const double seconds = measure_seconds([&] {
      for (int index = 0; index < call_count; ++index) {
        call(index);
      }
      wait();
    });
    return seconds / call_count;
  };
}

double get_quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(
      static_cast<size_t>(std::lround(share * static_cast<double>(values.size() - 1))));
}

Rotation make_rotation(const BenchmarkCase& benchmark_case, const Target& target) {
  constexpr size_t cold_bytes = size_t{200} << 20;
  auto sets = std::make_shared<std::vector<Workload>>();
  sets->reserve(batch_calls);
  sets->emplace_back(benchmark_case, target);
  const size_t count = std::clamp<size_t>(cold_bytes / sets->front().bytes() + 1, 1, batch_calls);
  while (sets->size() < count || batch_calls % sets->size() != 0) {
    sets->emplace_back(benchmark_case, target, &sets->front());
  }
  return sets;
}

std::unique_ptr<BenchmarkBackend> make_device_backend(const Target& target) {
  return std::make_unique<DeviceBackend>(target);
}

}  // namespace pixlathe::bench
