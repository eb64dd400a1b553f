// Any file is refused, or gives an image that every format can be written from or refuses.
#include <pixlathe/pixlathe.h>
#include <sys/mman.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

#include "base/errors.h"
#include "base/format_text.h"
#include "codecs/codecs.h"
#include "fuzz.h"
#include "io/paths.h"
#include "metadata/metadata.h"
#include "pipeline/decoded_image.h"
#include "pipeline/export.h"
#include "pipeline/import.h"
#include "pipeline/settings.h"

using namespace pixlathe;
using namespace pixlathe::cli;
using namespace pixlathe::test;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Descriptor file(memfd_create("input", 0));
  check_invariant(pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
                  "the input is written");
  Settings settings;
  settings.max_pixels = 1 << 14;
  settings.accepts_damage = size % 2 == 0;
  settings.metadata_policy = size % 3 == 0 ? MetadataPolicy::safe : MetadataPolicy::all;
  works_or_refuses<FileError>([&] {
    Diagnostics diagnostics{settings.accepts_damage};
    InputFile input(format_text("/dev/fd/{}", static_cast<int>(file)), settings, diagnostics);
    const Size expected = fit_inside(input.get_upright_size(), {5, 5});
    DecodedImage image = input.import_image(expected);
    widen_halves(image);
    make_upright(image);
    check_invariant(image.pixels.size() == expected, "the image has the size asked for");
    for (const FileFormat format : {FileFormat::png, FileFormat::tiff, FileFormat::jpeg}) {
      check_invariant(detect_format(export_image(image, format, settings, diagnostics)) == format,
                      "the output has its format");
    }
  });
  return 0;
}
