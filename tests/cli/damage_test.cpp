// Damaged files: whole pixels are read, and changed ones are an error.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "cli_test.h"
#include "codecs/jpeg/jpeg_session.h"
#include "file_builders.h"
#include "pipeline/import.h"
#include "pipeline/settings.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using Damage = CliTest;

std::string encode_progressive_jpeg(const ReferenceImage& reference_image) {
  const Image pixels = reference_image.to_image();
  cli::JpegSession<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  std::string file(1 << 20, 0);
  auto* buffer = reinterpret_cast<unsigned char*>(file.data());
  unsigned long size = file.size();
  jpeg_mem_dest(&jpeg, &buffer, &size);
  jpeg.image_width = pixels.width();
  jpeg.image_height = pixels.height();
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_scanlines(&jpeg, cli::list_rows(pixels).data(), jpeg.image_height);
  jpeg_finish_compress(&jpeg);
  return file.substr(0, size);
}

std::string corrupt_checksum(std::string chunk) {
  chunk.back() ^= 1;
  return chunk;
}

TEST_F(Damage, WholePixelsAreReadWithoutAnEndMarker) {
  write("a.png", make_noise(32, 24));
  write("a.jpg", make_noise(32, 24));
  write("progressive.jpg", encode_progressive_jpeg(make_noise(32, 24)));
  for (const auto& [name, marker_bytes] :
       {std::pair{"a.png", 12}, {"a.png", 5}, {"a.jpg", 2}, {"a.jpg", 1}, {"progressive.jpg", 2}}) {
    const std::string file = read_bytes(name);
    write("in", file.substr(0, file.size() - marker_bytes));
    EXPECT_EQ(decode_with_program("in").samples, read_reference(name).samples) << name;
  }
}

TEST_F(Damage, ADamagedAncillaryChunkIsIgnoredUnlessItHoldsTransparency) {
  write("text.png",
        make_png(1, 8, 0, {"\7"}, corrupt_checksum(make_png_chunk("tEXt", "Title\0ramp"s))));
  EXPECT_TRUE(exits_with("gray text.png -o out.png", 0, "its tEXt chunk is damaged"));
  EXPECT_EQ(read_reference("out.png").samples, std::vector<double>{7});
  for (const std::string& chunk :
       {corrupt_checksum(make_png_chunk("tRNS", "\0\7"s)), make_png_chunk("tRNS", "\7")}) {
    write("key.png", make_png(1, 8, 0, {"\7"}, chunk));
    EXPECT_TRUE(exits_with("gray key.png -o key.tif", 1, "tRNS"));
  }
  write("key.png", append_png_chunk(make_png(1, 8, 0, {"\7"}), make_png_chunk("tRNS", "\0\7"s)));
  EXPECT_TRUE(exits_with("gray key.png -o key.tif", 1, "tRNS: it follows the pixels"));
}

TEST_F(Damage, TruncatedOrCorruptPixelsAreAnError) {
  for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
    write(name, make_noise(200, 200));
    std::string bytes = read_bytes(name);
    write("short", bytes.substr(0, bytes.size() * 2 / 3));
    write("holed", bytes.erase(bytes.size() / 2, 700));
    EXPECT_TRUE(exits_with("gray short -o out.png", 1, "short: bad ")) << name;
    EXPECT_TRUE(exits_with("gray holed -o out.png", 1, "holed: bad ")) << name;
  }
  EXPECT_FALSE(std::ranges::contains(list_directory(), "out.png"));
}

TEST_F(Damage, AProgressiveJpegThatEndsBetweenScansIsAnError) {
  const std::string file = encode_progressive_jpeg(make_noise(32, 24));
  write("in.jpg", file.substr(0, file.rfind("\xFF\xC4")));
  EXPECT_TRUE(exits_with("gray in.jpg -o out.png", 1, "truncated"));
}

TEST_F(Damage, AFlippedBitInDeflateDataNeverChangesPixels) {
  const ReferenceImage original = ReferenceImage::from_image(zoom(make_noise(8, 6).to_image(), 4));
  for (const std::string name : {"a.tif", "a.png"}) {
    write(name, original);
    const std::string file = read_bytes(name);
    const size_t start = name == "a.tif" ? 8 : file.find("IDAT") + 4;
    for (size_t bit = 0; bit < 1200; ++bit) {
      std::string flipped = file;
      flipped[start + bit / 8] ^= static_cast<char>(1 << bit % 8);
      write("flipped", flipped);
      try {
        ASSERT_EQ(read_reference("flipped").samples, original.samples) << name << ", bit " << bit;
      } catch (const cli::FileError& error) {
        ASSERT_TRUE(std::string(error.what()).contains("bad ")) << error.what();
      }
    }
  }
}

TEST_F(Damage, AcceptDamagedTakesWhatDecodes) {
  for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
    write(name, make_noise(300, 600));
    std::string file = read_bytes(name);
    write("in", name == "a.tif" ? file.replace(file.size() * 2 / 3, 100, 100, 1)
                                : file.substr(0, file.size() * 2 / 3));
    EXPECT_TRUE(exits_with("zoom in --factor 1 -o out.png", 1, "--accept-damaged")) << name;
    ASSERT_TRUE(
        exits_with("zoom in --factor 1 --force --accept-damaged -o part.png", 0, "in: bad "))
        << name;
    EXPECT_EQ(get_samples(read("part.png").pixels.region(0, 0, 300, 200)),
              get_samples(read(name).pixels.region(0, 0, 300, 200)))
        << name;
  }
}

TEST_F(Damage, AFileThatIsTruncatedWhileItIsDecodedIsAnError) {
  for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
    write(name, make_noise(200, 200));
    const cli::Settings settings;
    cli::Diagnostics diagnostics;
    cli::InputFile input(get_path(name), settings, diagnostics);
    std::filesystem::resize_file(get_path(name), 5000);
    try {
      input.import_image({200, 200});
      ADD_FAILURE() << name << " was accepted";
    } catch (const cli::FileError& error) {
      EXPECT_TRUE(std::string(error.what()).contains("while it was read")) << error.what();
    }
  }
}

}  // namespace
}  // namespace pixlathe::test
