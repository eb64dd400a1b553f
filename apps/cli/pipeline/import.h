// The one place that decides whether each thing that a file holds is carried, converted or refused.
#pragma once

#include <cstdint>
#include <memory>

#include "codecs/decoder.h"
#include "io/file_contents.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {

class InputFile {
 public:
  /// Reads only the description, and throws if the file cannot be processed whole.
  InputFile(const Path& path, const Settings& settings, Diagnostics& diagnostics);

  [[nodiscard]] Size get_upright_size() const;
  [[nodiscard]] int get_pixel_bytes() const;
  /// The most memory that import_image() takes for an upright `size`.
  [[nodiscard]] int64_t estimate_import_bytes(Size size) const;

  /// The image as stored, resized so that it has `size` once it is upright. Call it once.
  DecodedImage import_image(Size size);

 private:
  [[nodiscard]] int get_orientation() const {
    return decoder_->description.metadata.exif.get_orientation();
  }
  [[nodiscard]] std::unique_ptr<Decoder> open_decoder() const;
  /// The pixels from which to resize to an upright `size`, and the factor that they are reduced by.
  std::pair<Image, int> decode_pixels(Size size);

  const Settings& settings_;
  Diagnostics& diagnostics_;
  FileContents contents_;
  std::unique_ptr<Decoder> decoder_;
};

/// A further input of a command, as stored. Errors and warnings name its file.
DecodedImage load_stored(const Path& path, const Settings& settings);

/// The same, upright and ready for an operation.
DecodedImage load_upright(const Path& path, const Settings& settings);

}  // namespace pixlathe::cli
