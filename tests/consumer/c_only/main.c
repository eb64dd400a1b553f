#include <HalideRuntime.h>
#include <pixlathe/x86_64/pixlathe_blur_u8_x86_64.h>

int main(void) {
  uint8_t level = 90;
  uint8_t result = 0;
  halide_dimension_t dimensions[3] = {{0, 1, 1, 0}, {0, 1, 1, 0}, {0, 1, 1, 0}};
  halide_buffer_t input = {
      .host = &level, .type = {halide_type_uint, 8, 1}, .dimensions = 3, .dim = dimensions};
  halide_buffer_t output = input;
  output.host = &result;
  return pixlathe_blur_u8_x86_64(&input, 2, 0, 0, 0, false, &output) == 0 && result == level ? 0
                                                                                             : 1;
}
