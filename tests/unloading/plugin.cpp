// A plugin that starts the library's threads.
#include <pixlathe/pixlathe.h>

#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" [[gnu::visibility("default")]] int run_plugin() {
  std::vector<uint8_t> pixels(size_t{1000} * 1000, 90);
  pixlathe::set_thread_count(3);
  const pixlathe::ImageView image(pixels.data(), 1000, 1000, pixlathe::Format::gray);
  return pixlathe::resize(image, {700, 700}).at<uint8_t>(5, 5);
}
