#include "execution/transfer.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <functional>

#include "backend/memory.h"
#include "backend/target_registry.h"
#include "base/buffer_view.h"
#include "execution/bands.h"
#include "execution/kernel_buffer.h"
#include "execution/run_kernel.h"
#include "kernel_keys.h"
#include "kernels/copy_rows.h"  // IWYU pragma: keep
#include "kernels/merge.h"      // IWYU pragma: keep
#include "kernels/repack.h"     // IWYU pragma: keep
#include "pixlathe/image.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {
namespace {

/// Halves both views along the dimension with the largest span, and transfers each half.
void transfer_halves(const ExecutionContext& context, const BufferView& from,
                     const BufferView& to) {
  const auto get_span = [&](ptrdiff_t Strides::* stride, int extent) {
    return (extent - 1) * std::max(std::abs(from.strides.*stride), std::abs(to.strides.*stride));
  };
  const ptrdiff_t row_span = get_span(&Strides::row, to.height);
  const ptrdiff_t column_span = get_span(&Strides::pixel, to.width);
  const ptrdiff_t channel_span = get_span(&Strides::channel, to.channels);
  const auto transfer_each = [&](auto crop, int extent) {
    for (const Range half : {Range{0, extent / 2}, Range{extent / 2, extent}}) {
      transfer(context, (from.*crop)(half), (to.*crop)(half));
    }
  };
  if (channel_span > std::max(row_span, column_span)) {
    transfer_each(&BufferView::crop_channels, to.count_written_channels());
  } else if (column_span > row_span) {
    transfer_each(&BufferView::crop_columns, to.width);
  } else {
    transfer_each(&BufferView::crop_rows, to.height);
  }
}

void copy_within_device(const ExecutionContext& context, const BufferView& from,
                        const BufferView& to) {
  if (!from.has_flat_rows() || !to.has_flat_rows()) {
    const Range written{0, to.count_written_channels()};
    run_kernel(context, kernels::RepackKey{to.view_as_bits().type},
               KernelBuffer::from_strided(from.crop_channels(written).view_as_bits()),
               KernelBuffer::from_strided(to.crop_channels(written).view_as_bits()));
  } else if (to.has_x) {
    const SampleType type = to.type == SampleType::uint32 ? SampleType::float32 : to.type;
    run_kernel(context, kernels::MergeKey{type, type, to.channels},
               KernelBuffer::from_rows(from.view_as(type)),
               KernelBuffer::from_rows(to.view_as(type)),
               KernelBuffer::from_rows(to.view_as(type)));
  } else {
    const bool is_dense = from.is_dense() && to.is_dense();
    run_kernel(context, kernels::CopyRowsKey{SampleType::uint8},
               KernelBuffer::from_rows((is_dense ? from.view_as_one_row() : from).view_as_bytes()),
               KernelBuffer::from_rows((is_dense ? to.view_as_one_row() : to).view_as_bytes()));
  }
}

/// Repacks each part on the host while the next one downloads.
void download_in_parts(const ExecutionContext& context, const BufferView& from,
                       const BufferView& pinned, const BufferView& to) {
  constexpr int part_count = 6;
  const int step = (to.height + part_count - 1) / part_count;
  const auto crop_part = [&](const BufferView& view, int top) {
    return view.crop_rows({top, std::min(top + step, to.height)});
  };
  for (int top = -step; top < to.height; top += step) {
    if (top + step < to.height) {
      context.device->download(crop_part(from, top + step), crop_part(pinned, top + step),
                               context.stream);
    }
    if (top >= 0) {
      parallel_transfer(context, crop_part(pinned, top), crop_part(to, top));
    }
    context.device->wait(context.stream);
  }
}

/// Drivers copy flat rows, so another layout is repacked on its own side.
void copy_between_host_and_device(const ExecutionContext& context, const BufferView& from,
                                  const BufferView& to) {
  const bool is_upload = to.device != nullptr;
  // The driver is slow to download into padded rows that are not pinned.
  const bool is_slow = !is_upload && !to.is_dense() && context.device->is_pageable(to);
  if (from.has_flat_rows() && to.has_flat_rows() && !to.has_x && !is_slow) {
    const bool is_dense = from.is_dense() && to.is_dense();
    const BufferView source = is_dense ? from.view_as_one_row() : from;
    const BufferView destination = is_dense ? to.view_as_one_row() : to;
    is_upload ? context.device->upload(source, destination, context.stream)
              : context.device->download(source, destination, context.stream);
    context.device->wait(context.stream);
    return;
  }
  const BufferView& noncontiguous_view = from.has_flat_rows() ? to : from;
  BufferView packed = make_packed_layout(noncontiguous_view, noncontiguous_view.get_row_samples());
  const auto bytes = static_cast<size_t>(packed.get_span());
  const Memory memory = noncontiguous_view.device != nullptr
                            ? allocate(context, bytes)
                            : allocate_pinned(*context.device, bytes);
  packed.base = memory.get();
  packed.device = noncontiguous_view.device;
  if (!is_upload && &noncontiguous_view == &to) {
    download_in_parts(context, from, packed, to);
    return;
  }
  parallel_transfer(context, from, packed);
  parallel_transfer(context, packed, to);
}

}  // namespace

void transfer(const ExecutionContext& context, const BufferView& from, const BufferView& to) {
  const bool is_on_host = from.device == nullptr && to.device == nullptr;
  constexpr int max_grid_rows = 65535;
  if (!from.is_addressable() || !to.is_addressable() ||
      (!is_on_host && to.height > max_grid_rows)) {
    transfer_halves(context, from, to);
  } else if (from.device != to.device) {
    copy_between_host_and_device(context, from, to);
  } else {
    copy_within_device(is_on_host && context.is_gpu() ? get_best_cpu() : context, from, to);
  }
}

void parallel_transfer(const ExecutionContext& context, const BufferView& from,
                       const BufferView& to) {
  if (from.device != nullptr || to.device != nullptr) {
    transfer(context, from, to);
    return;
  }
  const ExecutionContext cpu = context.is_gpu() ? get_best_cpu() : context;
  const auto transfer_band = [&](Range rows) {
    transfer(cpu, from.crop_rows(rows), to.crop_rows(rows));
  };
  for_each_band(cpu, {to.height, to.get_row_bytes(), 2.0 * static_cast<double>(to.get_row_bytes())},
                std::cref(transfer_band));
}

void copy_last_channel(const ExecutionContext& context, const BufferView& source,
                       const BufferView& output) {
  run_kernel(context, kernels::MergeKey{output.type, source.type, output.channels},
             KernelBuffer::from_rows(output), KernelBuffer::from_rows(source),
             KernelBuffer::from_rows(output));
}

}  // namespace pixlathe::detail
