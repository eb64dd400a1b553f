#include "cli_test.h"

#include <stdio.h>
#include <stdlib.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ios>
#include <string>
#include <vector>

#include "base/errors.h"
#include "codecs/codecs.h"
#include "color/color_space.h"
#include "io/file_contents.h"
#include "pipeline/import.h"
#include "support/reference_image.h"

namespace pixlathe::test {

namespace fs = std::filesystem;

namespace {

/// NVIDIA's OpenCL loader cuts this list short in place, so a child would see fewer platforms.
const char* const opencl_drivers = std::getenv("OCL_ICD_FILENAMES");
const std::string restore_drivers =
    opencl_drivers != nullptr ? "export OCL_ICD_FILENAMES='" + std::string(opencl_drivers) + "'; "
                              : "";

const char* get_data_directory() { return std::getenv("PIXLATHE_TEST_DATA"); }

}  // namespace

void CliTest::SetUp() {
  std::string pattern = fs::temp_directory_path() / "pixlathe-test-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  directory_ = pattern;
}

void CliTest::TearDown() { fs::remove_all(directory_); }

CommandResult CliTest::run_shell(const std::string& command) const {
  // The program is built beside this one, wherever the two have been moved to.
  static const Path programs = fs::absolute(testing::internal::GetArgvs().at(0)).parent_path();
  const std::string data =
      get_data_directory() != nullptr ? fs::absolute(get_data_directory()) : "";
  const std::string line = restore_drivers + "cd '" + directory_.string() + "' && PATH='" +
                           programs.string() + "':$PATH DATA='" + data + "' && (" + command +
                           ") 2>&1";
  FILE* pipe = popen(line.c_str(), "r");
  std::string text;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) {
    text += static_cast<char>(letter);
  }
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), text};
}

testing::AssertionResult CliTest::exits_with(const std::string& arguments, int status,
                                             const std::string& text) const {
  const CommandResult command_result = run_shell("pixlathe " + arguments);
  return testing::AssertionResult(command_result.status == status &&
                                  command_result.text.find(text) != std::string::npos)
         << "`" << arguments << "` exited with " << command_result.status << ": "
         << command_result.text;
}

testing::AssertionResult CliTest::succeeds_silently(const std::string& arguments) const {
  const CommandResult command_result = run_shell("pixlathe " + arguments);
  return testing::AssertionResult(command_result.status == 0 && command_result.text.empty())
         << "`" << arguments << "` exited with " << command_result.status << ": "
         << command_result.text;
}

ReferenceImage CliTest::decode_with_program(const std::string& name) const {
  EXPECT_TRUE(succeeds("zoom --factor 1 --force -o decoded.tif " + name));
  return read_reference("decoded.tif");
}

DecodedImage CliTest::read(const Path& name) const {
  return cli::load_stored(directory_ / name, {});
}

std::string CliTest::read_bytes(const Path& name) const {
  return std::string(cli::FileContents(directory_ / name).get_bytes());
}

void CliTest::write(const Path& name, const std::string& bytes) const {
  fs::create_directories((directory_ / name).parent_path());
  std::ofstream(directory_ / name, std::ios::binary) << bytes;
}

void CliTest::write(const Path& name, const ReferenceImage& reference_image,
                    const cli::ColorSpace& color_space) const {
  const FileFormat format =
      cli::find_format_for_extension(name.extension()).value_or(FileFormat::png);
  cli::Diagnostics diagnostics;
  write(name,
        cli::get_codec(format).encode({reference_image.to_image(), color_space}, diagnostics));
}

std::vector<std::string> CliTest::list_directory(const Path& name) const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(directory_ / name)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

void DataTest::SetUp() {
  CliTest::SetUp();
  if (get_data_directory() == nullptr) {
    GTEST_SKIP() << "PIXLATHE_TEST_DATA is not set";
  }
}

Path DataTest::data(const Path& name) { return fs::absolute(get_data_directory()) / name; }

double compute_psnr(const ReferenceImage& a, const ReferenceImage& b) {
  double squares = 0;
  for (size_t k = 0; k < a.samples.size(); ++k) {
    squares += std::pow(a.samples[k] - b.samples.at(k), 2);
  }
  return 10 * std::log10(255.0 * 255 * static_cast<double>(a.samples.size()) / squares);
}

}  // namespace pixlathe::test
