// Any option's text is refused as wrong usage, or gives a value that the library accepts.
#include "text/values.h"

#include <pixlathe/pixlathe.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/errors.h"
#include "fuzz.h"

using namespace pixlathe;
using namespace pixlathe::cli;
using namespace pixlathe::test;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(data, data + size);
  const std::array<uint8_t, 4> samples{};
  const ImageView pixel(samples.data(), 1, 1, Format::rgba);
  works_or_refuses<UsageError>([&] { fit_inside({640, 480}, parse_size(text)); });
  works_or_refuses<UsageError>([&] { square(pixel, {.color = parse_color(text)}); });
  works_or_refuses<UsageError>([&] { gray(pixel, {.weights = parse_weights(text)}); });
  works_or_refuses<UsageError>([&] { blur(pixel, {.taps = parse_taps(text)}); });
  works_or_refuses<UsageError>([&] {
    const Size aspect = parse_aspect(text);
    check_invariant(aspect.width > 0 && aspect.height > 0, "an aspect is positive");
    works_or_refuses<Error>([&] { place({640, 480}, aspect); });
  });
  return 0;
}
