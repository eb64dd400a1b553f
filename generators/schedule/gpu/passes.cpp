#include "schedule/gpu/passes.h"

#include <Halide.h>

#include "kernel_abi.h"
#include "lowering/expressions.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {
namespace {

constexpr int lanes = 4;
constexpr int threads = abi::max_block_threads;
constexpr int tile_rows = 8;
constexpr int tile_width = 32;
static_assert(sizeof(float) * lanes * (threads + 1) * tile_rows <= abi::max_shared_bytes);

}  // namespace

GpuPasses::GpuPasses(const OutputRows& output, int size, int channels)
    : radius_(size / 2),
      channels_(channels),
      halo_((radius_ * channels + lanes - 1) / lanes * lanes),
      length_(output.get_length()),
      // Neighboring threads take neighboring rows, which the padding puts in different banks.
      tiles_(output, {tile_width, 1, (threads * lanes - 2 * halo_) / tile_width, tile_rows, true}) {
}

Region GpuPasses::get_column_region() const {
  const Expr x = tiles_.get_block_left() - halo_ + thread * lanes;
  return {
      x, tiles_.get_block_top() - radius_, lanes, tile_rows + 2 * radius_, 0, x < length_ + halo_};
}

Func GpuPasses::run(const Func& samples, const Pass& down, const Pass& across) {
  Func column("column");
  get_thread_element(column, u, v) =
      down([&](const Expr& k) -> Expr { return get_thread_element(samples, u, v + radius_ + k); });
  keep_in_registers(column, get_column_level());

  get_thread_element(shared_, u, v) = get_thread_element(column, u, v);
  shared_.compute_at(tiles_.get_block_level()).store_in(Halide::MemoryType::GPUShared);
  shared_.bound(u, 0, lanes).bound(v, 0, tile_rows).bound(thread, 0, threads);
  shared_.reorder_storage(u, thread, v).align_storage(thread, threads + 1);
  shared_.vectorize(u).unroll(v).gpu_threads(thread);

  Func row("row");
  get_thread_element(row, u, v) =
      shared_(u % lanes, tiles_.get_row(),
              tiles_.get_column() * (tile_width / lanes) + (u + halo_) / lanes, block_x, block_y);
  row.compute_at(tiles_.get_thread_level()).store_in(Halide::MemoryType::Register);
  row.bound(u, -halo_, tile_width + 2 * halo_).vectorize(u, lanes).unroll(u);

  Func total("total");
  get_thread_element(total, u, v) =
      across([&](const Expr& k) -> Expr { return get_thread_element(row, u + k * channels_, v); });
  keep_in_registers(total, tiles_.get_thread_level());
  return total;
}

}  // namespace pixlathe::generators
