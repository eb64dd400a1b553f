// The library inside a program that exits, forks, pins threads, waits for signals and sets its own
// rounding mode. The tests named AfterFork start threads in a child process.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "base/cgroups.h"
#include "execution/thread_pool.h"
#include "support/process.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

Image make_noise(int width, int height, Format format = Format::rgb, Type type = Type::u8) {
  Random random(1);
  return ReferenceImage::make_noise(random, width, height, format, type).to_image();
}

TEST(Embedding, CallsWorkDuringExitAfterFork) {
  EXPECT_TRUE(succeeds_in_child([] {
    const auto resize_noise = [] { return get_samples(resize(make_noise(900, 700), {333, 222})); };
    static decltype(+resize_noise) call = resize_noise;
    static const std::vector<double>* expected = nullptr;
    std::atexit([] { _exit(call() == *expected ? 0 : 1); });
    expected = new std::vector(call());
    std::exit(1);
    return false;
  }));
}

TEST(Embedding, AKernelThatOtherThreadsUseWorksAfterFork) {
  const Image image = make_noise(8, 2);
  const Kernel kernel{{0.2, -0.1, 0.3}, {0.1, 0.4, 0.1}};
  const auto run_filters = [&] { return get_samples(resize(convolve(image, kernel), {5, 3})); };
  const std::vector<double> expected = run_filters();
  std::atomic<bool> is_done{false};
  std::thread caller([&] {
    while (!is_done) {
      run_filters();
    }
  });
  int success_count = 0;
  while (success_count < 1000 && succeeds_in_child([&] { return run_filters() == expected; })) {
    ++success_count;
  }
  is_done = true;
  caller.join();
  EXPECT_EQ(success_count, 1000);
}

TEST(Embedding, TheCallersRoundingModeChangesNoByteAfterFork) {
  const Image image = make_noise(900, 700, Format::rgba, Type::u16);
  const Image map = make_noise(900, 700, Format::gray, Type::f32);
  const auto run_operations = [&] {
    const Image corrected =
        gain(blend(image, blur(image, {.sigma = 1.3}), make_mask(map, {})), map);
    const Image filtered = convolve(corrected, Kernel{{0.1, 0.3}, {0.15, 0.45}});
    return get_samples(convert(square_blur(resize(filtered, {700, 300})), Format::rgb, Type::f32));
  };
  const std::vector<double> expected = run_operations();
  EXPECT_TRUE(succeeds_in_child([&] {
    release_cached_memory();
    set_thread_count(3);
    std::fesetround(FE_DOWNWARD);
    return run_operations() == expected && std::fegetround() == FE_DOWNWARD;
  }));
}

TEST(Embedding, WorkersTakeNoSignalAfterFork) {
  EXPECT_TRUE(succeeds_in_child([] {
    set_thread_count(3);
    blur(make_noise(900, 700), {.sigma = 1});
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    kill(getpid(), SIGUSR1);
    int received = 0;
    return sigwait(&signals, &received) == 0 && received == SIGUSR1;
  }));
}

TEST(Embedding, WorkersServeTwoCallersAtOnceAfterFork) {
  // Four tasks wait for each other, so the child times out unless each caller gets a worker.
  EXPECT_TRUE(succeeds_in_child([] {
    set_thread_count(3);
    std::latch three_started(3);
    detail::parallel_for(3, [&](int) { three_started.arrive_and_wait(); });
    std::latch four_started(4);
    const auto run_job = [&] {
      detail::parallel_for(2, [&](int) { four_started.arrive_and_wait(); });
    };
    std::thread other_caller(run_job);
    run_job();
    other_caller.join();
    return true;
  }));
}

#ifdef __linux__
int count_allowed_cpus() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

TEST(Embedding, APinnedCallerDoesNotPinTheWorkersAfterFork) {
  if (thread_count() < 2) {
    GTEST_SKIP() << "this process has one CPU";
  }
  EXPECT_TRUE(succeeds_in_child([] {
    std::atomic<int> cpu_sum{0};
    std::thread([&] {
      cpu_set_t one;
      CPU_ZERO(&one);
      CPU_SET(sched_getcpu(), &one);
      sched_setaffinity(0, sizeof one, &one);
      std::latch both_started(2);
      detail::parallel_for(2, [&](int) {
        both_started.arrive_and_wait();
        cpu_sum += count_allowed_cpus();
      });
    }).join();
    return cpu_sum == 1 + count_allowed_cpus();
  }));
}
#endif

TEST(Embedding, TheCpuQuotaIsReadFromCgroups) {
  const std::filesystem::path root =
      testing::TempDir() + "pixlathe-cgroups-" + std::to_string(getpid());
  const auto write_file = [&](const char* name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write_file("proc/self/cgroup", "0::/outer/inner\n");
  write_file("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(detail::read_cpu_quota(root), INT_MAX);
  write_file("sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
  EXPECT_EQ(detail::read_cpu_quota(root), 3);
  write_file("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n");
  write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(detail::read_cpu_quota(root), 1);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace pixlathe::test
