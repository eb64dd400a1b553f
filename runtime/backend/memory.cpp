#include "backend/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "backend/device.h"
#include "backend/fork_state.h"
#include "base/throw_error.h"
#include "pixlathe/error.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {
namespace {

struct BlockKey {
  Device* device;
  /// The stream on which it may be reused. A graph's memory has none, and is never reused.
  std::optional<uint64_t> stream_id;
  bool is_pinned;
  size_t bytes;

  bool operator==(const BlockKey&) const = default;
};

struct Block {
  BlockKey key;
  void* memory;
};

/// Blocks move between lists by splicing, so that releasing one cannot fail.
using Blocks = std::list<Block>;

class MemoryCache {
 public:
  static MemoryCache& get_instance() {
    static auto* cache = new MemoryCache;  // Never destroyed, since it must outlive every image.
    return *cache;
  }

  Memory acquire_block(const BlockKey& key) {
    if (!key.stream_id) {
      trim(max_cached_bytes);
    }
    Blocks blocks = key.stream_id ? extract_cached_block(key) : Blocks();
    if (blocks.empty()) {
      blocks.push_back({key, nullptr});
      blocks.back().memory = allocate_new(key);
    }
    void* memory = blocks.back().memory;
    return {memory, [this, block = std::move(blocks)](void*) mutable { release_block(block); }};
  }

  /// Frees the oldest blocks until at most `limit` bytes are kept.
  void trim(size_t limit) {
    Blocks evicted;
    {
      const std::scoped_lock lock(mutex_);
      while (cached_bytes_ > limit) {
        cached_bytes_ -= cached_.back().key.bytes;
        evicted.splice(evicted.end(), cached_, std::prev(cached_.end()));
      }
    }
    for (const auto& [key, memory] : evicted) {
      key.is_pinned ? key.device->release_pinned(memory) : key.device->release(memory);
    }
  }

 private:
  static constexpr size_t max_cached_bytes = size_t{1} << 30;

  Blocks extract_cached_block(const BlockKey& key) {
    Blocks blocks;
    const std::scoped_lock lock(mutex_);
    if (const auto match = std::ranges::find(cached_, key, &Block::key); match != cached_.end()) {
      cached_bytes_ -= key.bytes;
      blocks.splice(blocks.end(), cached_, match);
    }
    return blocks;
  }

  void* allocate_new(const BlockKey& key) {
    const auto try_allocate = [&] {
      return key.is_pinned ? key.device->allocate_pinned(key.bytes)
                           : key.device->allocate(key.bytes);
    };
    void* memory = try_allocate();
    if (memory == nullptr) {
      trim(0);
      memory = try_allocate();
    }
    if (memory == nullptr) {
      throw_error(ErrorCode::out_of_memory, "out of ", key.is_pinned ? "pinned" : "device",
                  " memory: ", key.device->get_name(), " cannot allocate ", key.bytes, " bytes");
    }
    return memory;
  }

  void release_block(Blocks& block) {
    if (is_forked_from_driver()) {
      return;
    }
    // CUDA releases a graph's memory in a callback, which may not call the driver.
    const bool may_trim = block.front().key.stream_id.has_value();
    {
      const std::scoped_lock lock(mutex_);
      cached_bytes_ += block.front().key.bytes;
      cached_.splice(cached_.begin(), block);
    }
    if (may_trim) {
      trim(max_cached_bytes);
    }
  }

  std::mutex mutex_;
  Blocks cached_;  ///< Newest first.
  size_t cached_bytes_ = 0;
};

/// Sizes within a sixteenth of each other share blocks.
size_t round_to_size_class(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 16, 512);
  return (bytes + step - 1) / step * step;
}

Memory allocate_on_host(size_t bytes) {
  constexpr std::align_val_t cache_line{64};
  void* memory = ::operator new(bytes, cache_line, std::nothrow);
  if (memory == nullptr) {
    throw_error(ErrorCode::out_of_memory, "out of memory: the host cannot allocate ", bytes,
                " bytes");
  }
#ifdef MADV_HUGEPAGE
  // Faulting in a large image 4 KB at a time takes longer than most operations on it.
  constexpr size_t huge_page = size_t{2} << 20;
  void* first = memory;
  size_t rest = bytes;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, first, rest) != nullptr) {
    madvise(first, rest / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  return {memory, [](void* block) { ::operator delete(block, cache_line); }};
}

}  // namespace

Memory allocate(const ExecutionContext& context, size_t bytes) {
  if (!context.is_gpu()) {
    return allocate_on_host(bytes);
  }
  check_not_forked();
  const std::optional<uint64_t> stream_id = context.device->find_stream_id(context.stream);
  Memory memory = MemoryCache::get_instance().acquire_block(
      {context.device, stream_id, false, round_to_size_class(bytes)});
  if (!stream_id) {
    context.device->retain_in_graph(context.stream, memory);
  }
  return memory;
}

Memory allocate_pinned(Device& device, size_t bytes) {
  check_not_forked();
  return MemoryCache::get_instance().acquire_block({&device, 0, true, round_to_size_class(bytes)});
}

void clear_memory_cache() {
  if (!is_forked_from_driver()) {
    MemoryCache::get_instance().trim(0);
  }
}

}  // namespace pixlathe::detail
