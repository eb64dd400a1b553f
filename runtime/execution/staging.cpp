#include "execution/staging.h"

#include <algorithm>
#include <cstddef>

#include "backend/memory.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/transfer.h"
#include "kernel_abi.h"

namespace pixlathe::detail {
namespace {

BufferView make_scratch_layout(const BufferView& model) {
  return make_packed_layout(model,
                            std::max<ptrdiff_t>(round_up(model.get_row_samples(), row_alignment),
                                                abi::min_filter_row_samples));
}

}  // namespace

void StagingBuffers::check_scratch_size(const BufferView& model, int row_count) {
  require(make_scratch_layout(model).strides.row * row_count <= max_span,
          "input is too wide for this filter: ", row_count, " rows of ", model.width,
          " pixels need more than 2 GiB of scratch memory");
}

bool StagingBuffers::is_direct(const BufferView& view, int min_samples) const {
  return view.device == context_.device && view.has_flat_rows() &&
         view.get_row_samples() >= min_samples && view.is_addressable();
}

BufferView StagingBuffers::allocate_scratch(const BufferView& model, int spare_rows) {
  BufferView scratch = make_scratch_layout(model);
  const auto bytes = static_cast<size_t>(scratch.strides.row * (model.height + spare_rows));
  scratch.base = memory_.emplace_back(allocate(context_, bytes)).get();
  scratch.device = context_.device;
  return scratch;
}

BufferView StagingBuffers::stage_input(const BufferView& source, int min_samples) {
  if (is_direct(source, min_samples)) {
    return source;
  }
  const BufferView staged = allocate_scratch(source);
  transfer(context_, source, staged);
  return staged;
}

BufferView StagingBuffers::stage_output(const BufferView& destination, int min_samples) {
  if (is_direct(destination, min_samples) && !destination.has_x) {
    return destination;
  }
  return staged_output_.emplace(allocate_scratch(destination), destination).first;
}

StagingBuffers::Window StagingBuffers::stage_window(const BufferView& image, Range rows, bool wraps,
                                                    int min_samples) {
  if (is_direct(image, min_samples) || (wraps && rows.size() >= image.height)) {
    return {stage_input(image, min_samples), 0};
  }
  if (!wraps) {
    // Rows beyond an edge mirror those that far inside it.
    const Range inside{std::max(std::min(rows.begin, 2 * image.height - 2 - rows.end), 0),
                       std::min(std::max(rows.end, 1 - rows.begin), image.height)};
    return {stage_input(image.crop_rows(inside), min_samples), inside.begin};
  }
  const BufferView staged = allocate_scratch(image.crop_rows({0, rows.size()}));
  const int first = (rows.begin % image.height + image.height) % image.height;
  const int before_wrap = std::min(rows.size(), image.height - first);
  transfer(context_, image.crop_rows({first, first + before_wrap}),
           staged.crop_rows({0, before_wrap}));
  if (before_wrap < rows.size()) {
    transfer(context_, image.crop_rows({0, rows.size() - before_wrap}),
             staged.crop_rows({before_wrap, rows.size()}));
  }
  return {staged, rows.begin};
}

void StagingBuffers::flush() {
  if (staged_output_) {
    transfer(context_, staged_output_->first, staged_output_->second);
  }
}

}  // namespace pixlathe::detail
