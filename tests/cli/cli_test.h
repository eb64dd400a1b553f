// Runs the real program in a directory of its own.
#pragma once

#include "base/format_text.h"
#include "io/paths.h"
#include "pipeline/decoded_image.h"
#include "support/target_test.h"

namespace pixlathe::test {

using cli::DecodedImage;
using cli::FileFormat;
using cli::format_text;
using cli::Path;

struct CommandResult {
  int status;
  std::string text;  ///< Standard output and standard error.
};

class CliTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// A shell command in the test's directory, where `pixlathe` is the program and $DATA the data.
  [[nodiscard]] CommandResult run_shell(const std::string& command) const;

  [[nodiscard]] testing::AssertionResult succeeds(const std::string& arguments) const {
    return exits_with(arguments, 0, "");
  }
  /// Whether `pixlathe ARGUMENTS` exits with `status` and says `text`.
  [[nodiscard]] testing::AssertionResult exits_with(const std::string& arguments, int status,
                                                    const std::string& text) const;

  /// Whether `pixlathe ARGUMENTS` exits with 0 and prints nothing.
  [[nodiscard]] testing::AssertionResult succeeds_silently(const std::string& arguments) const;
  /// The image of `name` after it has gone through the program unchanged.
  [[nodiscard]] ReferenceImage decode_with_program(const std::string& name) const;

  [[nodiscard]] Path get_path(const Path& name) const { return directory_ / name; }

  /// Relative to the test's directory, unless absolute.
  [[nodiscard]] DecodedImage read(const Path& name) const;
  [[nodiscard]] ReferenceImage read_reference(const Path& name) const {
    return ReferenceImage::from_image(read(name).pixels);
  }
  [[nodiscard]] std::string read_bytes(const Path& name) const;
  void write(const Path& name, const std::string& bytes) const;
  void write(const Path& name, const ReferenceImage& reference_image,
             const cli::ColorSpace& color_space = {}) const;
  /// The names in a directory, sorted, hidden ones too.
  [[nodiscard]] std::vector<std::string> list_directory(const Path& name = ".") const;

  ReferenceImage make_noise(int width, int height, Format format = Format::rgb,
                            Type type = Type::u8) {
    return ReferenceImage::make_noise(random_, width, height, format, type);
  }

 private:
  Path directory_;
  Random random_{1};
};

/// For tests that need the public test files, which PIXLATHE_TEST_DATA names.
class DataTest : public CliTest {
 protected:
  void SetUp() override;

  static Path data(const Path& name);
};

/// For tests under `ulimit -v`, which AddressSanitizer's terabytes of address space exceed.
class LimitedMemoryTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer cannot run in a limited address space";
#endif
  }
};

/// The peak signal-to-noise ratio of two 8-bit pictures, in dB.
double compute_psnr(const ReferenceImage& a, const ReferenceImage& b);

}  // namespace pixlathe::test
