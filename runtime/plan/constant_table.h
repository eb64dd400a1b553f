// A 2-D array that a kernel reads besides its images.
#pragma once

#include <span>
#include <vector>

#include "base/buffer_view.h"

namespace pixlathe::detail {

class ConstantTable {
 public:
  ConstantTable() = default;

  /// `values` has rows of `width`, and is stored as `type`: int16, int32 or float32.
  ConstantTable(SampleType type, int width, std::span<const double> values);

  /// Packed rows in host memory.
  [[nodiscard]] BufferView get_view() const;
  [[nodiscard]] size_t count_bytes() const { return bytes_.size(); }

 private:
  BufferView layout_;
  std::vector<std::byte> bytes_;
};

}  // namespace pixlathe::detail
