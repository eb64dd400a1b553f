// What --metadata keeps, between every pair of formats.
#include "metadata/metadata.h"

#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <tiff.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli_test.h"
#include "file_builders.h"
#include "metadata/exif.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;

const std::string copyright = "\u00A9 2026 Example";
const std::string maker_note = "Apple iOS\0\0\1MM\0\0\0\0\0\0NOTE-4"s;
const std::string capture_date = "2026:05:04 03:02:01";

TiffTags make_camera_tags() {
  return {{TIFFTAG_COPYRIGHT, make_ascii(copyright)},
          {TIFFTAG_ARTIST, make_ascii("Studio")},
          {TIFFTAG_IMAGEDESCRIPTION, make_ascii("A pier")},
          {TIFFTAG_MODEL, make_ascii("MODEL-1")},
          {TIFFTAG_ORIENTATION, make_shorts({6})},
          {TIFFTAG_XRESOLUTION, make_rationals({240})},
          {TIFFTAG_YRESOLUTION, make_rationals({120})},
          {TIFFTAG_EXIFIFD, make_directory({{EXIFTAG_DATETIMEORIGINAL, make_ascii(capture_date)},
                                            {EXIFTAG_MAKERNOTE, make_undefined(maker_note)},
                                            {EXIFTAG_BODYSERIALNUMBER, make_ascii("SERIAL-2")}})},
          {TIFFTAG_GPSIFD, make_directory({{GPSTAG_MAPDATUM, make_ascii("LOCATION-3")}})}};
}

class Metadata : public CliTest {
 protected:
  /// Runs `check` on the output of each pair of formats, for inputs with make_camera_tags().
  void check_each_pair(const std::string& options,
                       const std::function<void(const std::string& output)>& check) {
    write("in.jpg", make_noise(2, 1));
    write("in.jpg", insert_jpeg_exif(read_bytes("in.jpg"), make_camera_tags()));
    write("in.png",
          make_png(2, 8, 0, {"\1\2"}, make_png_chunk("eXIf", make_tiff({make_camera_tags()}))));
    write("in.tif",
          make_tiff({make_tiff_row(2, 1, 8, PHOTOMETRIC_MINISBLACK, "\1\2", make_camera_tags())}));
    for (const std::string input : {"in.png", "in.jpg", "in.tif"}) {
      for (const std::string output : {"out.png", "out.jpg", "out.tif"}) {
        SCOPED_TRACE(format_text("{} to {}", input, output));
        ASSERT_TRUE(
            succeeds_silently(format_text("blur {} {} --force -o {}", input, options, output)));
        EXPECT_EQ(read(output).orientation, 1);
        EXPECT_EQ(read(output).pixels.size(), (Size{1, 2}));
        check(output);
      }
    }
  }

  void expect_safe_fields(const std::string& output) const {
    const cli::Exif exif = read(output).metadata.exif;
    EXPECT_EQ(exif.get_text({EXIF_IFD_0, TIFFTAG_COPYRIGHT}), copyright);
    EXPECT_EQ(exif.get_text({EXIF_IFD_0, TIFFTAG_ARTIST}), "Studio");
    EXPECT_EQ(exif.get_text({EXIF_IFD_0, TIFFTAG_IMAGEDESCRIPTION}), "A pier");
    EXPECT_EQ(exif.get_text({EXIF_IFD_EXIF, EXIFTAG_DATETIMEORIGINAL}), capture_date);
  }

  [[nodiscard]] std::optional<cli::Resolution> read_resolution(const std::string& name) const {
    return cli::find_resolution(read(name).metadata);
  }
};

TEST_F(Metadata, SafeKeepsCreditsAndResolutionAndDropsTheRest) {
  check_each_pair("", [&](const std::string& output) {
    expect_safe_fields(output);
    EXPECT_EQ(read_resolution(output), (cli::Resolution{120, 240, true}))
        << "turned with the pixels";
    for (const char* text : {"MODEL-1", "SERIAL-2", "LOCATION-3", "NOTE-4"}) {
      EXPECT_FALSE(read_bytes(output).contains(text)) << text;
    }
  });
}

TEST_F(Metadata, AllKeepsCameraTagsAndLocation) {
  check_each_pair("--metadata all", [&](const std::string& output) {
    expect_safe_fields(output);
    const cli::Exif exif = read(output).metadata.exif;
    EXPECT_EQ(exif.get_text({EXIF_IFD_0, TIFFTAG_MODEL}), "MODEL-1");
    EXPECT_EQ(exif.get_text({EXIF_IFD_EXIF, EXIFTAG_BODYSERIALNUMBER}), "SERIAL-2");
    EXPECT_TRUE(read_bytes(output).contains(maker_note));
    EXPECT_EQ(exif.get_text({EXIF_IFD_GPS, GPSTAG_MAPDATUM}), "LOCATION-3");
  });
}

TEST_F(Metadata, NoneKeepsNothing) {
  check_each_pair("--metadata none", [&](const std::string& output) {
    EXPECT_EQ(read(output).metadata.exif.serialize(), "");
    EXPECT_EQ(read_resolution(output), std::nullopt);
    EXPECT_FALSE(read_bytes(output).contains("Example"));
  });
}

TEST_F(Metadata, SafeFieldsAreFoundInXmpIptcAndPngText) {
  write("plain.jpg", make_noise(2, 1));
  write(
      "xmp.jpg",
      insert_jpeg_xmp(
          read_bytes("plain.jpg"),
          make_xmp("photoshop:DateCreated='2026-05-04T03:02:01+01:00' photoshop:City='LOCATION-3'",
                   "<dc:rights><rdf:Alt><rdf:li>&#169; 2026 Example</rdf:li></rdf:Alt></dc:rights>"
                   "<dc:creator><rdf:Seq><rdf:li>Studio</rdf:li></rdf:Seq></dc:creator>"
                   "<dc:description><rdf:Alt><rdf:li>A pier</rdf:li><rdf:li>Ein "
                   "Steg</rdf:li></rdf:Alt></dc:description>")));
  std::string records;
  for (const auto& [dataset, text] : {std::pair{116, copyright},
                                      {80, "Studio"},
                                      {120, "A pier"},
                                      {55, "20260504"},
                                      {60, "030201+0100"},
                                      {90, "LOCATION-3"}}) {
    records += "\x1C\2" + to_big_endian(dataset, 1) + to_big_endian(text.size(), 2) + text;
  }
  write("iptc.jpg", insert_jpeg_segment(read_bytes("plain.jpg"), 13,
                                        "Photoshop 3.0\0"s + "8BIM\4\4\0\0"s +
                                            to_big_endian(records.size(), 4) + records));
  write("text.png",
        make_png(1, 8, 0, {"\1"},
                 make_png_chunk("tEXt", "Copyright\0\xA9 2026 Example"s) +
                     make_png_chunk("zTXt", "Author\0\0"s + compress_zlib("Studio")) +
                     make_png_chunk("iTXt", "Description\0\0\0en\0\0A pier"s) +
                     make_png_chunk("tEXt", "Creation Time\0Mon, 04 May 2026 03:02:01 GMT"s) +
                     make_png_chunk("tEXt", "Place\0LOCATION-3"s)));
  for (const std::string input : {"xmp.jpg", "iptc.jpg", "text.png"}) {
    SCOPED_TRACE(input);
    for (const std::string output : {"out.png", "out.jpg", "out.tif"}) {
      ASSERT_TRUE(succeeds_silently(format_text("blur {} --force -o {}", input, output)));
      expect_safe_fields(output);
      EXPECT_EQ(read(output).metadata.exif.get_text({EXIF_IFD_EXIF, EXIFTAG_OFFSETTIMEORIGINAL}),
                input == "text.png" ? "+00:00" : "+01:00");
      EXPECT_FALSE(read_bytes(output).contains("LOCATION-3"));
      // With `all`, the rest is carried or named.
      const CommandResult command_result =
          run_shell(format_text("pixlathe blur {} --metadata all --force -o {}", input, output));
      EXPECT_NE(read_bytes(output).contains("LOCATION-3"),
                command_result.text.contains("not carried"))
          << output << command_result.text;
    }
  }
}

TEST_F(Metadata, EachFormatsOwnResolutionIsReadAndWritten) {
  const std::string chunk =
      make_png_chunk("pHYs", to_big_endian(11811, 4) + to_big_endian(11811, 4) + "\1");
  write("in.png", make_png(1, 8, 0, {"\1"}, chunk));
  ASSERT_TRUE(succeeds(
      "gray in.png -o a.jpg && pixlathe gray a.jpg -o b.tif && pixlathe gray b.tif -o c.png"));
  EXPECT_TRUE(read_bytes("a.jpg").contains("JFIF\0\1\1\1\x01\x2C\x01\x2C"s));
  EXPECT_EQ(read_resolution("b.tif"), (cli::Resolution{300, 300, true}));
  EXPECT_TRUE(read_bytes("c.png").contains(chunk));
}

TEST_F(Metadata, NoPolicyKeepsAThumbnailOfTheInput) {
  const TiffTags thumbnail{{513, {TIFF_LONG, 1, "THUMBNAIL!", true}},
                           {514, {TIFF_LONG, 1, to_big_endian(10, 4)}}};
  write("in.jpg", make_noise(2, 1));
  write("in.jpg", insert_jpeg_xmp(
                      insert_jpeg_segment(read_bytes("in.jpg"), 1,
                                          "Exif\0\0"s + make_tiff({make_camera_tags(), thumbnail})),
                      make_xmp("tiff:Orientation='6' xmp:Rating='5'",
                               "<xmp:Thumbnails>THUMBNAIL!</xmp:Thumbnails>")));
  ASSERT_TRUE(succeeds("blur in.jpg --metadata all -o out.jpg"));
  EXPECT_TRUE(read_bytes("out.jpg").contains("xmp:Rating"));
  EXPECT_FALSE(read_bytes("out.jpg").contains("THUMBNAIL!"));
  EXPECT_FALSE(read_bytes("out.jpg").contains("tiff:Orientation"));
}

TEST_F(Metadata, WhatCannotBeCarriedIsNamed) {
  write("date.png",
        make_png(1, 8, 0, {"\1"}, make_png_chunk("tEXt", "Creation Time\0Spring 1964"s)));
  EXPECT_TRUE(
      exits_with("blur date.png -o date.jpg", 0, "not carried to the output: a capture date"));
  write("scale.png", make_png(1, 8, 0, {"\1"},
                              make_png_chunk("sCAL",
                                             "\1"
                                             "0.5\0"
                                             "0.5"s)));
  EXPECT_TRUE(
      exits_with("blur scale.png -o out.png", 0, "not carried to the output: the sCAL chunk"));
  constexpr int rating_tag = 18246;
  write("rated.png",
        make_png(1, 8, 0, {"\1"},
                 make_png_chunk("eXIf", make_tiff({{{rating_tag, make_shorts({5})}}}))));
  EXPECT_TRUE(exits_with("blur rated.png --metadata all -o out.tif", 0, "Exif tag 18246"));
}

}  // namespace
}  // namespace pixlathe::test
