#include "support/guarded_image.h"

#include <pixlathe/pixlathe.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "support/reference_image.h"

namespace pixlathe::test {
namespace {

constexpr uint8_t marker = 0xA5;

Strides get_strides(const ReferenceImage& reference_image, Layout layout) {
  const ptrdiff_t sample = sample_bytes(reference_image.type);
  const ptrdiff_t pixel = sample * reference_image.channels();
  switch (layout) {
    case Layout::padded:
      return {pixel * reference_image.width + 7 * sample, pixel, sample};
    case Layout::planar:
      return {sample * (reference_image.width + 1), sample,
              sample * (reference_image.width + 1) * reference_image.height};
    case Layout::spread:
      return {(pixel + sample) * reference_image.width, pixel + sample, sample};
    case Layout::packed:
      break;
  }
  return {pixel * reference_image.width, pixel, sample};
}

/// The bytes of a packed host image.
std::span<uint8_t> bytes_of(const ImageView& image) {
  return {static_cast<uint8_t*>(image.data()),
          static_cast<size_t>(image.strides().row * image.height())};
}

}  // namespace

GuardedImage::GuardedImage(const ReferenceImage& reference_image, const Storage& storage,
                           const Target& target) {
  storage.on_device&& target.is_device() ? store_on_device(reference_image, storage, target)
                                         : store_on_host(reference_image, storage);
}

void GuardedImage::store_on_host(const ReferenceImage& reference_image, const Storage& storage) {
  const Strides strides = get_strides(reference_image, storage.layout);
  const ptrdiff_t span =
      (reference_image.height - 1) * strides.row + (reference_image.width - 1) * strides.pixel +
      (reference_image.channels() - 1) * strides.channel + sample_bytes(reference_image.type);
  const ptrdiff_t page = sysconf(_SC_PAGESIZE);
  const ptrdiff_t pages = span / page + 1;
  const auto mapped = static_cast<size_t>((pages + 2) * page);
  void* mapping = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mapping_.reset(mapping, [mapped](void* memory) { munmap(memory, mapped); });
  uint8_t* usable = static_cast<uint8_t*>(mapping) + page;
  mprotect(usable, pages * page, PROT_READ | PROT_WRITE);

  whole_.emplace(usable, page, pages, Format::gray);
  std::ranges::fill(bytes_of(*whole_), marker);
  void* first = usable + (storage.at_end ? pages * page - span : 0);
  view_ = ImageView(first, reference_image.width, reference_image.height, reference_image.format,
                    reference_image.type, strides)
              .premultiplied(reference_image.premultiplied);
  reference_image.store(*view_);
}

void GuardedImage::store_on_device(const ReferenceImage& reference_image, const Storage& storage,
                                   const Target& target) {
  // Only CUDA memory can be given strides, so other layouts are a region, misaligned or not.
  const int left = storage.layout == Layout::packed ? 0 : static_cast<int>(storage.layout);
  const Image host(reference_image.width + left + 3, reference_image.height + left + 1,
                   reference_image.format, reference_image.type);
  std::ranges::fill(bytes_of(host), marker);
  reference_image.store(host.region(left, left, reference_image.width, reference_image.height));
  device_memory_ = upload(host, target);
  whole_ = *device_memory_;
  view_ = whole_->region(left, left, reference_image.width, reference_image.height)
              .premultiplied(reference_image.premultiplied);
}

testing::AssertionResult GuardedImage::surroundings_are_untouched() const {
  // On a packed copy, the view's own samples are marked, and then nothing else may differ.
  const Image all = download(*whole_);
  const std::span<uint8_t> bytes = bytes_of(all);
  const ImageView& view = *view_;
  const ptrdiff_t start =
      device_memory_ ? view.offset()
                     : static_cast<uint8_t*>(view.data()) - static_cast<uint8_t*>(whole_->data());
  const ptrdiff_t pitch = whole_->strides().row;
  ReferenceImage(view.width(), view.height(), view.format()).for_each([&](int x, int y, int c) {
    const ptrdiff_t at =
        start + y * view.strides().row + x * view.strides().pixel + c * view.strides().channel;
    std::memset(&bytes[at / pitch * all.strides().row + at % pitch], marker,
                sample_bytes(view.type()));
  });
  const auto changed = std::ranges::find_if(bytes, [](uint8_t byte) { return byte != marker; });
  if (changed == bytes.end()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "byte " << changed - bytes.begin()
                                     << " changed, outside a view that starts at " << start;
}

}  // namespace pixlathe::test
