// The rules of the single-purpose programs that pixlathe replaces, on every target.
#include <pixlathe/pixlathe.h>
#include <stdlib.h>

#include <string>
#include <utility>

#include "cli_test.h"
#include "support/reference.h"
#include "support/reference_image.h"
#include "support/target_test.h"
#include "support/test_targets.h"

namespace pixlathe::test {
namespace {

template <typename Fixture>
class OnEveryTarget : public Fixture, public testing::WithParamInterface<TargetInfo> {
 protected:
  void SetUp() override {
    Fixture::SetUp();
    if (const auto reason = get_skip_reason(GetParam().name)) {
      GTEST_SKIP() << *reason;
    }
  }

  void expect_result(const std::string& arguments, const Expected& expected) const {
    ASSERT_TRUE(this->succeeds(arguments + " --force -o out.tif --target " + GetParam().name));
    EXPECT_TRUE(matches_reference(this->read_reference("out.tif"), expected)) << arguments;
  }
};

using Golden = OnEveryTarget<CliTest>;
using GoldenPublicData = OnEveryTarget<DataTest>;
INSTANTIATE_TEST_SUITE_P(, Golden, testing::ValuesIn(list_targets()), TargetTest::get_test_name);
INSTANTIATE_TEST_SUITE_P(, GoldenPublicData, testing::ValuesIn(list_targets()),
                         TargetTest::get_test_name);

TEST_P(Golden, CommandsMatchTheReference) {
  const ReferenceImage image = make_noise(61, 40);
  write("image.png", image);
  for (const Type type : {Type::u8, Type::f16, Type::f32}) {
    const ReferenceImage map = make_noise(61, 40, Format::gray, type);
    write("map.tif", map);
    expect_result("gain image.png --map map.tif --round truncate",
                  reference::gain(image, map, nullptr, {.rounding = Rounding::truncate}));
  }

  const ReferenceImage padded = make_noise(34, 20, Format::gray, Type::f32);
  write("padded.tif", padded);
  write("kernel.txt", "0.1 -0.6 0.4\n0.5 -0.3 0.8\n-0.9 0.2 0.7\n");
  expect_result("convolve padded.tif --kernel kernel.txt --border valid",
                reference::convolve(padded, {{0.1, -0.6, 0.4}, {0.5, -0.3, 0.8}, {-0.9, 0.2, 0.7}},
                                    {Border::valid}));

  for (const ReferenceImage& photo : {image, make_noise(40, 61)}) {
    write("photo.png", photo);
    expect_result("square photo.png --color 2060c8",
                  reference::square(photo, {61, 61}, {32 / 255.0, 96 / 255.0, 200 / 255.0, 1}));
    expect_result("square-blur photo.png --anchor start --round truncate --taps 21",
                  reference::square_blur(
                      photo, {61, 61},
                      {.taps = 21, .anchor = Anchor::start, .rounding = Rounding::truncate}));
  }
}

TEST_P(GoldenPublicData, CommandsMatchTheOriginalPrograms) {
  for (const auto& [set, taps] : {std::pair{"a", 21}, {"b", 9}}) {
    const std::string prefix = format_text("golden/{}_", set);
    // In `arguments`, $G stands for the prefix of the set's files.
    const auto expect_file = [&](const std::string& arguments, const std::string& name,
                                 double tolerance) {
      setenv("G", data(prefix).c_str(), 1);
      expect_result(arguments, {read_reference(data(prefix + name)), tolerance});
    };
    expect_file("gain ${G}image.png --map ${G}map_f16.tif --round truncate", "gain_f16.png", 0);
    expect_file("gain ${G}image.png --map ${G}map_f32.tif --round truncate", "gain_f32.png", 0);
    expect_file("gain ${G}image.png --map ${G}map_u8.png --round truncate", "gain_u8.png", 0);
    expect_file("convolve ${G}padded.tif --kernel ${G}kernel.txt --border valid", "convolved.tif",
                1e-5);
    for (const std::string shape : {"wide", "tall"}) {
      expect_file("square ${G}" + shape + ".png --color 2060c8", shape + "_square.png", 0);
      expect_file(format_text("square-blur ${{G}}{}.png --anchor start --round truncate --taps {}",
                              shape, taps),
                  shape + "_square_blur.png", 1);
    }
  }
}

TEST_P(GoldenPublicData, APhotoGivesTheSameFileAsOnTheCpu) {
  ASSERT_TRUE(succeeds("square-blur $DATA/photos/pier_20mp.jpg -o cpu.tif --target cpu"));
  ASSERT_TRUE(
      succeeds("square-blur $DATA/photos/pier_20mp.jpg -o other.tif --target " + GetParam().name));
  EXPECT_TRUE(read_bytes("cpu.tif") == read_bytes("other.tif"));
}

}  // namespace
}  // namespace pixlathe::test
