// A shared object that uses both the wrapper and a generated library.
#include <HalideBuffer.h>
#include <pixlathe/pixlathe.h>
#include <pixlathe/x86_64/pixlathe_gray_x86_64.h>

bool plugin_works() {
  auto pixel = Halide::Runtime::Buffer<uint8_t>::make_interleaved(1, 1, 3).fill(90);
  Halide::Runtime::Buffer<uint8_t> level(1, 1, 1);
  const auto framed = square_blur(pixlathe::ImageView(pixel.data(), 1, 1, pixlathe::Format::rgb),
                                  {.aspect = {1, 3}});
  return pixlathe_gray_x86_64(pixel, 6966, 23436, 2366, false, level) == 0 &&
         level(0, 0, 0) == 90 && framed.at<uint8_t>(0, 2) == 90;
}
