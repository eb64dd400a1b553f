// Each command's options, and what it makes of inputs that differ.
#include <pixlathe/pixlathe.h>

#include <utility>
#include <vector>

#include "cli_test.h"
#include "support/reference.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Samples = std::vector<double>;
using Commands = CliTest;

TEST_F(Commands, OptionsReachTheirOperations) {
  const ReferenceImage in = make_noise(40, 30);
  write("in.png", in);
  const Kernel sobel{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  const std::vector<std::pair<std::string, Expected>> commands{
      {"gray --weights bt601 --round truncate",
       reference::gray(in, Format::gray, {bt601, Rounding::truncate})},
      {"gray --weights 0.2,0.3,0.1", reference::gray(in, Format::gray, {{0.2, 0.3, 0.1}})},
      {"convolve --kernel sobel-x", reference::convolve(in, sobel, {.bias = 128})},
      {"convolve --kernel '-1,0,1;-2,0,2;-1,0,1' --border wrap",
       reference::convolve(in, sobel, {Border::wrap})},
      {"convolve --kernel sobel-x --float --border valid",
       reference::convolve(in, sobel, {.border = Border::valid, .float_output = true})},
      {"convolve --kernel '1 3' --normalize --bias -9",
       reference::convolve(in, Kernel{{0.25, 0.75}}, {.bias = -9})},
      {"blur --sigma 3 --taps 7 --border constant --border-value 200",
       reference::blur(in, {3, 7, Border::constant, 200})},
      {"zoom --factor 3", reference::zoom(in, 3)},
      {"resize --size 20x20", reference::resize(in, {20, 15})},
      {"resize --size 20X20 --stretch", reference::resize(in, {20, 20})},
      {"square --aspect 4:5 --color '#ff0000'", reference::square(in, {40, 50}, {1, 0, 0, 1})},
      {"square-blur --aspect 1.9:1 --sigma 4 --anchor start",
       reference::square_blur(in, {57, 30}, {.sigma = 4, .anchor = Anchor::start})},
      {"square-blur --size 40x60", reference::square_blur(in, {40, 60}, {})}};
  for (const auto& [command, expected] : commands) {
    ASSERT_TRUE(succeeds(command + " in.png --force -o out.tif"));
    EXPECT_TRUE(matches_reference(read_reference("out.tif"), expected)) << command;
  }
}

TEST_F(Commands, AColorGivesAGrayImageWhatItNeeds) {
  write("in.png", ReferenceImage(2, 1, Format::gray, Type::u8, {7, 9}));
  ASSERT_TRUE(succeeds("square in.png --color 0000ff80 -o out.png"));
  EXPECT_EQ(read_reference("out.png").samples,
            (Samples{7, 7, 7, 255, 9, 9, 9, 255, 0, 0, 255, 128, 0, 0, 255, 128}));
}

TEST_F(Commands, SelectTakesPicturesAndMasksOfAnyKind) {
  write("gray.png", ReferenceImage(2, 1, Format::gray, Type::u8, {1, 2}));
  write("rgba.png", ReferenceImage(2, 1, Format::rgba, Type::u16, {3, 4, 5, 6, 7, 8, 9, 10}));
  write("deep.png", ReferenceImage(2, 1, Format::gray, Type::u16, {1, 0}));
  write("color.png", ReferenceImage(2, 1, Format::rgba, Type::u8, {0, 0, 9, 255, 0, 0, 0, 255}));
  write("cutout.png",
        ReferenceImage(2, 1, Format::rgba, Type::u8, {0, 0, 0, 255, 255, 255, 255, 0}));
  write("ringing.jpg", ReferenceImage(2, 1, Format::gray, Type::u8, {240, 20}));
  for (const std::string mask :
       {"deep.png", "color.png", "cutout.png", "cutout.png --soft", "ringing.jpg"}) {
    ASSERT_TRUE(succeeds("select gray.png rgba.png " + mask + " --force -o out.png"));
    EXPECT_EQ(read_reference("out.png").samples, (Samples{257, 257, 257, 65535, 7, 8, 9, 10}))
        << mask;
  }
  write("other.png", ReferenceImage(3, 4));
  EXPECT_TRUE(exits_with("select gray.png rgba.png other.png -o x.png", 1,
                         "gray.png: it is 2x1, but other.png is 3x4"));
}

TEST_F(Commands, AMaskCountsByAlphaOnlyIfSomePixelIsUnderHalfOpaque) {
  write("a.png", ReferenceImage::make_flat(2, 1, Format::gray, Type::u8, 1));
  write("b.png", ReferenceImage::make_flat(2, 1, Format::gray, Type::u8, 2));
  write("painted.png", ReferenceImage(2, 1, Format::gray_alpha, Type::u8, {255, 255, 0, 128}));
  write("cutout.png", ReferenceImage(2, 1, Format::gray_alpha, Type::u8, {255, 0, 0, 255}));
  for (const auto& [mask, expected] : {std::pair{"painted.png", Samples{1, 2}},
                                       {"painted.png --mask-channel alpha", {1, 1}},
                                       {"cutout.png", {2, 1}},
                                       {"cutout.png --mask-channel color", {1, 2}}}) {
    ASSERT_TRUE(succeeds(format_text("select a.png b.png {} --force -o out.png", mask)));
    EXPECT_EQ(read_reference("out.png").samples, expected) << mask;
  }
  EXPECT_TRUE(
      exits_with("select a.png b.png a.png --mask-channel alpha -o x.png", 1, "it has none"));
}

TEST_F(Commands, ATransparentImageGoesOverItsFillWhereTheOutputHasNoAlpha) {
  ReferenceImage window = ReferenceImage::make_flat(48, 32, Format::rgba, Type::u8, 200);
  window.for_each([&](int x, int y, int) { window.at(x, y, 3) = x < 8 ? 0 : 255; });
  write("window.png", window);
  ASSERT_TRUE(succeeds_silently("square window.png --color black -o black.jpg"));
  EXPECT_EQ(read_reference("black.jpg").at(2, 24), 0);
  ASSERT_TRUE(succeeds("square-blur window.png -o blurred.jpg"));
  EXPECT_NEAR(read_reference("blurred.jpg").at(2, 24), 200, 2);

  ASSERT_TRUE(succeeds("square window.png --color black -o kept.png"));
  EXPECT_EQ(read_reference("kept.png").at(2, 24, 3), 0);
  ASSERT_TRUE(succeeds("square window.png --color black --composite -o over.png"));
  EXPECT_TRUE(matches_reference(read_reference("over.png"),
                                reference::square(window, {48, 48}, {0, 0, 0, 1}, true)));
  EXPECT_TRUE(exits_with("blur window.png -o flat.jpg", 0, "flattened on white"));
}

TEST_F(Commands, GainTakesMapsFlatsAndDarks) {
  write("in.png", ReferenceImage(3, 1, Format::gray, Type::u8, {110, 110, 110}));
  write("dark.png", ReferenceImage::make_flat(3, 1, Format::rgb, Type::u8, 10));
  write("flat.png", ReferenceImage(3, 1, Format::gray, Type::u8, {110, 10, 60}));
  write("map.png", ReferenceImage(3, 1, Format::gray, Type::u16, {65535, 32768, 0}));
  EXPECT_TRUE(exits_with("gain in.png --flat flat.png --dark dark.png --white 140 -o a.png", 0,
                         "1 dead pixel,"));
  EXPECT_EQ(read_reference("a.png").samples, (Samples{75, 100, 140}));
  ASSERT_TRUE(succeeds("gain in.png --map map.png -o b.png"));
  EXPECT_EQ(read_reference("b.png").samples, (Samples{110, 55, 0}));
  EXPECT_TRUE(exits_with("gain in.png --map map.png --dark map.png -o c.png", 1,
                         "dark frame map.png is u16"));
}

TEST_F(Commands, WrongUsageExitsWith2AndSaysWhatIsRight) {
  write("in.png", make_noise(4, 4));
  for (const auto& [arguments, text] : std::vector<std::pair<std::string, std::string>>{
           {"", "square-blur"},
           {"sharpen in.png", "'sharpen' is not a command"},
           {"gray in.png", "-o FILE or --out-dir"},
           {"gray in.png in.png -o a.png", "--out-dir"},
           {"gray in.png -o a.webp", "--format png|jpeg|tiff"},
           {"gray in.png -o a.png --format jpeg", "disagrees"},
           {"gray in.png -o a.png --target tpu", "auto, cpu"},
           {"gray in.png -o a.png --weights 1,1,1", "bt709, bt601"},
           {"blur in.png -o a.png --sigma 2x", "--sigma: '2x' is not a number from 0 to 1000"},
           {"blur in.png -o a.png --taps 4", "odd"},
           {"blur in.png -o a.png --border valid",
            "replicate, constant, reflect, reflect101, wrap"},
           {"convolve in.png -o a.png --kernel sharp", "sharpen, box3"},
           {"convolve in.png -o a.png --kernel laplacian --normalize", "sum to zero"},
           {"convolve in.png -o a.png --kernel box3 --float", "TIFF"},
           {"resize in.png -o a.png --size 100", "1080x1350"},
           {"square in.png -o a.png --color teal", "white, black"},
           {"square in.png -o a.png --size 9x9 --aspect 1:1", "excludes"},
           {"gain in.png -o a.png", "--map FILE or --flat FILE"}}) {
    EXPECT_TRUE(exits_with(arguments, 2, text));
  }
  EXPECT_EQ(list_directory(), std::vector<std::string>{"in.png"});
}

TEST_F(Commands, HelpShowsDefaultsAndAnExample) {
  EXPECT_TRUE(exits_with("--version", 0, "pixlathe 0."));
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"gray", "(default: bt709)"},
           {"select", "(default: 0; 127 for a JPEG)"},
           {"gain", "(default: full scale)"},
           {"convolve", "(default: replicate)"},
           {"blur", "(default: taps / 4, or 2)"},
           {"zoom", "--factor N REQUIRED"},
           {"resize", "--size WxH REQUIRED"},
           {"square", "(default: white)"},
           {"square-blur", "(default: center)"},
           {"demo", "(default: a generated picture)"}}) {
    EXPECT_TRUE(exits_with(name + " --help", 0, "Example:\n  pixlathe " + name));
    EXPECT_TRUE(exits_with(name + " --help", 0, text));
  }
}

TEST_F(Commands, TargetsAreListedAndOneThatCannotRunFails) {
  write("in.png", make_noise(4, 4));
  for (const TargetInfo& info : list_targets()) {
    EXPECT_TRUE(exits_with("targets", 0, info.detail));
    if (!info.usable) {
      EXPECT_TRUE(exits_with("gray in.png -o a.png --target " + info.name, 1, info.detail));
      EXPECT_EQ(run_shell("PIXLATHE_TARGET=" + info.name + " pixlathe gray in.png -o a.png").status,
                1);
    }
  }
}

TEST_F(Commands, VerifyComparesEveryUsableTargetButTheBaseline) {
  const CommandResult command_result = run_shell("pixlathe verify");
  EXPECT_EQ(command_result.status, 0) << command_result.text;
  const std::vector<TargetInfo> targets = list_targets();
  for (const TargetInfo& info : targets) {
    const char* usable_result = &info == &targets.front() ? "baseline" : "ok: 48 results agree";
    EXPECT_TRUE(command_result.text.contains(
        format_text("{:10} {}", info.name, info.usable ? usable_result : "skipped")))
        << command_result.text;
  }
}

TEST_F(Commands, DemoCanBeRunTwice) {
  EXPECT_TRUE(exits_with("demo", 0, "square-blur"));
  EXPECT_TRUE(exits_with("demo pixlathe-demo.png", 0, "Wrote pixlathe-demo-2.png"));
  EXPECT_EQ(read_reference("pixlathe-demo.png").size(),
            read_reference("pixlathe-demo-2.png").size());
}

}  // namespace
}  // namespace pixlathe::test
