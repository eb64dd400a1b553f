// OpenCL devices with small limits, which PoCL imitates when its settings ask for them.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <stdlib.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "support/target_test.h"

namespace pixlathe::test {
namespace {

std::optional<TargetInfo> find_pocl_device() {
  for (const TargetInfo& info : list_targets()) {
    if (info.detail.contains("Portable Computing Language")) {
      return info;
    }
  }
  return std::nullopt;
}

/// PoCL reads its settings when it loads, so each test runs in a new process.
class SmallDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_pocl_device()) {
      GTEST_SKIP() << "PoCL is not installed";
    }
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  void TearDown() override {
    unsetenv("POCL_MAX_WORK_GROUP_SIZE");
    unsetenv("POCL_MEMORY_LIMIT");
  }
};

bool is_listed_as_unusable() {
  const TargetInfo info = *find_pocl_device();
  return !info.usable && info.detail.contains("work-group size of 64") &&
         throws([&] { Target{info.name}; }, "work-group size of 64", ErrorCode::target_unavailable);
}

TEST_F(SmallDevice, OneWithSmallWorkGroupsIsListedAsUnusable) {
  setenv("POCL_MAX_WORK_GROUP_SIZE", "64", 1);
  EXPECT_EXIT(std::_Exit(is_listed_as_unusable() ? 0 : 1), testing::ExitedWithCode(0), "");
}

bool processes_image_over_allocation_limit() {
  const Target target(find_pocl_device()->name);
  constexpr Size size{17'000, 17'000};
  const Image input(size.width, size.height, Format::gray);
  std::memset(input.data(), 77, size_t{size.width} * size.height);
  const bool is_over_limit =
      throws([&] { upload(input, target); }, "out of", ErrorCode::out_of_memory);
  // One output row of this resize reads the whole input.
  const ValueRange resized = value_range(resize(input, {100, 1}, target));
  const ValueRange padded =
      value_range(square(input, {}, target).region(0, size.height - 9, size.width, 9));
  return is_over_limit && resized.low == 77 && resized.high == 77 && padded.low == 77 &&
         padded.high == 77;
}

TEST_F(SmallDevice, OneWithSmallAllocationsTakesLargerHostImages) {
  setenv("POCL_MEMORY_LIMIT", "1", 1);  // GiB, of which a buffer may take a quarter.
  EXPECT_EXIT(std::_Exit(processes_image_over_allocation_limit() ? 0 : 1),
              testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace pixlathe::test
