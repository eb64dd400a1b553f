// The bands and sample types of TIFF files, written here tag by tag.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <tiff.h>

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "cli_test.h"
#include "file_builders.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using Samples = std::vector<double>;

class Tiff : public CliTest {
 protected:
  void write_row(int width, int band_count, int bits, int photometric, const std::string& samples,
                 const TiffTags& tags = {}) const {
    write("in.tif",
          make_tiff({make_tiff_row(width, band_count, bits, photometric, samples, tags)}));
  }

  void write_doubles(const Samples& values, int photometric = PHOTOMETRIC_MINISBLACK) const {
    std::string samples;
    for (const double value : values) {
      samples += to_big_endian(std::bit_cast<uint64_t>(value), 8);
    }
    write_row(static_cast<int>(values.size()), 1, 64, photometric, samples,
              {{TIFFTAG_SAMPLEFORMAT, make_shorts({SAMPLEFORMAT_IEEEFP})}});
  }
};

TEST_F(Tiff, InksAndMinIsWhiteIntegersAreConverted) {
  write_row(2, 4, 8, PHOTOMETRIC_SEPARATED, "\xFF\0\0\0\0\0\0\x33"s);
  EXPECT_EQ(decode_with_program("in.tif").samples, (Samples{0, 255, 255, 204, 204, 204}));
  write_row(2, 1, 16, PHOTOMETRIC_MINISWHITE, to_big_endian(1000, 4),
            {{TIFFTAG_ORIENTATION, make_shorts({ORIENTATION_TOPRIGHT})}});
  EXPECT_EQ(decode_with_program("in.tif").samples, (Samples{64535, 65535}));
}

TEST_F(Tiff, MinIsWhiteFloatsKeepTheirValues) {
  write_doubles({7}, PHOTOMETRIC_MINISWHITE);
  EXPECT_EQ(decode_with_program("in.tif").samples, Samples{7});
}

TEST_F(Tiff, DoublesAreRefusedIfFloatsWouldBlurTheirRange) {
  write_doubles({0.25, -3, 1e6});
  EXPECT_EQ(decode_with_program("in.tif").samples, (Samples{0.25, -3, 1e6}));
  for (const Samples& values : {Samples{1e9, 1e9 + 1}, Samples{1e300}}) {
    write_doubles(values);
    EXPECT_TRUE(exits_with("gray in.tif -o out.tif", 1, "64-bit floats"));
  }
}

TEST_F(Tiff, AnUndeclaredExtraBandIsAlpha) {
  write_row(1, 4, 8, PHOTOMETRIC_RGB, "\1\2\3\x4D");
  EXPECT_TRUE(matches_reference(decode_with_program("in.tif"),
                                {ReferenceImage(1, 1, Format::rgba, Type::u8, {1, 2, 3, 77})}));
  write_row(1, 2, 8, PHOTOMETRIC_MINISBLACK, "\1\x4D");
  EXPECT_TRUE(matches_reference(decode_with_program("in.tif"),
                                {ReferenceImage(1, 1, Format::gray_alpha, Type::u8, {1, 77})}));
}

TEST_F(Tiff, OtherBandsAreRefusedWithTheirCount) {
  const auto expect_refusal = [&](int band_count, int photometric, const TiffTags& tags) {
    write_row(1, band_count, 8, photometric, std::string(band_count, 1), tags);
    EXPECT_TRUE(exits_with("gray in.tif -o out.png", 1, format_text("its {} bands", band_count)));
  };
  expect_refusal(5, PHOTOMETRIC_RGB, {{TIFFTAG_EXTRASAMPLES, make_shorts({0, 0})}});
  expect_refusal(5, PHOTOMETRIC_RGB,
                 {{TIFFTAG_EXTRASAMPLES, make_shorts({EXTRASAMPLE_UNASSALPHA, 0})}});
  expect_refusal(4, PHOTOMETRIC_RGB,
                 {{TIFFTAG_EXTRASAMPLES, make_shorts({EXTRASAMPLE_UNSPECIFIED})}});
  expect_refusal(3, PHOTOMETRIC_MINISBLACK, {});
  expect_refusal(5, PHOTOMETRIC_SEPARATED,
                 {{TIFFTAG_EXTRASAMPLES, make_shorts({EXTRASAMPLE_UNASSALPHA})}});
  expect_refusal(4, PHOTOMETRIC_SEPARATED, {{TIFFTAG_INKSET, make_shorts({INKSET_MULTIINK})}});
  expect_refusal(1, PHOTOMETRIC_CFA, {});
}

TEST_F(Tiff, SignedSamplesAreRefused) {
  write_row(1, 1, 16, PHOTOMETRIC_MINISBLACK, "\1\2",
            {{TIFFTAG_SAMPLEFORMAT, make_shorts({SAMPLEFORMAT_INT})}});
  EXPECT_TRUE(exits_with("gray in.tif -o out.png", 1, "16-bit signed"));
}

TEST_F(Tiff, WithoutAPhotometricTagZeroIsBlack) {
  for (const int band_count : {1, 3}) {
    TiffTags tags = make_tiff_row(1, band_count, 8, 0, std::string(band_count, 7));
    tags.erase(TIFFTAG_PHOTOMETRIC);
    write("in.tif", make_tiff({tags}));
    EXPECT_EQ(decode_with_program("in.tif").samples, Samples(band_count, 7));
  }
}

TEST_F(Tiff, APaletteKeepsItsDepth) {
  const auto decode_with = [&](const TiffValue& colors) {
    write_row(2, 1, 2, PHOTOMETRIC_PALETTE, "\x70", {{TIFFTAG_COLORMAP, colors}});
    return decode_with_program("in.tif").samples;
  };
  EXPECT_EQ(decode_with(make_shorts({0, 1001, 0, 4004, 0, 2002, 0, 5005, 0, 3003, 0, 65535})),
            (Samples{1001, 2002, 3003, 4004, 5005, 65535}));
  EXPECT_EQ(decode_with(make_shorts({0, 257, 0, 1028, 0, 514, 0, 1285, 0, 771, 0, 65535})),
            (Samples{1, 2, 3, 4, 5, 255}));
}

TEST_F(Tiff, PremultipliedAlphaIsRefusedWhereSamplesNeedConverting) {
  const TiffTags tags{{TIFFTAG_EXTRASAMPLES, make_shorts({EXTRASAMPLE_ASSOCALPHA})}};
  write_row(1, 2, 8, PHOTOMETRIC_MINISWHITE, "\1\2", tags);
  EXPECT_TRUE(exits_with("blur in.tif -o out.png", 1, "premultiplied alpha"));
  write_row(1, 4, 8, PHOTOMETRIC_CIELAB, "\1\2\3\4", tags);
  EXPECT_TRUE(exits_with("blur in.tif -o out.png", 1, "premultiplied alpha"));
}

TEST_F(Tiff, PartialSampleRangesAreNamed) {
  write_row(1, 3, 8, PHOTOMETRIC_RGB, "\1\2\3",
            {{TIFFTAG_REFERENCEBLACKWHITE, make_rationals({0, 255, 0, 255, 0, 255})}});
  EXPECT_TRUE(succeeds_silently("blur in.tif -o full.png"));
  write_row(1, 3, 8, PHOTOMETRIC_RGB, "\1\2\3",
            {{TIFFTAG_REFERENCEBLACKWHITE, make_rationals({16, 235, 16, 235, 16, 235})}});
  EXPECT_TRUE(exits_with("blur in.tif -o video.png", 0, "a ReferenceBlackWhite tag"));
  write_row(1, 4, 8, PHOTOMETRIC_SEPARATED, "\1\2\3\4",
            {{TIFFTAG_DOTRANGE, make_shorts({20, 235})}});
  EXPECT_TRUE(exits_with("blur in.tif -o inks.png", 0, "a DotRange tag"));
}

TEST_F(Tiff, AnOverviewInTheOldSubfileTagIsNotAPage) {
  write(
      "in.tif",
      make_tiff({make_tiff_row(2, 1, 8, PHOTOMETRIC_MINISBLACK, "\1\2"),
                 make_tiff_row(1, 1, 8, PHOTOMETRIC_MINISBLACK, "\1",
                               {{TIFFTAG_OSUBFILETYPE, make_shorts({OFILETYPE_REDUCEDIMAGE})}})}));
  EXPECT_EQ(decode_with_program("in.tif").samples, (Samples{1, 2}));
}

}  // namespace
}  // namespace pixlathe::test
