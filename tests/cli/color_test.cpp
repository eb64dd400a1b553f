// Colors look the same after a command as before, however they are declared.
#include <gtest/gtest.h>
#include <lcms2.h>
#include <pixlathe/pixlathe.h>
#include <tiff.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "cli_test.h"
#include "color/lcms.h"
#include "file_builders.h"
#include "support/reference_image.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using Rgb = std::array<double, 3>;

const std::string stored_color = "\xB4\x64\x46";  // 180, 100, 70.
// That color's look in sRGB, from each space's published primaries and curve.
constexpr Rgb as_display_p3{192.5, 94.7, 62.1};
constexpr Rgb as_adobe_rgb{203.3, 100.1, 66.5};
constexpr Rgb as_linear{218.7, 168.1, 143.0};

std::string make_cicp(int primaries, int transfer, int is_full_range = 1) {
  return make_png_chunk("cICP", to_big_endian(primaries << 24 | transfer << 16 | is_full_range, 4));
}

std::string make_gamma(double exponent) {
  return make_png_chunk("gAMA", to_big_endian(std::lround(1e5 / exponent), 4));
}

std::string make_chromaticities(std::initializer_list<int> values) {
  std::string data;
  for (const int value : values) {
    data += to_big_endian(value, 4);
  }
  return make_png_chunk("cHRM", data);
}

class Colors : public CliTest {
 protected:
  /// The sRGB color that a color-managed viewer shows for a pixel of a file.
  [[nodiscard]] Rgb get_displayed_color(const Path& name, int x = 0, int y = 0) const {
    const DecodedImage image = read(name);
    const ReferenceImage samples = ReferenceImage::from_image(image.pixels);
    const int color_count = colour_count(samples.format);
    Rgb stored{};
    for (int c = 0; c < color_count; ++c) {
      stored.at(c) = samples.at(x, y, c) / samples.full_scale();
    }
    const cli::Transform transform =
        cli::make_transform(cli::open_profile(image.color_space.icc, color_count),
                            color_count == 1 ? TYPE_GRAY_DBL : TYPE_RGB_DBL,
                            cli::Profile(cmsCreate_sRGBProfile()), TYPE_RGB_DBL, 0);
    Rgb shown{};
    cmsDoTransform(transform.get(), stored.data(), shown.data(), 1);
    return {255 * shown[0], 255 * shown[1], 255 * shown[2]};
  }

  void expect_color(const std::string& arguments, const std::string& output, const Rgb& expected,
                    double tolerance = 2) const {
    ASSERT_TRUE(
        succeeds_silently(format_text("{} --quality 100 --force -o {}", arguments, output)));
    const Rgb shown = get_displayed_color(output);
    for (size_t c = 0; c < 3; ++c) {
      EXPECT_NEAR(shown.at(c), expected.at(c), tolerance)
          << arguments << " -o " << output << ", channel " << c;
    }
  }

  /// For each output format, with the declaration carried and with the pixels converted.
  void expect_kept(const std::string& input, const Rgb& expected) const {
    for (const std::string output : {"out.png", "out.jpg", "out.tif"}) {
      expect_color("zoom --factor 1 " + input, output, expected);
      expect_color("zoom --factor 1 --to-srgb " + input, output, expected);
      EXPECT_TRUE(read(output).color_space.icc.empty()) << input;
    }
  }

  void write_png(const std::string& chunks) const {
    write("in.png", make_png(1, 8, 2, {stored_color}, chunks));
  }

  [[nodiscard]] cli::ColorSpace get_space(const std::string& chunks) const {
    write_png(chunks);
    return {read("in.png").color_space.icc};
  }
};

TEST_F(Colors, AProfileIsKeptBetweenEveryPairOfFormats) {
  const cli::ColorSpace p3 = get_space(make_cicp(12, 13));
  for (const std::string input : {"p3.png", "p3.jpg", "p3.tif"}) {
    write(input, ReferenceImage(1, 1, Format::rgb, Type::u8, {180, 100, 70}), p3);
    expect_kept(input, as_display_p3);
    write(input, ReferenceImage(1, 1, Format::rgb, Type::u8, {180, 100, 70}));
    expect_kept(input, {180, 100, 70});
  }
}

TEST_F(Colors, EveryPngDeclarationIsKept) {
  const std::string p3_points =
      make_chromaticities({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000});
  for (const auto& [chunks, expected] : std::vector<std::pair<std::string, Rgb>>{
           {make_cicp(12, 13), as_display_p3},
           {make_cicp(12, 13) + make_gamma(1), as_display_p3},
           {make_cicp(1, 8), as_linear},
           {make_cicp(1, 13, 0), {191.0, 97.8, 62.9}},
           {make_gamma(1), as_linear},
           {make_png_chunk("sRGB", "\0"s) + make_gamma(1), {180, 100, 70}},
           {p3_points, as_display_p3},
           {p3_points + make_gamma(1.8), {205.3, 114.8, 80.9}}}) {
    write_png(chunks);
    expect_kept("in.png", expected);
  }
}

TEST_F(Colors, AdobeRgbInExifIsKept) {
  const TiffTags exif{
      {TIFFTAG_EXIFIFD,
       make_directory({{EXIFTAG_COLORSPACE, make_shorts({0xFFFF})},
                       {TIFFTAG_INTEROPERABILITYIFD, make_directory({{1, make_ascii("R03")}})}})}};
  write("in.jpg", ReferenceImage(1, 1, Format::rgb, Type::u8, {180, 100, 70}));
  write("in.jpg", insert_jpeg_exif(read_bytes("in.jpg"), exif));
  write("in.tif", make_tiff({make_tiff_row(1, 3, 8, PHOTOMETRIC_RGB, stored_color, exif)}));
  expect_kept("in.jpg", as_adobe_rgb);
  expect_kept("in.jpg --metadata all", as_adobe_rgb);
  expect_kept("in.tif --metadata none", as_adobe_rgb);
  write_png(make_png_chunk("eXIf", make_tiff({exif})));
  expect_kept("in.png", as_adobe_rgb);
  // Viewers prefer PNG's own declaration.
  write_png(make_png_chunk("eXIf", make_tiff({exif})) + make_png_chunk("sRGB", "\0"s));
  expect_kept("in.png", {180, 100, 70});
}

TEST_F(Colors, TiffChromaticitiesAreKept) {
  write("in.tif",
        make_tiff({make_tiff_row(1, 3, 8, PHOTOMETRIC_RGB, stored_color,
                                 {{TIFFTAG_WHITEPOINT, make_rationals({0.3127, 0.329})},
                                  {TIFFTAG_PRIMARYCHROMATICITIES,
                                   make_rationals({0.68, 0.32, 0.265, 0.69, 0.15, 0.06})}})}));
  expect_kept("in.tif", as_display_p3);
}

TEST_F(Colors, LabIsConverted) {
  const auto write_lab = [&](int bits, int photometric, const std::string& samples) {
    write("in.tif", make_tiff({make_tiff_row(1, 3, bits, photometric, samples)}));
  };
  write_lab(8, PHOTOMETRIC_CIELAB, "\x89\0\0"s);
  expect_kept("in.tif", {128, 128, 128});
  // L* 50.2, a* 30, b* -20.
  for (const auto& [bits, photometric, samples] :
       {std::tuple{8, PHOTOMETRIC_CIELAB, "\x80\x1E\xEC"s},
        {8, PHOTOMETRIC_ICCLAB, "\x80\x9E\x6C"s},
        {16, PHOTOMETRIC_CIELAB, "\x80\x80\x1E\0\xEC\0"s}}) {
    write_lab(bits, photometric, samples);
    expect_kept("in.tif", {156.6, 100.1, 154.3});
  }
  // sRGB's (60, 102, 204) under a declared D65, as ImageMagick writes it.
  write("in.tif",
        make_tiff({make_tiff_row(1, 3, 16, PHOTOMETRIC_CIELAB, to_big_endian(0x743213E8C6BE, 6),
                                 {{TIFFTAG_WHITEPOINT, make_rationals({0.3127, 0.329})}})}));
  expect_kept("in.tif", {60, 102, 204});
  // A green outside sRGB, which has a negative red there, is not clipped.
  write_lab(8, PHOTOMETRIC_CIELAB, "\x80\xBA\x14");
  ASSERT_TRUE(succeeds("zoom in.tif --factor 1 -o wide.png"));
  EXPECT_LT(get_displayed_color("wide.png")[0], -50);
}

TEST_F(Colors, GrayKeepsTheToneCurve) {
  const cli::ColorSpace linear = get_space(make_gamma(1));
  write("in.tif", ReferenceImage::make_flat(1, 1, Format::rgb, Type::u8, 47), linear);
  write("in.png", make_png(1, 8, 2, {"\x2F\x2F\x2F"}, make_cicp(9, 8)));
  for (const std::string output : {"out.png", "out.jpg", "out.tif"}) {
    expect_color("gray in.tif", output, {119, 119, 119}, 1);
    expect_color("gray in.png", output, {119, 119, 119}, 1);
  }
  // And back, when a canvas's color makes a gray image RGB.
  expect_color("square out.tif --color red", "wider.png", {119, 119, 119}, 1);
}

TEST_F(Colors, TheFillColorIsSrgb) {
  write("p3.png", make_noise(8, 2), get_space(make_cicp(12, 13)));
  expect_color("square p3.png --color e04030", "out.png", {224, 64, 48}, 1);
  expect_color("square p3.png --color e04030 --to-srgb", "out.png", {224, 64, 48}, 0.1);
  write("linear.png", make_png(3, 16, 0, {std::string(6, 0)}, make_gamma(1)));
  expect_color("square linear.png --color gray", "out.tif", {128, 128, 128}, 0.5);
}

TEST_F(Colors, HdrStaysInPngAndIsRefusedElsewhere) {
  // BT.2408 puts reference white at 58% of PQ's range and 75% of HLG's.
  for (const auto& [transfer, name, white] : {std::tuple{16, "PQ", 148}, {18, "HLG", 191}}) {
    write("in.png", make_png(3, 8, 2, {std::string(9, 0)}, make_cicp(9, transfer)));
    for (const std::string options : {"-o out.jpg", "-o out.tif", "--to-srgb -o srgb.png"}) {
      EXPECT_TRUE(exits_with("blur in.png " + options, 1, name));
    }
    for (const std::string command : {"gray", "square"}) {
      ASSERT_TRUE(succeeds(command + " in.png --force -o out.png"));
      EXPECT_TRUE(read_bytes("out.png").contains(make_cicp(9, transfer))) << command;
    }
    EXPECT_EQ(read_reference("out.png").at(0, 0), white);
  }
}

TEST_F(Colors, AProfileForOtherChannelsIsIgnoredWithAWarning) {
  write("in.jpg", ReferenceImage(1, 1), get_space(make_cicp(12, 13)));
  EXPECT_TRUE(exits_with("blur in.jpg -o out.png", 0, "its ICC profile is ignored"));
  EXPECT_FALSE(read_bytes("out.png").contains("iCCP"));
}

TEST_F(Colors, NegativeChromaticitiesAreKept) {
  // ACES AP0, whose blue has a negative y. The expected color is from its published matrix.
  write("in.png", make_png(1, 8, 2, {"\x50\x40\x30"},
                           make_chromaticities({32168, 33767, 73470, 26530, 0, 100000, 10, -7700}) +
                               make_gamma(1)));
  expect_kept("in.png", {175.9, 134.3, 116.6});
}

TEST_F(Colors, InvalidPngDeclarationsAreIgnoredWithAWarning) {
  const std::string plain = make_png(1, 8, 2, {stored_color});
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {insert_png_chunk(plain, make_png_chunk("gAMA", to_big_endian(0, 4))),
            "gAMA chunk is invalid"},
           {insert_png_chunk(plain, make_png_chunk("cICP", "\x09\x10\x09\x01")),
            "cICP chunk is invalid"},
           {insert_png_chunk(plain,
                             make_chromaticities({31270, 32900, 100, 100, 100, 100, 100, 100})),
            "chromaticities are ignored"},
           {append_png_chunk(plain, make_gamma(1)), "gAMA chunk follows the pixels"}}) {
    write("in.png", file);
    EXPECT_TRUE(exits_with("zoom in.png --factor 1 --force -o out.tif", 0, message));
    EXPECT_TRUE(read("out.tif").color_space.icc.empty()) << message;
  }
}

TEST_F(Colors, HdrLuminanceChunksStayWithTheirEncoding) {
  const std::string mastering = make_png_chunk("mDCV", std::string(24, 1));
  const std::string content = make_png_chunk("cLLI", std::string(8, 1));
  const std::string white = make_png_chunk("hRWL", to_big_endian(1000000, 4));
  write("in.png",
        make_png(3, 8, 2, {std::string(9, 0)}, white + make_cicp(9, 16) + mastering + content));
  for (const std::string command : {"gray", "square"}) {
    ASSERT_TRUE(succeeds_silently(command + " in.png --force -o out.png"));
    for (const std::string& chunk : {mastering, content, white}) {
      EXPECT_TRUE(read_bytes("out.png").contains(chunk)) << command << ", " << chunk.substr(4, 4);
    }
  }
  EXPECT_EQ(read_reference("out.png").at(0, 0), 130) << "100 cd/m2 is 50.8% of PQ's range";
}

TEST_F(Colors, ATiffTransferFunctionIsKeptOrNamed) {
  // Linear red and green, and blue squared.
  TiffValue tables{TIFF_SHORT, 768};
  for (int index = 0; index < 768; ++index) {
    tables.data +=
        to_big_endian(std::lround(65535 * std::pow(index % 256 / 255.0, index < 512 ? 1 : 2)), 2);
  }
  TiffTags tags{{TIFFTAG_TRANSFERFUNCTION, tables}};
  write("in.tif", make_tiff({make_tiff_row(1, 3, 8, PHOTOMETRIC_RGB, stored_color, tags)}));
  EXPECT_TRUE(exits_with("blur in.tif -o named.png", 0, "a TransferFunction tag"));
  tags.insert(
      {{TIFFTAG_WHITEPOINT, make_rationals({0.3127, 0.329})},
       {TIFFTAG_PRIMARYCHROMATICITIES, make_rationals({0.64, 0.33, 0.3, 0.6, 0.15, 0.06})}});
  write("in.tif", make_tiff({make_tiff_row(1, 3, 8, PHOTOMETRIC_RGB, stored_color, tags)}));
  expect_kept("in.tif", {as_linear[0], as_linear[1], 77.6});
}

TEST_F(Colors, AnIncompleteJpegProfileIsIgnoredWithAWarning) {
  write("in.jpg", ReferenceImage(1, 1, Format::rgb));
  write("in.jpg", insert_jpeg_segment(read_bytes("in.jpg"), 2, "ICC_PROFILE\0\1\2data"s));
  EXPECT_TRUE(exits_with("blur in.jpg -o out.png", 0, "its ICC profile is damaged"));
}

}  // namespace
}  // namespace pixlathe::test
