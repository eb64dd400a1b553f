// The generated functions follow Halide's conventions: coordinates, strides, queries, flags and
// errors.
#include <HalideBuffer.h>
#include <HalideRuntime.h>
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "generated_test.h"
#include "library_list.h"
#include "support/process.h"
#include "support/reference_image.h"

namespace pixlathe::test {
namespace {

using Bytes = Halide::Runtime::Buffer<uint8_t>;
using Floats = Halide::Runtime::Buffer<float>;

class Buffers : public GeneratedTest {
 protected:
  Bytes make_bytes(int width, int height, int channel_count, bool is_interleaved = true) {
    Bytes buffer = is_interleaved ? Bytes::make_interleaved(width, height, channel_count)
                                  : Bytes(width, height, channel_count);
    buffer.for_each_value([&](uint8_t& sample) { sample = static_cast<uint8_t>(random()); });
    buffer.set_host_dirty();
    return buffer;
  }

  /// Whether every sample of `output` is within `tolerance` of get_expected(x, y, c).
  static testing::AssertionResult matches(Bytes& output,
                                          const std::function<double(int, int, int)>& get_expected,
                                          double tolerance = 0) {
    output.copy_to_host();
    int wrong_count = 0;
    const Bytes& samples = output;
    samples.for_each_element([&](int x, int y, int c) {
      wrong_count += std::abs(samples(x, y, c) - get_expected(x, y, c)) > tolerance ? 1 : 0;
    });
    return testing::AssertionResult(wrong_count == 0) << wrong_count << " wrong samples";
  }
};

INSTANTIATE_TEST_SUITE_P(, Buffers, testing::ValuesIn(generated_libraries),
                         GeneratedTest::get_test_name);

/// Records the messages that the stock runtime's error handler gets while it exists.
class ErrorRecorder {
 public:
  ErrorRecorder() { messages.clear(); }
  ErrorRecorder(const ErrorRecorder&) = delete;
  ErrorRecorder& operator=(const ErrorRecorder&) = delete;
  ~ErrorRecorder() { halide_set_error_handler(previous_); }

  static inline std::string messages;

 private:
  halide_error_handler_t previous_ =
      halide_set_error_handler([](void*, const char* text) { messages += text; });
};

int map_index(int index, int size, Border border) {
  const int period =
      std::array{0, 0, 2 * size, std::max(2 * size - 2, 1), size}.at(static_cast<size_t>(border));
  const int phase =
      period > 0 ? (index % period + period) % period : std::clamp(index, 0, size - 1);
  return phase < size ? phase : period - phase - (border == Border::reflect ? 1 : 0);
}

TEST_P(Buffers, EveryChannelCountIsTreatedAlike) {
  for (const int channel_count : {1, 2, 4, 5, 9}) {
    for (const bool is_interleaved : {true, false}) {
      SCOPED_TRACE(std::to_string(channel_count) + (is_interleaved ? " interleaved" : " planar"));
      Bytes a = make_bytes(70, 5, channel_count, is_interleaved);
      Bytes b = make_bytes(70, 5, channel_count, is_interleaved);
      Bytes mask = make_bytes(70, 5, 3);
      Bytes output = make_bytes(70, 5, channel_count, is_interleaved);
      const auto& [first, second, level] = std::array<const Bytes, 3>{a, b, mask};
      ASSERT_EQ(library.select(a, b, mask, 99, output), 0);
      EXPECT_TRUE(matches(output, [&](int x, int y, int c) {
        return (level(x, y, 0) > 99 ? first : second)(x, y, c);
      }));
      ASSERT_EQ(library.gain[0](a, mask, true, output), 0);
      EXPECT_TRUE(matches(
          output, [&](int x, int y, int c) { return first(x, y, c) * level(x, y, 0) / 255; }));
      Floats doubling(70, 5, 1);
      ASSERT_EQ(library.gain[2](a, doubling.fill(2), false, output), 0);
      EXPECT_TRUE(
          matches(output, [&](int x, int y, int c) { return std::min(2 * first(x, y, c), 255); }));
      Halide::Runtime::Buffer<uint16_t> half_one(70, 5, 1);
      ASSERT_EQ(library.gain[1](a, half_one.fill(0x3C00), false, output), 0);
      EXPECT_TRUE(matches(output, [&](int x, int y, int c) { return first(x, y, c); }));
      ASSERT_EQ(library.gray(mask, 0, 33096, 0, true, output), 0);
      EXPECT_TRUE(matches(
          output, [&](int x, int y, int) { return std::min(level(x, y, 1) * 33096 >> 15, 255); }));
      ASSERT_EQ(library.square_blur(b, 1, 0, false, false, output), 0);
      EXPECT_TRUE(matches(output, [&](int x, int y, int c) { return second(x, y, c); }));
    }
  }
}

TEST_P(Buffers, AnOutputMayLieAnywhereRelativeToTheInput) {
  const std::array kernel_sizes{Size{3, 3}, Size{4, 2}, Size{9, 9}, Size{41, 5}};
  for (int index = 0; index < 80; ++index) {
    const auto border = static_cast<Border>(index % 5);
    const auto [kernel_width, kernel_height] = kernel_sizes.at(index / 5 % 4);
    // The two larger kernels are separable: one fused, one in several passes.
    Floats kernel(kernel_width, kernel_height);
    kernel.fill(1.0F / static_cast<float>(kernel_width * kernel_height))(0, 0) *=
        kernel_width < 9 ? 0.5F : 1;
    Bytes input = make_bytes(sample_integer(random, 1, 150), sample_integer(random, 1, 30), 3,
                             index % 3 != 0);
    input.set_min(-7, 11, 2);
    Bytes output = make_bytes(sample_integer(random, 1, index % 2 == 0 ? 20 : 400),
                              sample_integer(random, 1, 70), 3);
    const int spread = index % 7 == 0 ? 500 : 40;
    output.set_min(sample_integer(random, -spread, spread), sample_integer(random, -spread, spread),
                   2);
    const Bytes source = input;
    const Floats weights = kernel;
    ASSERT_EQ(library.convolve[0](input, kernel, 0, static_cast<int>(border), 77, false, output),
              0);
    const auto get_expected = [&](int x, int y, int c) {
      double sum = 0;
      weights.for_each_element([&](int kx, int ky) {
        const int column = x + 7 + kx - weights.width() / 2;
        const int row = y - 11 + ky - weights.height() / 2;
        const int source_x = map_index(column, source.width(), border);
        const int source_y = map_index(row, source.height(), border);
        const bool is_constant =
            border == Border::constant && (source_x != column || source_y != row);
        sum += weights(kx, ky) *
               static_cast<double>(is_constant ? 77 : source(source_x - 7, source_y + 11, c));
      });
      return std::round(sum);
    };
    EXPECT_TRUE(matches(output, get_expected, 1)) << "case " << index;
  }
}

TEST_P(Buffers, ACropOfTheOutputGetsThatPartOfTheResult) {
  Bytes input = make_bytes(300, 90, 3);
  for (const auto& [sigma, tolerance] : {std::pair{2.0F, 0}, {6.0F, 1}}) {
    Bytes whole = make_bytes(300, 90, 3);
    ASSERT_EQ(library.blur[0](input, sigma, 0, 0, 0, false, whole), 0);
    whole.copy_to_host();
    Bytes canvas = make_bytes(300, 90, 3);
    const Bytes before = canvas.copy();
    // On a GPU, this gives the canvas device memory, which the crop then shares.
    ASSERT_EQ(library.gain[0](canvas, Bytes(300, 90, 1).fill(255), false, canvas), 0);
    Bytes tile = canvas.cropped({{101, 70}, {33, 40}, {1, 2}});
    ASSERT_EQ(library.blur[0](input, sigma, 0, 0, 0, false, tile), 0);
    EXPECT_TRUE(matches(
        canvas,
        [&](int x, int y, int c) {
          return (tile.contains(x, y, c) ? std::as_const(whole) : before)(x, y, c);
        },
        tolerance));
  }
}

TEST_P(Buffers, AKernelMayBeTheOutputOfAnotherCall) {
  // On a GPU, this leaves the only current weights on the device.
  Floats weights(3, 3, 1);
  ASSERT_EQ(library.convolve[1](Floats(3, 3, 1).fill(0.1F), Floats(1, 1).fill(2), 0, 0, 0, false,
                                weights.fill(0)),
            0);
  Bytes output(8, 8, 1);
  ASSERT_EQ(
      library.convolve[0](Bytes(8, 8, 1).fill(100), weights.sliced(2), 0, 0, 0, false, output), 0);
  EXPECT_TRUE(matches(output, [](int, int, int) { return 180; }));
}

TEST_P(Buffers, ABoundsQueryGetsTheRequiredRegion) {
  Bytes output = make_bytes(20, 10, 1);
  output.set_min(5, 6, 0);
  Bytes input(nullptr, 0, 0, 0);
  ASSERT_EQ(library.gray(input, 0, 0, 0, false, output), 0);
  EXPECT_EQ((std::array{input.dim(0).min(), input.width(), input.dim(1).min(), input.height(),
                        input.channels()}),
            (std::array{5, 20, 6, 10, 3}));
}

TEST_P(Buffers, ErrorsGoToTheStockHandler) {
  const ErrorRecorder recorder;
  Bytes small = make_bytes(4, 4, 3);
  Bytes output = make_bytes(8, 8, 3);
  const Bytes before = output.copy();
  EXPECT_EQ(library.gray(small, 0, 0, 0, false, output), halide_error_code_access_out_of_bounds);
  EXPECT_EQ(library.gray(Floats(8, 8, 3), 0, 0, 0, false, output), halide_error_code_bad_type);
  EXPECT_EQ(library.convolve[0](small, Floats(1, 1).fill(5000), 0, 0, 0, false, output),
            halide_error_code_requirement_failed);
  EXPECT_TRUE(ErrorRecorder::messages.contains("absolute weights sum to 5000"))
      << ErrorRecorder::messages;
  EXPECT_TRUE(matches(output, [&](int x, int y, int c) { return before(x, y, c); }));
}

TEST(HostBuffers, StridesMayBeNegativeOrZero) {
  std::array<uint8_t, 6> samples{10, 20, 30, 40, 50, 60};
  Bytes flipped(&samples[3], {halide_dimension_t(0, 3, 1), halide_dimension_t(0, 2, -3),
                              halide_dimension_t(0, 1, 0)});
  uint8_t full_gain = 255;
  Bytes broadcast(&full_gain, {halide_dimension_t(0, 3, 0), halide_dimension_t(0, 2, 0),
                               halide_dimension_t(0, 1, 0)});
  Bytes output(3, 2, 1);
  ASSERT_EQ(generated_libraries[0].gain[0](flipped, broadcast, false, output), 0);
  EXPECT_TRUE(output.host_dirty());
  EXPECT_EQ(std::vector(output.begin(), output.end()),
            (std::vector<uint8_t>{40, 50, 60, 10, 20, 30}));
}

TEST(HostBuffers, HalidesThreadCountLimitsACallAfterFork) {
  EXPECT_TRUE(succeeds_in_child([] {
    set_thread_count(3);
    Bytes image(2000, 2000, 1);
    Bytes output(2000, 2000, 1);
    const auto count_threads_with = [&](int limit) {
      halide_set_num_threads(limit);
      generated_libraries[0].blur[0](image.fill(1), 1, 0, 0, 0, false, output);
      return count_threads();
    };
    return count_threads_with(1) == 1 && count_threads_with(2) == 2;
  }));
}

TEST(TwoRuntimes, ThePrivateOneIgnoresTheStockHooks) {
  static int allocation_count = 0;
  const auto previous = halide_set_custom_malloc([](void* context, size_t size) {
    return ++allocation_count, halide_default_malloc(context, size);
  });
  blur(ReferenceImage(300, 200, Format::rgb).to_image(), {.sigma = 2});
  EXPECT_EQ(allocation_count, 0);
  halide_free(nullptr, halide_malloc(nullptr, 1));
  EXPECT_EQ(allocation_count, 1) << "the stock runtime does call the hook";
  halide_set_custom_malloc(previous);
}

}  // namespace
}  // namespace pixlathe::test
