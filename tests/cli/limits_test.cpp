// Every stated limit is refused before any work: within a second of CPU time and 1 GB of memory.
#include <pixlathe/pixlathe.h>
#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "cli_test.h"

namespace pixlathe::test {
namespace {

class Limits : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    write("a.jpg", make_noise(16, 16));
  }

  /// Whether `pixlathe ARGUMENTS`, reading endless text, exits with `status`, says `text` and
  /// writes nothing.
  [[nodiscard]] testing::AssertionResult refuses(const std::string& arguments, int status,
                                                 const std::string& text) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string caps;  // The sanitizer reserves terabytes.
#else
    const std::string caps = "ulimit -t 1 && ulimit -v 1000000 && ";
#endif
    const CommandResult command_result =
        run_shell(caps + "yes 1 | pixlathe " + arguments + " -o out.png");
    const bool is_refused =
        command_result.status == status && command_result.text.find(text) != std::string::npos;
    return testing::AssertionResult(is_refused && run_shell("test -e out.png").status != 0)
           << "`" << arguments << "` exited with " << command_result.status << ": "
           << command_result.text;
  }

  /// A PNG whose header claims a size.
  void write_png(const Path& name, uint32_t width, uint32_t height) {
    write(name, make_noise(1, 1));
    std::string file = read_bytes(name);
    const auto put = [&](size_t at, uLong value) {
      for (size_t k = 0; k < 4; ++k) {
        file[at + k] = static_cast<char>(value >> (24 - 8 * k));
      }
    };
    put(16, width);
    put(20, height);
    put(29, crc32(0, reinterpret_cast<const Bytef*>(&file[12]), 17));
    write(name, file);
  }
};

TEST_F(Limits, InputsAreRefusedFromTheirHeaders) {
  std::string jpeg = read_bytes("a.jpg");
  write("huge.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\x01\xF0\x01"));
  EXPECT_TRUE(refuses("gray huge.jpg", 1, "the image is 61441x61441, over the limit"));

  write_png("huge.png", 40000, 40000);
  EXPECT_TRUE(refuses("gray huge.png", 1, "the image is 40000x40000, over the limit"));
  write_png("long.png", max_side + 1, 1);
  EXPECT_TRUE(refuses("gray long.png", 1, "a side can be at most 1048576"));

  write("a.tif", make_noise(257, 257));
  std::string tiff = read_bytes("a.tif");
  for (const char tag : {'\0', '\1'}) {
    const std::string side{tag, 1, 3, 0, 1, 0, 0, 0, 1, 1};
    tiff.replace(tiff.rfind(side) + 8, 2, "\x01\xF0");
  }
  write("huge.tif", tiff);
  EXPECT_TRUE(refuses("gray huge.tif", 1, "the image is 61441x61441, over the limit"));

  EXPECT_TRUE(refuses("gray a.jpg --max-pixels 255", 1, "--max-pixels"));
  EXPECT_TRUE(succeeds("gray a.jpg --max-pixels 256 -o out.png"));
}

TEST_F(Limits, OutputsAreRefusedBeforeTheyAreAllocated) {
  EXPECT_TRUE(refuses("zoom a.jpg --factor 2000", 1, "the output is 32000x32000, over the limit"));
  EXPECT_TRUE(refuses("zoom a.jpg --factor 1000000", 1, "a side can be at most 1048576"));
  EXPECT_TRUE(refuses("square a.jpg --size 40000x40000", 1, "--max-pixels"));
  EXPECT_TRUE(refuses("square-blur a.jpg --aspect 100000:1", 1, "1048576"));
  EXPECT_TRUE(refuses("resize a.jpg --size 40000x40000", 1, "--max-pixels"));
  EXPECT_TRUE(refuses("resize a.jpg --size 1048577x1", 2, "1 to 1048576"));
}

TEST_F(Limits, KernelsAndOptionsAreRefused) {
  ASSERT_EQ(run_shell("yes '1 1' | head -n 64 >tall && yes 1 | head -n 256 >column && "
                      "yes 1 | head -n 500000 >longest && truncate -s 5G vast")
                .status,
            0);
  EXPECT_TRUE(refuses("convolve a.jpg --kernel tall", 2, "63"));
  EXPECT_TRUE(refuses("convolve a.jpg --kernel column", 2, "255"));
  EXPECT_TRUE(refuses("convolve a.jpg --kernel longest", 2, "255"));
  EXPECT_TRUE(refuses("convolve a.jpg --kernel vast", 1, "over 1 MiB"));
  EXPECT_TRUE(refuses("convolve a.jpg --kernel -", 1, "over 1 MiB"));
  EXPECT_TRUE(refuses("convolve a.jpg --kernel 4097", 1, "4096"));
  EXPECT_TRUE(refuses("blur a.jpg --sigma 1001", 2, "0 to 1000"));
  EXPECT_TRUE(refuses("blur a.jpg --taps 257", 2, "1 to 255"));
  EXPECT_TRUE(refuses("gray a.jpg --weights 0.5,0.5,0.02", 2, "1.01"));
  EXPECT_TRUE(refuses("gray a.jpg --threads 1025", 2, "1024"));
}

}  // namespace
}  // namespace pixlathe::test
