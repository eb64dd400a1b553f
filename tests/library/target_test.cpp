// Choosing targets, and images that live on devices.
#include "support/target_test.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "support/guarded_image.h"
#include "support/reference.h"
#include "support/reference_image.h"
#include "support/test_targets.h"

namespace pixlathe::test {
namespace {

TEST(Targets, AnUnusableTargetReportsTheReason) {
  for (const TargetInfo& info : list_targets()) {
    EXPECT_FALSE(info.detail.empty());
    if (!info.usable) {
      EXPECT_TRUE(throws([&] { Target{info.name}; }, info.detail, ErrorCode::target_unavailable));
    }
  }
  EXPECT_TRUE(throws([] { Target::cuda(99); }, "cuda", ErrorCode::target_unavailable));
}

TEST(Targets, CpuIsTheLastUsableInstructionSet) {
  std::string best;
  for (const TargetInfo& info : list_targets()) {
    best = info.usable && info.name.find(':') == std::string::npos ? info.name : best;
  }
  EXPECT_EQ(Target("cpu").name(), best);
  EXPECT_EQ(Target("host"), Target("cpu"));
}

TEST(Targets, AutoKeepsLightWorkOnHostImagesOnTheCpu) {
  blur(ReferenceImage(2000, 1500, Format::rgb).to_image(), {.sigma = 30});
  EXPECT_EQ(last_target(), Target("cpu"));
}

TEST(Targets, EveryRequiredTargetRuns) {
  const std::vector<std::string> required = get_environment_words("PIXLATHE_TEST_REQUIRED_TARGETS");
  if (required.empty()) {
    GTEST_SKIP() << "PIXLATHE_TEST_REQUIRED_TARGETS is not set";
  }
  for (const std::string& name : required) {
    EXPECT_EQ(get_skip_reason(name), std::nullopt) << "required target " << name;
  }
}

/// The target that `auto` takes for a large convolution of host images, once `gpu` has started.
Target run_heavy_work_on_auto(const Target& gpu) {
  gpu.wait();
  Random random(1);
  const ReferenceImage weights =
      ReferenceImage::make_noise(random, 41, 41, Format::gray, Type::f32);
  set_thread_count(1);
  convolve(ReferenceImage(2000, 2000, Format::gray, Type::f32).to_image(),
           Kernel(41, 41, weights.samples));
  set_thread_count(0);
  return last_target();
}

TEST(Targets, AutoSendsHeavyWorkToCuda) {
  if (const auto reason = get_skip_reason("cuda")) {
    GTEST_SKIP() << *reason;
  }
  EXPECT_EQ(run_heavy_work_on_auto(Target("cuda")).name(), "cuda:0");
}

TEST(Targets, AutoNeverTakesAnOpenClDeviceThatIsTheCpu) {
  const std::vector<TargetInfo> targets = list_targets();
  const auto pocl = std::ranges::find_if(targets, [](const TargetInfo& info) {
    return info.usable && info.detail.contains("Portable Computing Language");
  });
  if (pocl == targets.end()) {
    GTEST_SKIP() << "PoCL is not installed";
  }
  EXPECT_NE(run_heavy_work_on_auto(Target(pocl->name)).name(), pocl->name);
}

class Devices : public TargetTest {};

std::vector<TargetInfo> list_device_targets() {
  std::vector<TargetInfo> targets = list_targets();
  std::erase_if(targets, [](const TargetInfo& info) {
    return info.usable && info.name.find(':') == std::string::npos;
  });
  return targets;
}

INSTANTIATE_TEST_SUITE_P(, Devices, testing::ValuesIn(list_device_targets()),
                         TargetTest::get_test_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Devices);

TEST_P(Devices, OutputsStayOnTheInputDevice) {
  const Image photo = make_noise(301, 77).to_image();
  const auto chain = [](const Image& input) {
    return blur(gray(square_blur(input)), {.sigma = 2});
  };
  const Image result = chain(upload(photo, target));
  EXPECT_EQ(last_target(), target);
  EXPECT_EQ(result.location(), target);
  EXPECT_EQ(get_samples(result), get_samples(chain(photo)));
}

TEST_P(Devices, EveryHostLayoutUploadsAndDownloads) {
  for (const Format format : {Format::rgb, Format::bgrx}) {
    for (const Layout layout : {Layout::packed, Layout::padded, Layout::planar, Layout::spread}) {
      const ReferenceImage reference_image = make_noise(67, 9, format, Type::u16);
      const ReferenceImage before = make_noise(67, 9, format, Type::u16);
      const GuardedImage from(reference_image, {layout}, target);
      const GuardedImage to(before, {layout}, target);
      copy(upload(from, target), to);
      const ReferenceImage after = ReferenceImage::from_image(to);
      after.for_each([&](int x, int y, int c) {
        ASSERT_EQ(after.at(x, y, c), (after.is_x(c) ? before : reference_image).at(x, y, c));
      });
      EXPECT_TRUE(to.surroundings_are_untouched());
    }
  }
}

TEST_P(Devices, PinnedImagesAreHostImages) {
  const ReferenceImage reference_image = make_noise(130, 20);
  const Image pinned = Image::pinned(130, 20, Format::rgb, Type::u8, target);
  reference_image.store(pinned);
  EXPECT_FALSE(pinned.location().is_device());
  EXPECT_TRUE(matches_reference(ReferenceImage::from_image(gray(pinned, {}, target)),
                                reference::gray(reference_image, Format::gray, {})));
}

TEST_P(Devices, AnImageOnTheWrongDeviceIsNamed) {
  const Image resident = upload(make_noise(8, 8).to_image(), target);
  EXPECT_TRUE(throws([&] { gray(resident, {}, Target("cpu")); }, "input is on " + target.name(),
                     ErrorCode::wrong_device));
  EXPECT_TRUE(throws([&] { orient(resident, 3); }, "download()", ErrorCode::wrong_device));
  for (const TargetInfo& other : list_device_targets()) {
    if (other.usable && other.name != target.name()) {
      EXPECT_TRUE(throws([&] { gray(resident, {}, Target(other.name)); }, other.name,
                         ErrorCode::wrong_device));
      EXPECT_EQ(get_samples(upload(resident, Target(other.name))), get_samples(resident));
    }
  }
}

TEST_P(Devices, CallsSucceedAfterAnOutOfMemoryError) {
  EXPECT_TRUE(throws([&] { Image(max_side, max_side, Format::rgba, Type::f32, target); },
                     "out of device memory", ErrorCode::out_of_memory));
  release_cached_memory();
  check(make_gray_case(make_noise(33, 3)));
}

}  // namespace
}  // namespace pixlathe::test
