// OpenCV's wheel has no C++ headers, so a Python process runs it and reports its own times.
#include <pixlathe/pixlathe.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <barrier>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <format>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "backend.h"
#include "cases.h"
#include "workload.h"

extern char** environ;  // NOLINT

namespace pixlathe::bench {
namespace {

size_t count_packed_bytes(const Image& image) {
  return static_cast<size_t>(image.strides().row) * image.height();
}

/// Speaks the protocol that opencv_peer.py describes.
class PeerProcess {
 public:
  PeerProcess(std::string python, std::string script) {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    std::string threads = std::to_string(thread_count());
    std::array<char*, 4> arguments{python.data(), script.data(), threads.data(), nullptr};
    const int failure =
        posix_spawnp(&child_, python.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (failure != 0) {
      throw std::runtime_error("cannot start " + python);
    }
  }
  PeerProcess(const PeerProcess&) = delete;
  PeerProcess& operator=(const PeerProcess&) = delete;
  ~PeerProcess() {
    close(socket_);
    waitpid(child_, nullptr, 0);
  }

  void send(const void* data, size_t bytes) const {
    check(::send(socket_, data, bytes, MSG_NOSIGNAL), bytes);
  }
  void receive(void* data, size_t bytes) const {
    check(recv(socket_, data, bytes, MSG_WAITALL), bytes);
  }
  void send_line(const std::string& line) const { send((line + "\n").data(), line.size() + 1); }

  [[nodiscard]] std::string receive_line() const {
    std::string line;
    for (char letter = 0; receive(&letter, 1), letter != '\n';) {
      line += letter;
    }
    return line;
  }

 private:
  static void check(ssize_t transferred_bytes, size_t expected_bytes) {
    if (transferred_bytes != static_cast<ssize_t>(expected_bytes)) {
      throw std::runtime_error("the OpenCV peer stopped");
    }
  }

  pid_t child_ = 0;
  int socket_ = -1;
};

/// memcpy, on as many threads as pixlathe has. They are running before the clock starts.
double time_copy(const Image& from, const Image& to) {
  const auto threads =
      static_cast<size_t>(count_packed_bytes(from) > (256 << 10) ? thread_count() : 1);
  const size_t share = count_packed_bytes(from) / threads;
  std::barrier together(static_cast<ptrdiff_t>(threads));
  const auto copy_share = [&](size_t k) {
    std::memcpy(static_cast<char*>(to.data()) + k * share,
                static_cast<char*>(from.data()) + k * share, share);
    together.arrive_and_wait();
  };
  std::vector<std::jthread> helpers;
  for (size_t k = 1; k < threads; ++k) {
    helpers.emplace_back([&, k] { copy_share(k), copy_share(k); });
  }
  copy_share(0);
  return measure_seconds([&] { copy_share(0); });
}

std::string make_request(const BenchmarkCase& benchmark_case) {
  std::string weights;
  for (const double weight : benchmark_case.make_weights()) {
    weights += std::format("{}{}", weights.empty() ? "" : ", ", weight);
  }
  const Size output = benchmark_case.get_output_size();
  return std::format(
      R"({{"operation": "{}", "type": "{}", "channels": {}, "size": [{}, {}], )"
      R"("output": [{}, {}], "border": {}, "sigma": {}, "taps": {}, "weights": [{}]}})",
      benchmark_case.operation, to_string(benchmark_case.type),
      channel_count(benchmark_case.format), benchmark_case.size.width, benchmark_case.size.height,
      output.width, output.height, std::to_underlying(benchmark_case.border),
      benchmark_case.get_blur_sigma(), benchmark_case.get_blur_taps(), weights);
}

class CpuBackend final : public BenchmarkBackend {
 public:
  CpuBackend(const Target& target, const std::string& python, const std::string& script)
      : target_(target), peer_(python, script), peer_name_(peer_.receive_line()) {}

  [[nodiscard]] std::string get_peer_name() const override { return peer_name_; }

  TimerSet prepare(const BenchmarkCase& benchmark_case) override {
    const auto work = std::make_shared<Workload>(benchmark_case, target_);
    peer_.send_line(make_request(benchmark_case));
    for (const ImageView& input : work->inputs()) {
      const Image packed = download(input);
      peer_.send(packed.data(), count_packed_bytes(packed));
    }
    const bool is_comparable = peer_.receive_line() == "same" && !benchmark_case.straight_alpha;

    constexpr int row = 1 << 10;
    const Image from(row, static_cast<int>(work->bytes() / 2 / row), Format::gray);
    std::memset(from.data(), 1, count_packed_bytes(from));
    // Each contender runs twice and is timed the second time, so all find the caches alike.
    TimerSet timers{[work] { return work->run(), measure_seconds([&] { work->run(); }); },
                    [from, to = download(from)] { return time_copy(from, to); },
                    {[this] { return peer_.send_line("time"), std::stod(peer_.receive_line()); }},
                    [work] { return download(work->output()); },
                    {},
                    work->bytes()};
    if (is_comparable) {
      timers.peer_output = [this, benchmark_case] {
        Image result(benchmark_case.get_output_size().width,
                     benchmark_case.get_output_size().height, benchmark_case.get_output_format(),
                     benchmark_case.type);
        peer_.send_line("result");
        peer_.receive(result.data(), count_packed_bytes(result));
        return result;
      };
    }
    return timers;
  }

 private:
  Target target_;
  PeerProcess peer_;
  std::string peer_name_;
};

}  // namespace

std::unique_ptr<BenchmarkBackend> make_cpu_backend(const Target& target, const std::string& python,
                                                   const std::string& script) {
  return std::make_unique<CpuBackend>(target, python, script);
}

}  // namespace pixlathe::bench
