// A picture laid out in memory that tells if anything outside it is touched.
#pragma once

#include <gtest/gtest.h>

#include "support/reference_image.h"

namespace pixlathe::test {

enum class Layout : uint8_t {
  packed,
  padded,  ///< Rows of an odd length apart, from an odd address.
  planar,
  spread,  ///< A gap after every pixel.
};

struct Storage {
  Layout layout = Layout::packed;
  bool on_device = false;  ///< Ignored by a CPU target.
  bool at_end = true;      ///< Which end of a host image touches a page that cannot be accessed.
};

/// Host images lie against an inaccessible page, and every byte around any image holds a marker.
class GuardedImage {
 public:
  GuardedImage(const ReferenceImage& reference_image, const Storage& storage, const Target& target);

  [[nodiscard]] const ImageView& view() const { return *view_; }
  operator const ImageView&() const { return view(); }

  /// Whether every byte outside the view still holds the marker.
  [[nodiscard]] testing::AssertionResult surroundings_are_untouched() const;

 private:
  void store_on_host(const ReferenceImage& reference_image, const Storage& storage);
  void store_on_device(const ReferenceImage& reference_image, const Storage& storage,
                       const Target& target);

  std::shared_ptr<void> mapping_;
  std::optional<Image> device_memory_;
  std::optional<ImageView> whole_;  ///< The view and its surroundings.
  std::optional<ImageView> view_;
};

}  // namespace pixlathe::test
