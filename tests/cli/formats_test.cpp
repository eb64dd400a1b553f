// The public test files: as cameras and editors save them.
#include <pixlathe/pixlathe.h>
#include <png.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "cli_test.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using Samples = std::vector<double>;
using PublicData = DataTest;

/// By libpng's other reader, as RGBA; it applies no gamma to an 8-bit file that has none.
Samples read_independently(const Path& path) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png_image_begin_read_from_file(&png, path.c_str());
  png.format = PNG_FORMAT_RGBA;
  std::vector<uint8_t> bytes(PNG_IMAGE_SIZE(png));
  png_image_finish_read(&png, nullptr, bytes.data(), 0, nullptr);
  return {bytes.begin(), bytes.end()};
}

double get_mean(const ReferenceImage& reference_image, int c) {
  double sum = 0;
  reference_image.for_each(
      [&](int x, int y, int channel) { sum += channel == c ? reference_image.at(x, y, c) : 0; });
  return sum / reference_image.width / reference_image.height;
}

TEST_F(PublicData, AllOfPngSuiteRoundTripsAndItsInvalidFilesAreRefused) {
  const CommandResult command_result =
      run_shell("pixlathe zoom $DATA/pngsuite --factor 1 --out-dir out");
  EXPECT_EQ(command_result.status, 1);
  int refused = 0;
  for (const std::string& name : list_directory(data("pngsuite"))) {
    if (name.starts_with('x')) {
      EXPECT_NE(command_result.text.find(name + ": "), std::string::npos) << name;
      ++refused;
    } else if (name.ends_with(".png")) {
      const DecodedImage before = read(data("pngsuite/" + name));
      const DecodedImage after = read("out/" + name);
      EXPECT_TRUE(matches_reference(
          ReferenceImage::from_image(after.pixels),
          {ReferenceImage::from_image(orient(before.pixels, before.orientation))}))
          << name;
      EXPECT_TRUE(after.color_space == before.color_space) << name;
    }
  }
  EXPECT_EQ(refused, 14);
  EXPECT_EQ(list_directory("out").size(), 162);
}

TEST_F(PublicData, PalettesAndColorKeysKeepTheirTransparency) {
  for (const std::string name : {"tbbn3p08.png", "tbrn2c08.png", "tbbn0g04.png"}) {
    const ReferenceImage ours = ReferenceImage::from_image(
        convert(read(data("pngsuite/" + name)).pixels, Format::rgba, Type::u8));
    const Samples theirs = read_independently(data("pngsuite/" + name));
    ours.for_each([&](int x, int y, int) {
      ASSERT_EQ(ours.at(x, y, 3), theirs.at((y * ours.width + x) * 4 + 3)) << name;
    });
    EXPECT_EQ(ours.at(0, 0, 3), 0) << name;
  }
  ASSERT_TRUE(succeeds("zoom $DATA/pngsuite/tbbn3p08.png --factor 8 -o flat.jpg"));
  EXPECT_GE(read_reference("flat.jpg").at(0, 0), 254);
}

TEST_F(PublicData, GammaIsPassedOnAndNotApplied) {
  ASSERT_TRUE(succeeds("zoom $DATA/pngsuite/basn0g08.png --factor 1 -o out.png"));
  EXPECT_EQ(read("out.png").color_space.png_chunks.at("gAMA"), cli::to_big_endian(100000, 4));
  EXPECT_EQ(read_reference("out.png").at(17, 0), 17);
  ASSERT_TRUE(succeeds("zoom out.png --factor 1 -o out.tif"));
  EXPECT_FALSE(read("out.tif").color_space.icc.empty())
      << "a linear file needs a profile where there is no gAMA";
}

TEST_F(PublicData, EveryOrientationComesUprightBeforeProcessing) {
  ASSERT_TRUE(succeeds("square $DATA/orientation --size 300x260 --format png --out-dir out"));
  for (int orientation = 2; orientation <= 8; ++orientation) {
    const std::string name = "out/Landscape_" + std::to_string(orientation) + ".png";
    EXPECT_GT(compute_psnr(read_reference(name), read_reference("out/Landscape_1.png")), 25)
        << name;
    EXPECT_EQ(read(name).orientation, 1);
  }
}

TEST_F(PublicData, AGainMapBelongsToTheSensor) {
  ReferenceImage map(1200, 1800);
  map.for_each([&](int x, int y, int) { map.at(x, y) = y < 900 ? 255 : 0; });
  write("map.png", map);
  ASSERT_TRUE(succeeds("gain $DATA/orientation/Landscape_6.jpg --map map.png -o out.png"));
  const ReferenceImage result = read_reference("out.png");
  ASSERT_EQ(result.size(), (Size{1800, 1200}));
  EXPECT_EQ(result.at(10, 10, 2), 0);
  EXPECT_GT(result.at(1790, 10, 2), 0);
}

TEST_F(PublicData, ProfilesAreKeptWhileTheyDescribeThePixels) {
  const cli::Bytes p3 = read(data("jpeg/icc_display_p3.jpg")).color_space.icc;
  ASSERT_FALSE(p3.empty());
  for (const std::string name : {"a.jpg", "a.png", "a.tif"}) {
    ASSERT_TRUE(succeeds("blur $DATA/jpeg/icc_display_p3.jpg -o " + name));
    EXPECT_EQ(read(name).color_space.icc, p3) << name;
    EXPECT_EQ(read_bytes(name).find("iPhone"), std::string::npos) << name;
    ASSERT_TRUE(succeeds("gray --out-dir gray " + name));
    EXPECT_TRUE(read("gray/" + name).color_space.icc.empty()) << name;
  }
}

TEST_F(PublicData, ASecondInputIsConvertedToTheFirstOnesProfile) {
  const ReferenceImage red(1, 1, Format::rgb, Type::u8, {255, 0, 0});
  write("p3.png", red, read(data("jpeg/icc_display_p3.jpg")).color_space);
  write("srgb.png", red);
  write("none.png", ReferenceImage(1, 1));
  ASSERT_TRUE(succeeds("select p3.png srgb.png none.png -o out.png"));
  EXPECT_TRUE(matches_reference(read_reference("out.png"),
                                {ReferenceImage(1, 1, Format::rgb, Type::u8, {234, 51, 35}), 1}));
}

TEST_F(PublicData, JpegSubsamplingModesDecodeAbove35Decibels) {
  const ReferenceImage plain = read_reference(data("jpeg/baseline_444.jpg"));
  for (const std::string name : {"baseline_422", "progressive_420"}) {
    EXPECT_GT(compute_psnr(read_reference(data("jpeg/" + name + ".jpg")), plain), 35) << name;
  }
  EXPECT_GT(compute_psnr(read_reference(data("jpeg/grayscale.jpg")),
                         ReferenceImage::from_image(gray(plain.to_image()))),
            35);
  // The means that Pillow decodes; a negative would be far from them.
  const ReferenceImage inks = read_reference(data("jpeg/ycck.jpg"));
  EXPECT_NEAR(get_mean(inks, 0), 173.3, 1);
  EXPECT_NEAR(get_mean(inks, 1), 154.1, 1);
  EXPECT_NEAR(get_mean(inks, 2), 179.7, 1);
}

TEST_F(PublicData, EveryTiffRoundTripsAndLayoutsAgree) {
  ASSERT_TRUE(succeeds("zoom $DATA/tiff --factor 1 --out-dir out"));
  EXPECT_EQ(list_directory("out").size(), 15);
  for (const std::string& name : list_directory("out")) {
    const ReferenceImage after = read_reference("out/" + name);
    EXPECT_EQ(after.samples, read_reference(data("tiff/" + name)).samples) << name;
    EXPECT_EQ(after.premultiplied, name == "rgba8_associated_lzw.tif");
  }
  EXPECT_EQ(read_reference("out/rgb16_be.tif").samples,
            read_reference("out/rgb16_planar_be.tif").samples);
  EXPECT_EQ(read_reference("out/rgb8_tiled_lzw.tif").samples,
            read_reference("out/rgb8_planar_lzw.tif").samples);
  EXPECT_EQ(read_reference("out/gray_f16_deflate.tif").samples,
            read_reference("out/gray_f16_deflate_pred3.tif").samples);
  EXPECT_GT(compute_psnr(ReferenceImage::from_image(
                             convert(read("out/palette8.tif").pixels, Format::rgb, Type::u8)),
                         read_reference("out/rgb8_be.tif")),
            28);
  EXPECT_EQ(read_reference("out/bilevel_miniswhite.tif").format, Format::gray);
}

TEST_F(PublicData, AReducedDecodeIsWithin40DecibelsOfTheFullOne) {
  for (const std::string name : {"photos/pier_20mp.jpg", "photos/lee_13mp.jpg",
                                 "photos/dsilva_6mp.jpg", "orientation/Landscape_6.jpg"}) {
    const DecodedImage full = read(data(name));
    const std::string resize_to = "resize $DATA/" + name + " --force -o small.png --size ";
    for (const std::string size : {"1080x1350", "320x320"}) {
      ASSERT_TRUE(succeeds(resize_to + size));
      const ReferenceImage reduced = read_reference("small.png");
      EXPECT_GE(compute_psnr(reduced, ReferenceImage::from_image(resize(
                                          orient(full.pixels, full.orientation), reduced.size()))),
                40)
          << name << " " << size;
    }
  }
}

TEST_F(PublicData, ATruncatedOrDamagedFileIsAnError) {
  for (const std::string name :
       {"jpeg/baseline_420.jpg", "jpeg/progressive_420.jpg", "jpeg/restarts.jpg",
        "photos/coffee.png", "tiff/rgb8_be.tif", "tiff/rgb8_tiled_lzw.tif"}) {
    std::string bytes = read_bytes(data(name));
    write("short", bytes.substr(0, bytes.size() * 2 / 3));
    EXPECT_TRUE(exits_with("gray short -o out.png", 1, "short: bad ")) << name;
    if (name != "tiff/rgb8_be.tif") {
      write("holed", bytes.erase(bytes.size() / 2, 700));
      EXPECT_TRUE(exits_with("gray holed -o out.png", 1, "holed: bad ")) << name;
    }
  }
  EXPECT_EQ(list_directory(), (std::vector<std::string>{"holed", "short"}));
}

}  // namespace
}  // namespace pixlathe::test
