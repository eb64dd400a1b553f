// Each codec, on files that the tests make.
#include <pixlathe/pixlathe.h>
#include <png.h>
#include <tiff.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "cli_test.h"
#include "codecs/codecs.h"
#include "file_builders.h"
#include "support/reference.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using Samples = std::vector<double>;
using Codecs = CliTest;

TEST_F(Codecs, LosslessFormatsKeepEverySample) {
  for (const Format format : {Format::gray, Format::gray_alpha, Format::rgb, Format::rgba}) {
    for (const auto& [name, type] : {std::pair{"a.png", Type::u8},
                                     {"a.png", Type::u16},
                                     {"a.tif", Type::u8},
                                     {"a.tif", Type::u16},
                                     {"a.tif", Type::f32}}) {
      const ReferenceImage input = make_noise(37, 11, format, type);
      write(name, input);
      ASSERT_TRUE(succeeds("zoom --factor 1 --force --out-dir out "s + name));
      EXPECT_TRUE(matches_reference(read_reference("out/"s + name), {input})) << name;
    }
  }
}

TEST_F(Codecs, PngPalettesColorKeysAndPackedSamplesAreExpanded) {
  write("palette.png",
        make_png(2, 4, 3, {"\x10"},
                 make_png_chunk("PLTE", "\1\2\3\4\5\6") + make_png_chunk("tRNS", "\7")));
  EXPECT_EQ(read_reference("palette.png").samples, (Samples{4, 5, 6, 255, 1, 2, 3, 7}));
  write("key.png", make_png(2, 2, 0, {"\x60"}, make_png_chunk("tRNS", "\0\2"s)));
  EXPECT_EQ(read_reference("key.png").samples, (Samples{85, 255, 170, 0}));
  write("deep.png", make_png(1, 16, 0, {"\1\2"}));
  EXPECT_EQ(read_reference("deep.png").samples, Samples{258});
}

TEST_F(Codecs, JpegKeepsASmoothImageWithin40Decibels) {
  const ReferenceImage input =
      ReferenceImage::from_image(resize(make_noise(8, 6).to_image(), {321, 243}));
  write("in.png", input);
  ASSERT_TRUE(succeeds("zoom in.png --factor 1 -o out.jpg"));
  EXPECT_GT(compute_psnr(read_reference("out.jpg"), input), 40);
}

TEST_F(Codecs, AReducedJpegDecodeKeepsTheExactGeometry) {
  ReferenceImage edge(801, 801);
  edge.for_each([&](int x, int y, int) { edge.at(x, y) = x < 700 ? 0 : 255; });
  write("edge.jpg", edge);
  ASSERT_TRUE(succeeds("resize edge.jpg --size 50x50 -o out.png"));
  EXPECT_TRUE(
      matches_reference(read_reference("out.png"), {reference::resize(edge, {50, 50}).exact, 8}));
}

TEST_F(Codecs, AReducedJpegDecodeOfTextIsWithin40DecibelsOfTheFullOne) {
  // Lines of black strokes of one to three pixels, in a frame of one.
  const ReferenceImage strokes = make_noise(1203, 901, Format::gray);
  ReferenceImage page(1203, 901);
  page.for_each([&](int x, int y, int) {
    const int stroke = 1 + y / 301;
    const bool is_frame = x % 1202 == 0 || y % 900 == 0;
    page.at(x, y) =
        is_frame || (y % 20 < 12 && strokes.at(x / stroke, y / (3 * stroke)) < 50) ? 0 : 255;
  });
  write("page.jpg", page);
  for (const int orientation : {1, 6}) {
    write("in.jpg", insert_jpeg_exif(read_bytes("page.jpg"),
                                     {{TIFFTAG_ORIENTATION, make_shorts({orientation})}}));
    const Image full = orient(read("in.jpg").pixels, orientation);
    for (int side = 9; side < 400; side += 1 + side / 12) {
      ASSERT_TRUE(succeeds(format_text("resize in.jpg --size {0}x{0} --force -o out.png", side)));
      const ReferenceImage reduced = read_reference("out.png");
      EXPECT_GE(compute_psnr(reduced, ReferenceImage::from_image(resize(full, reduced.size()))), 40)
          << side;
    }
  }
}

TEST_F(Codecs, AnOrientationAfterThePixelsSetsTheOutputSize) {
  write("in.png", make_noise(32, 24));
  std::string png = read_bytes("in.png");
  write("in.png",
        png.insert(png.size() - 12,
                   make_png_chunk("eXIf", make_tiff({{{TIFFTAG_ORIENTATION, make_shorts({6})}}}))));
  ASSERT_TRUE(succeeds("resize in.png --size 16x16 -o out.png"));
  EXPECT_EQ(read_reference("out.png").size(), (Size{12, 16}));
}

TEST_F(Codecs, AJpegIsSubsampledNoMoreThanItsInput) {
  write("in.png", make_noise(32, 32));
  const Image pixels = make_noise(32, 32).to_image();
  cli::Diagnostics diagnostics;
  for (const Size subsampling : {Size{1, 1}, Size{2, 1}, Size{2, 2}}) {
    write("in.jpg", cli::encode_jpeg(
                        {.pixels = pixels, .chroma_subsampling = subsampling, .jpeg_quality = 80},
                        diagnostics));
    ASSERT_TRUE(succeeds("blur in.jpg -o - >out"));
    EXPECT_EQ(read("out").format, FileFormat::jpeg);
    EXPECT_EQ(read("out").chroma_subsampling, subsampling);
  }
  for (const std::string arguments : {"in.png", "in.jpg --quality 91"}) {
    ASSERT_TRUE(succeeds("blur --force -o out.jpg " + arguments));
    EXPECT_EQ(read("out.jpg").chroma_subsampling, (Size{1, 1})) << arguments;
  }
}

TEST_F(Codecs, APngOfGraphicsIsAtMostAQuarterLargerThanLibpngsDefault) {
  write("sprite.png", make_noise(32, 32));
  ASSERT_TRUE(succeeds("zoom sprite.png --factor 16 -o out.png"));
  const Image pixels = read("out.png").pixels;
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = png.height = 512;
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t libpng_size = 0;
  ASSERT_NE(png_image_write_get_memory_size(png, libpng_size, 0, pixels.data(), 0, nullptr), 0);
  EXPECT_LE(read_bytes("out.png").size(), libpng_size * 5 / 4);
}

TEST_F(Codecs, EveryExifOrientationIsApplied) {
  const ReferenceImage stored(3, 2, Format::gray, Type::u8, {10, 50, 90, 130, 170, 210});
  const std::vector<Samples> expected{{10, 50, 90, 130, 170, 210}, {90, 50, 10, 210, 170, 130},
                                      {210, 170, 130, 90, 50, 10}, {130, 170, 210, 10, 50, 90},
                                      {10, 130, 50, 170, 90, 210}, {130, 10, 170, 50, 210, 90},
                                      {210, 90, 170, 50, 130, 10}, {90, 210, 50, 170, 10, 130}};
  write("stored.png", stored);
  write("stored.jpg", stored);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = make_tiff({{{TIFFTAG_ORIENTATION, make_shorts({orientation})}}});
    write("in.png", insert_png_chunk(read_bytes("stored.png"), make_png_chunk("eXIf", exif)));
    write("in.jpg", insert_jpeg_segment(read_bytes("stored.jpg"), 1, "Exif\0\0"s + exif));
    const int width = orientation < 5 ? 3 : 2;
    const ReferenceImage upright(width, 6 / width, Format::gray, Type::u8,
                                 expected.at(orientation - 1));
    for (const auto& [name, tolerance] : {std::pair{"in.png", 0.0}, {"in.jpg", 1.0}}) {
      ASSERT_TRUE(succeeds("zoom --factor 1 --force -o out.png "s + name));
      EXPECT_TRUE(matches_reference(read_reference("out.png"), {upright, tolerance}))
          << name << " " << orientation;
    }
  }
}

TEST_F(Codecs, SixteenBitsAreKeptOrScaled) {
  ReferenceImage steps(32, 8, Format::gray, Type::u16);
  steps.for_each(
      [&](int x, int y, int) { steps.at(x, y) = std::array{0, 256, 32768, 65535}.at(x / 8); });
  write("in.png", steps);
  ASSERT_TRUE(
      succeeds("zoom in.png --factor 1 -o out.png && pixlathe zoom in.png --factor 1 --quality 100 "
               "-o out.jpg"));
  EXPECT_EQ(read_reference("out.png").samples, steps.samples);
  const ReferenceImage scaled = read_reference("out.jpg");
  EXPECT_EQ((Samples{scaled.at(0, 0), scaled.at(8, 0), scaled.at(16, 0), scaled.at(24, 0)}),
            (Samples{0, 1, 128, 255}));
}

TEST_F(Codecs, FloatsMapToFullRangeOrAskForTiff) {
  write("unit.tif", ReferenceImage(3, 1, Format::gray, Type::f32, {0, 0.5, 1.01}));
  ASSERT_TRUE(succeeds("zoom unit.tif --factor 1 -o out.png"));
  EXPECT_EQ(read_reference("out.png").samples, (Samples{0, 32768, 65535}));
  write("levels.tif", ReferenceImage(1, 1, Format::gray, Type::f32, {200}));
  EXPECT_TRUE(exits_with("blur levels.tif -o out.jpg", 1, "write a TIFF"));
}

TEST_F(Codecs, TheRangeOfFloatsIsJudgedOnTheResult) {
  write("levels.tif", ReferenceImage::make_flat(2, 1, Format::gray, Type::f32, 200));
  write("unit.tif", ReferenceImage(2, 1, Format::gray, Type::f32, {0.5, 0.5625}));
  write("none.png", ReferenceImage(2, 1));
  EXPECT_TRUE(
      exits_with("select unit.tif levels.tif none.png -o out.png", 1, "run from 200 to 200"));
  ASSERT_TRUE(succeeds("convolve levels.tif --kernel 1/200 -o scaled.png"));
  EXPECT_EQ(read_reference("scaled.png").samples, (Samples{65535, 65535}));

  ASSERT_TRUE(succeeds("convolve unit.tif --kernel sobel-x -o edges.png"));
  EXPECT_EQ(read_reference("edges.png").samples, (Samples{49151, 49151}));
  ASSERT_TRUE(succeeds("convolve unit.tif --kernel sobel-x -o edges.tif"));
  EXPECT_EQ(read_reference("edges.tif").samples, (Samples{0.25, 0.25}));

  write("nan.tif", ReferenceImage(2, 1, Format::gray, Type::f32, {NAN, 1}));
  ASSERT_TRUE(succeeds("zoom nan.tif --factor 1 -o nan.png"));
  EXPECT_EQ(read_reference("nan.png").samples, (Samples{0, 65535}));
}

TEST_F(Codecs, FormatsAreKnownByContentAndOthersRefusedByName) {
  write("in.png", make_noise(4, 4));
  write("really-png.jpg", read_bytes("in.png"));
  ASSERT_TRUE(succeeds("gray really-png.jpg --out-dir out"));
  EXPECT_EQ(list_directory("out"), std::vector<std::string>{"really-png.png"});
  write("a.jpg", "\0\0\0\x18"s + "ftypheic");
  write("b.jpg", "RIFF....WEBPVP8 ");
  write("c.jpg", "");
  write("d.png",
        insert_png_chunk(read_bytes("in.png"),
                         make_png_chunk("acTL", to_big_endian(2, 4) + to_big_endian(0, 4))));
  for (const auto& [name, cause] : {std::pair{"a.jpg", "HEIC"},
                                    {"b.jpg", "WebP"},
                                    {"c.jpg", "empty"},
                                    {"d.png", "2 frames"},
                                    {"e.jpg", "No such file"}}) {
    EXPECT_TRUE(exits_with("gray -o x.png "s + name, 1, cause));
  }
}

}  // namespace
}  // namespace pixlathe::test
