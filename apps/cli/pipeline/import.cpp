#include "pipeline/import.h"

#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <tuple>
#include <utility>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/codecs.h"
#include "codecs/decoder.h"
#include "color/color_conversion.h"
#include "color/color_space.h"
#include "io/file_contents.h"
#include "io/messages.h"
#include "io/paths.h"
#include "pipeline/decoded_image.h"
#include "pipeline/reduced_decode.h"
#include "pipeline/settings.h"

namespace pixlathe::cli {
namespace {

/// Runs `read`. If the file changed meanwhile, that is the cause to report, whatever else happened.
template <typename Read>
auto read_unmodified(const FileContents& contents, const Read& read) try {
  auto result = read();
  contents.check_unmodified();
  return result;
} catch (const FileError&) {
  contents.check_unmodified();
  throw;
}

void check_stream_signature(ByteView start) {
  if (start.size() >= signature_bytes) {
    detect_format(start);
  }
}

void check_processable(const FileDescription& description, const Settings& settings) {
  if (description.frame_count > 1) {
    throw FileError(
        format_text("it holds {} frames or pages, and all but the first would be lost; split it "
                    "into single images",
                    description.frame_count));
  }
  const int band_count =
      get_color_count(description.color_model) + (description.alpha == Alpha::none ? 0 : 1);
  if (description.band_count != band_count || band_count > 4) {
    throw FileError(
        format_text("its {} bands are not gray, RGB or CMYK, nor gray or RGB with alpha",
                    description.band_count));
  }
  if (description.alpha == Alpha::premultiplied && description.color_model != ColorModel::gray &&
      description.color_model != ColorModel::rgb) {
    throw FileError(
        "premultiplied alpha is supported only for RGB and min-is-black gray; save it with "
        "unassociated alpha");
  }
  check_limits("the image", description.size.width, description.size.height, settings);
}

/// Makes the samples gray or RGB, where zero is black.
void convert_color_model(DecodedImage& image, const FileDescription& description,
                         Diagnostics& diagnostics) {
  const ColorModel model = description.color_model;
  const Type type = description.type;
  switch (model) {
    case ColorModel::gray:
    case ColorModel::rgb:
      break;
    case ColorModel::inverted_gray:
      if (type == Type::u8 || type == Type::u16) {
        copy(invert_samples(image.pixels.channel(0)), image.pixels.channel(0));
      } else {
        diagnostics.add_warning(
            "its floats are declared min-is-white, but have no full scale to invert; they keep "
            "their values");
      }
      break;
    case ColorModel::cmyk:
    case ColorModel::inverted_cmyk:
      image.pixels =
          convert_cmyk(image.pixels, image.color_space, model == ColorModel::inverted_cmyk);
      image.color_space = {};
      break;
    case ColorModel::lab:
      std::tie(image.pixels, image.color_space) =
          convert_lab(image.pixels, description.color.lab_white, type);
      break;
  }
}

}  // namespace

InputFile::InputFile(const Path& path, const Settings& settings, Diagnostics& diagnostics)
    : settings_(settings),
      diagnostics_(diagnostics),
      contents_(path, check_stream_signature),
      decoder_(open_decoder()) {}

std::unique_ptr<Decoder> InputFile::open_decoder() const {
  std::unique_ptr<Decoder> decoder =
      read_unmodified(contents_, [&] { return open_stream(contents_.get_bytes(), diagnostics_); });
  check_processable(decoder->description, settings_);
  return decoder;
}

Size InputFile::get_upright_size() const {
  return orient_size(decoder_->description.size, get_orientation());
}

int InputFile::get_pixel_bytes() const {
  const FileDescription& description = decoder_->description;
  return description.band_count *
         sample_bytes(description.type == Type::f16 ? Type::f32 : description.type);
}

std::pair<Image, int> InputFile::decode_pixels(Size size) {
  const auto decode_at = [&](int reduction) {
    return std::pair{read_unmodified(contents_, [&] { return decoder_->decode_pixels(reduction); }),
                     reduction};
  };
  const Reductions reductions =
      choose_reductions(get_upright_size(), size, decoder_->max_reduction);
  if (auto decoded = decode_at(reductions.if_smooth);
      reductions.if_smooth == reductions.if_detailed || is_smooth(decoded.first)) {
    return decoded;
  }
  decoder_ = open_decoder();
  return decode_at(reductions.if_detailed);
}

int64_t InputFile::estimate_import_bytes(Size size) const {
  const int reduction =
      choose_reductions(get_upright_size(), size, decoder_->max_reduction).if_detailed;
  const ColorModel model = decoder_->description.color_model;
  // Turning or converting an image copies it; ink and L*a*b* also go through floats.
  const int copy_count = get_color_count(model) == 4 || model == ColorModel::lab ? 18 : 2;
  return decoder_->scratch_bytes +
         get_pixel_bytes() *
             (copy_count * get_area(get_upright_size()) / (reduction * reduction) + get_area(size));
}

DecodedImage InputFile::import_image(Size size) {
  auto [pixels, reduction] = decode_pixels(size);
  // A field that is added to FileDescription stops this from compiling until it is handled.
  auto& [stored_size, type, color_model, alpha, band_count, frame_count, chroma_subsampling, color,
         metadata, attachments] = decoder_->description;
  for (const std::string& attachment : attachments) {
    diagnostics_.add_warning("not carried to the output: " + attachment);
  }
  color.is_adobe_rgb = metadata.exif.declares_adobe_rgb();
  DecodedImage image{
      .pixels = pixels.premultiplied(alpha == Alpha::premultiplied),
      .color_space = color_model == ColorModel::lab
                         ? ColorSpace()
                         : resolve_color_space(color, get_color_count(color_model), diagnostics_),
      .metadata = metadata,
      .orientation = get_orientation(),
      .chroma_subsampling = chroma_subsampling,
      .format = detect_format(contents_.get_bytes())};
  convert_color_model(image, decoder_->description, diagnostics_);

  if (const Size resized = orient_size(size, image.orientation); resized != stored_size) {
    const SourceRectangle source{0, 0, 1.0 * stored_size.width / reduction,
                                 1.0 * stored_size.height / reduction};
    weight_partial_edges(image.pixels, source);
    widen_halves(image);
    image.pixels = resize(image.pixels, resized, {source}, settings_.target);
  }
  return image;
}

DecodedImage load_stored(const Path& path, const Settings& settings) {
  Diagnostics diagnostics{settings.accepts_damage};
  DecodedImage image = run_with_error_context(get_input_name(path), [&] {
    InputFile file(path, settings, diagnostics);
    return file.import_image(file.get_upright_size());
  });
  std::cerr << format_warnings(get_input_name(path), diagnostics);
  return image;
}

DecodedImage load_upright(const Path& path, const Settings& settings) {
  DecodedImage image = load_stored(path, settings);
  run_with_error_context(get_input_name(path), [&] {
    widen_halves(image);
    make_upright(image);
  });
  return image;
}

}  // namespace pixlathe::cli
