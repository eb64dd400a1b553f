// The use that links the most kernels. It prints the targets, so that the check sees what is left
// out.
#include <pixlathe/pixlathe.h>

#include <iostream>

int main() {
  for (const pixlathe::TargetInfo& target : pixlathe::list_targets()) {
    std::cout << target.name << ": " << target.detail << '\n';
  }
  const uint8_t level = 90;
  return blur(pixlathe::ImageView(&level, 1, 1, pixlathe::Format::gray), {.sigma = 2})
                     .at<uint8_t>(0, 0) == level
             ? 0
             : 1;
}
