// A case's images, and pixlathe's call on them.
#pragma once

#include <functional>

#include "cases.h"

namespace pixlathe::bench {

using Call = std::function<void()>;

class Workload {
 public:
  /// The inputs hold the same noise on every target. It is quicker to copy that from a `original`.
  Workload(const BenchmarkCase& benchmark_case, const Target& target,
           const Workload* original = nullptr);

  void run() const { call_(); }

  /// Each input read once and the output written once.
  [[nodiscard]] size_t bytes() const;

  [[nodiscard]] const std::vector<ImageView>& inputs() const { return inputs_; }
  [[nodiscard]] const ImageView& output() const { return *output_; }

 private:
  ImageView allocate(const BenchmarkCase& benchmark_case, Size size, Format format, Type type,
                     const Target& target);

  std::vector<Image> memory_;
  std::vector<ImageView> inputs_;
  std::optional<ImageView> output_;
  Call call_;
};

/// The largest difference between the colors of two host images, as a share of full scale.
double find_largest_difference(const ImageView& a, const ImageView& b);

}  // namespace pixlathe::bench
