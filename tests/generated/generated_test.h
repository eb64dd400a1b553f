// The fixture that calls each generated library with a stock Halide runtime.
#pragma once

#include "halide_buffer.h"
#include "library_list.h"
#include "support/target_test.h"
#include "support/test_targets.h"

namespace pixlathe {
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const GeneratedLibrary& library, std::ostream* stream) {
  *stream << library.target_name;
}
}  // namespace pixlathe

namespace pixlathe::test {

class GeneratedTest : public testing::TestWithParam<GeneratedLibrary> {
 public:
  static std::string get_test_name(const testing::TestParamInfo<GeneratedLibrary>& info) {
    return TargetTest::get_test_name({{std::string(info.param.target_name), true, ""}, 0});
  }

 protected:
  void SetUp() override {
    if (const auto reason = get_skip_reason(std::string(library.target_name))) {
      GTEST_SKIP() << *reason;
    }
  }

  ReferenceImage make_noise(Size size, Format format, Type type = Type::u8) {
    ReferenceImage image =
        ReferenceImage::make_noise(random, size.width, size.height, format, type);
    image.premultiplied = true;  // The libraries give alpha no special treatment.
    return image;
  }

  const GeneratedLibrary& library = GetParam();
  Random random{1};
};

}  // namespace pixlathe::test
