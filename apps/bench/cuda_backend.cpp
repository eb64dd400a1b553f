// pixlathe against NPP in one process, on one stream, timed with device events.
#include <cuda_runtime.h>

#include "backend.h"
#include "npp_peer.h"

namespace pixlathe::bench {
namespace {

Timer make_event_timer(const std::function<void(int)>& call) {
  return [=] {
    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    call(batch_calls - 1);
    cudaEventRecord(start);
    for (int k = 0; k < batch_calls; ++k) {
      call(k);
    }
    cudaEventRecord(stop);
    float milliseconds = 0;
    const cudaError_t status = cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    if (status != cudaSuccess) {
      throw std::runtime_error(cudaGetErrorString(status));
    }
    return 1e-3 * milliseconds / batch_calls;
  };
}

class CudaBackend final : public BenchmarkBackend {
 public:
  explicit CudaBackend(const Target& target) : target_(target) {}

  [[nodiscard]] std::string get_peer_name() const override { return get_npp_version(); }

  TimerSet prepare(const BenchmarkCase& benchmark_case) override {
    const Rotation sets = make_rotation(benchmark_case, target_);
    const size_t half = sets->front().bytes() / 2 / 256 * 256;
    const Image plain(1 << 16, static_cast<int>(2 * half * sets->size() >> 16) + 1, Format::gray,
                      Type::u8, target_);
    TimerSet timers{make_event_timer([sets](int k) { sets->at(k % sets->size()).run(); }),
                    make_event_timer([=](int k) {
                      char* from = static_cast<char*>(plain.data()) + 2 * half * (k % sets->size());
                      cudaMemcpyAsync(from + half, from, half, cudaMemcpyDeviceToDevice);
                    }),
                    {},
                    [sets] { return sets->front().run(), download(sets->front().output()); },
                    {},
                    sets->front().bytes()};
    // The variation check on a GPU is against pixlathe's own goal cases.
    if (benchmark_case.nearest.empty()) {
      const NppPeer peer = make_npp_peer(benchmark_case, target_);
      for (const auto& variant : peer.variants) {
        timers.peers.push_back(
            make_event_timer([=](int k) { variant(sets->at(k % sets->size())); }));
      }
      if (peer.is_same_function) {
        timers.peer_output = [sets, peer] {
          return peer.variants.front()(sets->front()), download(sets->front().output());
        };
      }
    }
    return timers;
  }

 private:
  Target target_;
};

}  // namespace

std::unique_ptr<BenchmarkBackend> make_cuda_backend(const Target& target) {
  return std::make_unique<CudaBackend>(target);
}

}  // namespace pixlathe::bench
