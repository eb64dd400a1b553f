// Files and streams that hold more than one image.
#include <gtest/gtest.h>
#include <tiff.h>

#include <cstddef>
#include <string>
#include <vector>

#include "cli_test.h"
#include "file_builders.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;

class Frames : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    write("photo.jpg", make_noise(32, 24));
    write("small.jpg", make_noise(8, 6));
    photo_ = read_bytes("photo.jpg");
    small_ = read_bytes("small.jpg");
  }

  [[nodiscard]] testing::AssertionResult is_refused(const std::string& file,
                                                    int frame_count) const {
    write("in", file);
    return exits_with("gray in -o out.png", 1, format_text("it holds {} frames", frame_count));
  }

  [[nodiscard]] testing::AssertionResult opens_and_names(const std::string& file,
                                                         const std::string& attachment) const {
    write("in", file);
    return attachment.empty() ? succeeds_silently("gray in --force -o out.png")
                              : exits_with("gray in --force -o out.png", 0,
                                           "in: not carried to the output: " + attachment);
  }

  /// The photo with a Multi-Picture index that lists `second` with this type code.
  [[nodiscard]] std::string make_multi_picture(int type_code, const std::string& second) const {
    const auto insert_index = [&](size_t offset) {
      const std::string entries = to_big_endian(0x030000, 4) + std::string(12, 0) +
                                  to_big_endian(type_code, 4) + to_big_endian(second.size(), 4) +
                                  to_big_endian(offset, 4) + std::string(4, 0);
      return insert_jpeg_segment(photo_, 2,
                                 "MPF\0"s + make_tiff({{{0xB002, make_undefined(entries)}}}));
    };
    constexpr size_t index_start = 10;
    return insert_index(insert_index(0).size() - index_start) + second;
  }

  static TiffTags make_page(const TiffTags& tags = {}, const std::string& samples = "\1\2") {
    return make_tiff_row(2, 1, 8, PHOTOMETRIC_MINISBLACK, samples, tags);
  }

  std::string photo_;
  std::string small_;
};

TEST_F(Frames, ConcatenatedImagesAreRefusedWithTheirCount) {
  for (const std::string name : {"a.jpg", "a.png", "a.tif"}) {
    write(name, make_noise(9, 7));
    const CommandResult command_result =
        run_shell(format_text("cat {0} {0} {0} | pixlathe gray - -o out.png", name));
    EXPECT_EQ(command_result.status, 1);
    EXPECT_TRUE(command_result.text.contains("standard input: it holds 3 frames"))
        << name << command_result.text;
  }
  EXPECT_TRUE(is_refused(read_bytes("a.tif") + photo_, 2));
  EXPECT_TRUE(is_refused(photo_ + small_ + read_bytes("a.png"), 3));
  EXPECT_TRUE(is_refused(photo_ + "\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n" + photo_, 2));
  EXPECT_TRUE(is_refused(photo_.substr(0, photo_.size() - 2) + photo_, 2));
}

TEST_F(Frames, StacksAreRefusedWithTheirCount) {
  EXPECT_TRUE(is_refused(make_tiff({make_page(), make_page(), make_page()}), 3));
  EXPECT_TRUE(
      is_refused(make_tiff({make_page({{TIFFTAG_SUBIFD, make_directory(make_page())}})}), 2));
  for (const std::string text :
       {"ImageJ=1.54f\nimages=3\nslices=3\n", R"({"shape": [3, 1, 2], "truncated": true})"}) {
    EXPECT_TRUE(
        is_refused(make_tiff({make_page({{TIFFTAG_IMAGEDESCRIPTION, make_ascii(text)}})}), 3))
        << text;
  }
  EXPECT_TRUE(is_refused(make_tiff({make_page({{33629, make_rationals({1, 2, 3, 4})}})}), 4))
      << "MetaMorph";
  EXPECT_TRUE(is_refused(make_tiff({make_page({{TIFFTAG_IMAGEDEPTH, make_shorts({5})}})}), 5));
  EXPECT_TRUE(is_refused(make_multi_picture(0x020002, photo_), 2)) << "a stereo pair";
  EXPECT_TRUE(is_refused(make_multi_picture(0, photo_), 2)) << "frames as Pillow writes them";
}

TEST_F(Frames, ThumbnailsAndOverviewsAreNotPages) {
  const TiffTags overview =
      make_page({{TIFFTAG_SUBFILETYPE, make_shorts({FILETYPE_REDUCEDIMAGE})}}, "\7\7");
  for (const std::vector<TiffTags>& pages :
       {std::vector{make_page(), overview}, {overview, make_page()}}) {
    EXPECT_TRUE(opens_and_names(make_tiff(pages), ""));
    EXPECT_EQ(read_reference("out.png").samples, (std::vector<double>{1, 2}));
  }
  EXPECT_TRUE(opens_and_names(make_multi_picture(0x010001, small_), ""));
  EXPECT_TRUE(opens_and_names(
      insert_jpeg_segment(photo_, 1,
                          "Exif\0\0"s + make_tiff({{}, {{513, make_undefined(small_)}}})),
      ""));
  EXPECT_TRUE(opens_and_names(photo_ + std::string(100, 0), ""));
  // Photoshop's resources hold an Exif block, which has a TIFF header and layout tags.
  const std::string exif = make_tiff({{{TIFFTAG_BITSPERSAMPLE, make_shorts({8})}}});
  EXPECT_TRUE(
      opens_and_names(make_tiff({make_page({{TIFFTAG_PHOTOSHOP, make_undefined(exif)}})}), ""));
}

TEST_F(Frames, AttachmentsAreNamed) {
  EXPECT_TRUE(opens_and_names(photo_ + "\0\0\0\x18"s + "ftypmp42\1\2" + small_, "a video"));
  EXPECT_TRUE(opens_and_names(
      make_multi_picture(0, insert_jpeg_xmp(small_, make_xmp("hdrgm:Version='1.0'", ""))),
      "an HDR gain map"));
  EXPECT_TRUE(
      opens_and_names(insert_jpeg_xmp(photo_, make_xmp("", "<Container:Directory/>")) + small_,
                      "an auxiliary image"));
  EXPECT_TRUE(opens_and_names(insert_jpeg_segment(photo_, 3, std::string(20000, 1)),
                              "20000 bytes of APP3 data"));
  EXPECT_TRUE(opens_and_names(
      make_tiff({make_page(), make_page({{TIFFTAG_SUBFILETYPE, make_shorts({FILETYPE_MASK})}})}),
      "a transparency mask"));
  EXPECT_TRUE(opens_and_names(make_tiff({make_page({{37724, make_undefined("Adobe Photoshop")}})}),
                              "Photoshop layers"));
}

}  // namespace
}  // namespace pixlathe::test
