// The smallest use, whose size the package check holds to a limit.
#include <pixlathe/pixlathe.h>

int main() {
  const std::array<uint8_t, 3> green{0, 255, 0};
  return gray(pixlathe::ImageView(green.data(), 1, 1, pixlathe::Format::rgb)).at<uint8_t>(0, 0) ==
                 182
             ? 0
             : 1;
}
