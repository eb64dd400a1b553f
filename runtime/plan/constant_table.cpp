#include "plan/constant_table.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer_view.h"

namespace pixlathe::detail {

ConstantTable::ConstantTable(SampleType type, int width, std::span<const double> values)
    : layout_(make_packed_layout(
          {.width = width, .height = static_cast<int>(values.size()) / width, .type = type},
          width)),
      bytes_(layout_.get_span()) {
  const auto store = [&]<typename T>(T /*sample*/) {
    std::ranges::transform(values, reinterpret_cast<T*>(bytes_.data()),
                           [](double value) { return static_cast<T>(value); });
  };
  if (type == SampleType::int16) {
    store(int16_t{});
  } else if (type == SampleType::float32) {
    store(float{});
  } else {
    store(int32_t{});
  }
}

BufferView ConstantTable::get_view() const {
  BufferView view = layout_;
  view.base = const_cast<std::byte*>(bytes_.data());
  return view;
}

}  // namespace pixlathe::detail
