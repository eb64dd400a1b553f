// Batches, and the promise that nothing is lost.
#include <pixlathe/pixlathe.h>

#include <string>
#include <vector>

#include "cli_test.h"
#include "support/reference_image.h"

namespace pixlathe::test {
namespace {

using Names = std::vector<std::string>;
using Batch = CliTest;

TEST_F(Batch, ABadFileIsReportedAndTheRestGoOn) {
  write("in/a.png", make_noise(9, 9));
  write("in/b.JPG", make_noise(9, 9));
  write("in/broken.jpg", "not a photo");
  write("in/z \u00E9 [1].tif", make_noise(9, 9));
  write("in/notes.txt", "holiday");
  write("in/._a.png", "a resource fork");
  EXPECT_TRUE(exits_with("gray in --out-dir new/out", 1,
                         "in/broken.jpg: not a PNG, JPEG or TIFF file\n3 of 4 files written"));
  EXPECT_EQ(list_directory("new/out"), (Names{"a.png", "b.JPG", "z \u00E9 [1].tif"}));
}

TEST_F(Batch, NamesAreTakenAsTheyAre) {
  write("[a,b].png", make_noise(9, 9));
  write("[c]", make_noise(9, 9));
  write("blur", make_noise(9, 9));
  EXPECT_TRUE(succeeds("gray '[a,b].png' ./'[c]' blur --out-dir out"));
  EXPECT_EQ(list_directory("out"), (Names{"[a,b].png", "[c].png", "blur.png"}));
}

TEST_F(Batch, TwoInputsNeverShareAnOutput) {
  const ReferenceImage first = make_noise(9, 9, Format::gray);
  write("x/a.png", first);
  write("y/a.tif", make_noise(9, 9));
  EXPECT_TRUE(exits_with("gray x y --format png --force --out-dir out", 1,
                         "y/a.tif: output path out/a.png is already assigned to input x/a.png"));
  EXPECT_EQ(read_reference("out/a.png").samples, first.samples);
  EXPECT_TRUE(succeeds("gray x x/a.png --out-dir twice"));
}

TEST_F(Batch, AFileIsReplacedOnlyWithForceAndAnInputOnlyByName) {
  write("a.png", make_noise(9, 9));
  write("old.png", "precious");
  const std::string original = read_bytes("a.png");
  EXPECT_TRUE(exits_with("gray a.png -o old.png", 1, "old.png: it exists already; --force"));
  EXPECT_EQ(read_bytes("old.png"), "precious");
  EXPECT_TRUE(exits_with("gray a.png --force --out-dir .", 1, "would replace the input"));
  write("in/a.png", make_noise(9, 9));
  EXPECT_TRUE(exits_with("gain in --map a.png --force --out-dir .", 1, "would replace the input"));
  EXPECT_EQ(read_bytes("a.png"), original);
  EXPECT_TRUE(succeeds("gray a.png --force -o a.png"));
  EXPECT_EQ(read_reference("a.png").format, Format::gray);
}

TEST_F(Batch, AFailedWriteLeavesTheOldFileAndNoOther) {
  write("a.png", make_noise(200, 200));
  write("old.png", "precious");
  const CommandResult command_result =
      run_shell("ulimit -f 8; pixlathe zoom a.png --factor 1 --force -o old.png");
  EXPECT_EQ(command_result.status, 1) << command_result.text;
  EXPECT_EQ(read_bytes("old.png"), "precious");
  EXPECT_EQ(list_directory(), (Names{"a.png", "old.png"}));
  EXPECT_TRUE(exits_with("gray a.png -o - >/dev/full", 1, "standard output: No space"));
}

TEST_F(Batch, AnInterruptLeavesOnlyWholeFiles) {
  write("in/0.png", make_noise(300, 300));
  const CommandResult command_result = run_shell(
      "for k in $(seq 400); do ln in/0.png in/$k.png; done; mkdir out;"
      "pixlathe zoom in --factor 2 --out-dir out & while [ -z \"$(ls out)\" ]; do :; done; kill "
      "$!; wait $!");
  EXPECT_GT(command_result.status, 128);
  for (const std::string& name : list_directory("out")) {
    ASSERT_FALSE(name.starts_with('.')) << name;
    EXPECT_EQ(read("out/" + name).pixels.width(), 600);
  }
}

TEST_F(Batch, StandardStreamsWork) {
  write("a.png", make_noise(9, 7));
  ASSERT_EQ(
      run_shell(
          "cat a.png | pixlathe gray - -o - --format tiff | pixlathe zoom - --factor 2 -o - > out")
          .status,
      0);
  EXPECT_EQ(read("out").format, FileFormat::tiff);
  EXPECT_EQ(read("out").pixels.size(), (Size{18, 14}));
}

}  // namespace
}  // namespace pixlathe::test
