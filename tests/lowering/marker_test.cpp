// Each marker, compiled just in time for this CPU, against its scalar definition.
#include <Halide.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "lowering/word_access.h"
#include "lowering/word_lanes.h"

namespace pixlathe::generators {
namespace {

using Halide::Buffer;
using Halide::cast;
using Halide::UInt;

constexpr int sample_count = 256;

class Markers : public testing::Test {
 protected:
  Markers() {
    std::mt19937 random(1);
    bytes.for_each_value([&](uint8_t& sample) { sample = static_cast<uint8_t>(random()); });
    std::memcpy(words.data(), bytes.data(), bytes.size_in_bytes());
  }

  /// Checks that `value`, in vectors of `lanes`, is get_expected(x) for each x below `count`.
  template <typename T>
  void expect_values(const Expr& value, int count, int lanes,
                     const std::function<T(int)>& get_expected) {
    Func output;
    output(x) = value;
    output.bound(x, 0, count);
    lanes > 1 ? output.vectorize(x, lanes) : output.unroll(x);
    Buffer<T> result(count);
    realize(output, result);
    for (int index = 0; index < count; ++index) {
      ASSERT_EQ(result(index), get_expected(index)) << "at " << index;
    }
  }

  void realize(const Func& output, Buffer<> result) const {
    Halide::Pipeline pipeline(output);
    lower_cpu_vectors(pipeline);
    lower_word_accesses(pipeline);
    lower_word_lanes(pipeline, lanes_target);
    pipeline.realize(result, host);
  }

  [[nodiscard]] uint32_t read_word(int byte_offset) const {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + byte_offset, sizeof word);
    return word;
  }

  Var x{"x"};
  Buffer<uint8_t> bytes{4 * sample_count};
  Buffer<uint32_t> words{sample_count};
  Halide::Target host = Halide::get_host_target();
  Halide::Target lanes_target = host;
};

TEST_F(Markers, ShuffleLanesPermutesEachRun) {
  expect_values<uint8_t>(shuffle_lanes(bytes(x), 4, [](int lane) { return 3 - lane; }), 64, 16,
                         [&](int index) { return bytes(index ^ 3); });
  expect_values<uint8_t>(broadcast_last_channel(bytes(x), 2), 64, 16,
                         [&](int index) { return bytes(index | 1); });
}

TEST_F(Markers, PairingOrderRoundTrips) {
  const Expr reordered = to_pairing_order(host, bytes(x));
  expect_values<uint8_t>(from_pairing_order(host, UInt(8), reordered), 128, 64,
                         [&](int index) { return bytes(index); });
}

TEST_F(Markers, TransposeSquaresSwapsRowsAndColumns) {
  expect_values<uint32_t>(transpose_squares(words(x), 8), 32, 32, [&](int index) {
    const int row = index / 8;
    const int column = index % 8;
    return words(column % 4 * 8 + column / 4 * 4 + row);
  });
}

TEST_F(Markers, AddScaledPairAndPrefetchKeepTheirValues) {
  const Expr sum = add_scaled_pair(host, bytes(x), bytes(x + 5), 64) +
                   make_prefetch_marker(Halide::Int(16), bytes(x + 128));
  expect_values<int16_t>(sum, 64, 32, [&](int index) {
    return static_cast<int16_t>((bytes(index) + bytes(index + 5)) * 64);
  });
}

TEST_F(Markers, WordLoadsReadAtAnyAlignment) {
  expect_values<uint32_t>(load_aligned_word(bytes(Expr(32)), x, 4), 8, 1,
                          [&](int index) { return read_word(32 + 4 * index); });
  expect_values<uint32_t>(load_unaligned_word(bytes(16 + x), 1), 8, 1,
                          [&](int index) { return read_word(20 + index); });
}

TEST_F(Markers, StoreWordsWritesOnlyTheRemainingSamples) {
  Halide::Param<int> offset;
  Halide::Param<int> remaining_count;
  Func output;
  output(x) = Halide::undef<uint8_t>();
  output(clamp(offset, 0, 31)) =
      store_words(UInt(8), remaining_count, {words(Expr(0)), words(Expr(1))});
  output.update().unscheduled();
  Halide::Pipeline pipeline(output);
  lower_word_accesses(pipeline);
  for (int first = 0; first < 9; ++first) {
    for (const int count : {0, 3, 7, 8, 20}) {
      Buffer<uint8_t> result(32);
      offset.set(first);
      remaining_count.set(count);
      pipeline.realize(result.fill(0), host);
      for (int index = 0; index < 32; ++index) {
        const bool is_written = index >= first && index - first < count && index - first < 8;
        ASSERT_EQ(result(index), is_written ? bytes(index - first) : 0)
            << "offset " << first << ", count " << count;
      }
    }
  }
}

TEST_F(Markers, WordLanesAgreeAsShiftsAndAsVectors) {
  for (const Halide::Target& target : {host, host.with_feature(Halide::Target::CUDA)}) {
    lanes_target = target;
    expect_values<uint32_t>(pack_word(UInt(8), [&](int lane) -> Expr { return bytes(x + lane); }),
                            4, 1, [&](int index) { return read_word(index); });
    expect_values<float>(extract_float(UInt(8), words(Expr(1)), x), 4, 1,
                         [&](int index) { return bytes(4 + index); });
    expect_values<float>(extract_float(UInt(16), words(Expr(1)), x), 2, 1,
                         [&](int index) { return read_word(4 + 2 * index) & 0xFFFF; });
    expect_values<uint32_t>(
        pack_byte_column([&](const Expr& row) -> Expr { return words(row); }, x), 4, 1,
        [&](int index) {
          return bytes(index) | bytes(4 + index) << 8 | bytes(8 + index) << 16 |
                 uint32_t{bytes(12 + index)} << 24;
        });
  }
}

TEST_F(Markers, ByteProductsAreADotProduct) {
  const Values tap = [](const Expr& k) { return cast<int16_t>(9000 * k - 20000); };
  expect_values<int32_t>(add_byte_products(7, words(x), tap), 4, 1, [&](int index) {
    int sum = 7;
    for (int k = 0; k < 4; ++k) {
      sum += bytes(4 * index + k) * (9000 * k - 20000);
    }
    return sum;
  });
}

}  // namespace
}  // namespace pixlathe::generators
