// Many callers, the thread count, and fork.
#include <pixlathe/pixlathe.h>
#include <sched.h>

#include <cstddef>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "support/process.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

ON_EVERY_TARGET(Threads);

TEST_P(Threads, ManyCallersGetTheirOwnResultsAndErrors) {
  const Kernel shared{{0.2, -0.1, 0.3}, {0.1, 0.4, 0.1}};
  constexpr int count = 8;
  std::vector<std::thread> callers;
  callers.reserve(count);
  for (int k = 0; k < count; ++k) {
    callers.emplace_back([&, k, image = make_noise(500 + k, 400)] {
      const Case test = k % 2 == 0 ? make_convolve_case(image, shared)
                                   : make_blur_case(image, {.sigma = 1.0 + k});
      const Image input = upload(image.to_image(), target);
      const Image output(image.width, image.height, image.format, image.type, target);
      for (int round = 0; round < 10; ++round) {
        test.call({input}, output, target);
        EXPECT_TRUE(throws([&] { blur(input, output, {.taps = 2 * k}, target); },
                           "taps is " + std::to_string(2 * k) + ","));
      }
      EXPECT_TRUE(matches_reference(ReferenceImage::from_image(output), test.expected));
    });
  }
  for (std::thread& caller : callers) {
    caller.join();
  }
}

TEST_P(Threads, TheThreadCountChangesNoResult) {
  const Image image = make_noise(900, 700).to_image();
  const auto result_with = [&](int threads) {
    set_thread_count(threads);
    return get_samples(square_blur(blur(image, {.sigma = 2}, target), {}, target));
  };
  EXPECT_EQ(result_with(1), result_with(7));
  set_thread_count(0);
}

TEST_P(Threads, AfterForkTheCpuWorksAndAGpuIsRefused) {
  const Image image = make_noise(1000, 800).to_image();
  const std::vector<double> expected = get_samples(blur(image, {.sigma = 1}, target));
  EXPECT_TRUE(succeeds_in_child([&] {
    const bool is_refused = target.is_device() && throws([&] { blur(image, {.sigma = 1}, target); },
                                                         "fork", ErrorCode::target_unavailable);
    return is_refused == target.is_device() && get_samples(blur(image, {.sigma = 1})) == expected;
  }));
}

#ifdef __linux__
TEST(ThreadCount, FollowsAffinity) {
  EXPECT_TRUE(succeeds_in_child([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 && thread_count() == 1;
  }));
}

TEST(ThreadCount, SmallImagesStartNoThreadAndLargeOnesTheNumberSet) {
  EXPECT_TRUE(succeeds_in_child([] {
    const ptrdiff_t before = count_threads();
    set_thread_count(3);
    blur(ReferenceImage(64, 64, Format::rgb).to_image(), {.sigma = 1});
    const ptrdiff_t after_small = count_threads();
    blur(ReferenceImage(1000, 1000, Format::rgb).to_image(), {.sigma = 1});
    return after_small == before && count_threads() == before + 2;
  }));
}
#endif

}  // namespace
}  // namespace pixlathe::test
