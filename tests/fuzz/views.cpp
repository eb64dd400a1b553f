// Two views of one buffer, with any sizes and strides. A copy between them is refused and changes
// nothing, or gives the output exactly the input's samples and changes nothing else.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fuzz.h"

using namespace pixlathe;
using namespace pixlathe::test;

namespace {

constexpr size_t buffer_bytes = 2048;

struct Layout {
  Strides strides;
  uint32_t start;
  int32_t channel;  ///< If not 0, the view is this channel of the image.
};

struct Choices {
  std::array<Layout, 2> layouts;
  Size size;
  std::array<int32_t, 4> region;  ///< Used if it has a width.
  Format format;
  Type type;
};

ImageView make_view(std::vector<uint8_t>& buffer, const Choices& choices, const Layout& layout) {
  ImageView view(&buffer[layout.start % buffer_bytes], choices.size.width, choices.size.height,
                 choices.format, choices.type, layout.strides);
  if (const auto [x, y, width, height] = choices.region; width != 0) {
    view = view.region(x, y, width, height);
  }
  return layout.channel != 0 ? view.channel(layout.channel) : view;
}

/// Where each byte of each sample lies; nothing if the buffer does not hold them all.
std::vector<ptrdiff_t> bytes_of(const ImageView& view, const std::vector<uint8_t>& buffer) {
  const ptrdiff_t first = static_cast<const uint8_t*>(view.base()) - buffer.data() + view.offset();
  const auto [row, pixel, channel] = view.strides();
  const int sample = sample_bytes(view.type());
  const int64_t count = int64_t{view.width()} * view.height() * view.channels() * sample;
  std::vector<ptrdiff_t> bytes;
  for (int64_t k = 0; k < count; ++k) {
    const int64_t at = k / sample / view.channels();
    bytes.push_back(first + at / view.width() * row + at % view.width() * pixel +
                    k / sample % view.channels() * channel + k % sample);
    if (bytes.back() >= std::ssize(buffer) || bytes.size() > buffer.size()) {
      return {};
    }
  }
  return bytes;
}

void try_copy(const Choices& choices) {
  std::vector<uint8_t> buffer(buffer_bytes);
  std::ranges::generate(buffer, [level = 0]() mutable { return level++ % 251; });
  const std::vector<uint8_t> before = buffer;
  const ImageView from = make_view(buffer, choices, choices.layouts[0]);
  const ImageView to = make_view(buffer, choices, choices.layouts[1]);
  const std::vector<ptrdiff_t> read = bytes_of(from, buffer);
  const std::vector<ptrdiff_t> written = bytes_of(to, buffer);
  if (read.empty() || written.empty()) {
    return;
  }
  std::vector<uint8_t> expected = before;
  works_or_refuses<Error>([&] {
    copy(from, to);
    std::vector<bool> is_taken(buffer_bytes);
    for (const ptrdiff_t at : read) {
      is_taken[at] = true;
    }
    for (size_t k = 0; k < written.size(); ++k) {
      check_invariant(!is_taken[written[k]], "an accepted output overlaps nothing");
      is_taken[written[k]] = true;
      if (to.format() < Format::rgbx || k / sample_bytes(to.type()) % 4 != 3) {
        expected[written[k]] = before[read[k]];
      }
    }
  });
  check_invariant(buffer == expected, "just the output's samples change");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Choices choices{};
  std::copy_n(data, std::min(size, sizeof choices), reinterpret_cast<uint8_t*>(&choices));
  works_or_refuses<Error>([&] { try_copy(choices); });
  return 0;
}
