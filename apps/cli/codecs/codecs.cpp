#include "codecs/codecs.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {
namespace {

using namespace std::string_view_literals;

/// In the order of FileFormat.
constexpr std::array codecs{Codec{.name = "PNG",
                                  .extension = ".png",
                                  .deepest_type = Type::u16,
                                  .has_alpha = true,
                                  .has_premultiplied_alpha = false,
                                  .has_cicp = true,
                                  .has_iptc = false,
                                  .open_decoder = open_png,
                                  .encode = encode_png},
                            Codec{.name = "JPEG",
                                  .extension = ".jpg",
                                  .deepest_type = Type::u8,
                                  .has_alpha = false,
                                  .has_premultiplied_alpha = false,
                                  .has_cicp = false,
                                  .has_iptc = true,
                                  .open_decoder = open_jpeg,
                                  .encode = encode_jpeg},
                            Codec{.name = "TIFF",
                                  .extension = ".tif",
                                  .deepest_type = Type::f32,
                                  .has_alpha = true,
                                  .has_premultiplied_alpha = true,
                                  .has_cicp = false,
                                  .has_iptc = true,
                                  .open_decoder = open_tiff,
                                  .encode = encode_tiff}};

struct Signature {
  size_t offset;
  std::string_view bytes;
  const char* name;
  std::optional<FileFormat> format = {};
};

constexpr std::array signatures{
    Signature{0, "\x89PNG", "PNG", FileFormat::png},
    Signature{0, "\xFF\xD8\xFF", "JPEG", FileFormat::jpeg},
    Signature{8, "CR\2\0"sv, "Canon raw"},
    Signature{0, "II*\0"sv, "TIFF", FileFormat::tiff},
    Signature{0, "MM\0*"sv, "TIFF", FileFormat::tiff},
    Signature{0, "II+\0"sv, "TIFF", FileFormat::tiff},
    Signature{0, "MM\0+"sv, "TIFF", FileFormat::tiff},
    Signature{4, "ftypavi", "AVIF"},
    Signature{4, "ftyphe", "HEIC"},
    Signature{4, "ftypmif1", "HEIC"},
    Signature{4, "ftypmsf1", "HEIC"},
    Signature{4, "ftypcrx", "Canon raw"},
    Signature{8, "WEBP", "WebP"},
    Signature{0, "GIF8", "GIF"},
    Signature{0, "BM", "BMP"},
    Signature{0, "\xFF\x0A", "JPEG XL"},
    Signature{4, "JXL ", "JPEG XL"},
    Signature{4, "jP  ", "JPEG 2000"},
    Signature{0, "8BPS", "Photoshop"},
    Signature{0, "v/1\1", "OpenEXR"},
    Signature{0, "P5\n", "PGM"},
    Signature{0, "P6\n", "PPM"},
};

const Signature* find_signature(ByteView start) {
  const auto* const found = std::ranges::find_if(signatures, [&](const Signature& signature) {
    return slice_bytes(start, signature.offset).starts_with(signature.bytes);
  });
  return found == signatures.end() ? nullptr : found;
}

/// Skips what may lie between two images: padding, and the text headers of a multipart stream.
ByteView skip_separators(ByteView rest) {
  const auto is_separator = [](unsigned char byte) {
    return byte == 0xFF || std::isprint(byte) != 0 || std::isspace(byte) != 0;
  };
  while (!rest.empty() &&
         (rest.front() == 0 || (is_separator(rest.front()) && !find_format(rest)))) {
    rest.remove_prefix(1);
  }
  return rest;
}

/// The rest of the stream if the image that starts it is too damaged to measure.
size_t measure_image(ByteView stream, FileFormat format) {
  try {
    Diagnostics ignored{.accepts_damage = true};
    return get_codec(format).open_decoder(stream, ignored)->byte_count;
  } catch (const FileError&) {
    return stream.size();
  }
}

}  // namespace

const Codec& get_codec(FileFormat format) { return codecs.at(std::to_underlying(format)); }

bool has_image_signature(ByteView start) { return find_signature(start) != nullptr; }

std::optional<FileFormat> find_format(ByteView start) {
  const Signature* signature = find_signature(start);
  return signature != nullptr ? signature->format : std::nullopt;
}

FileFormat detect_format(ByteView start) {
  const Signature* signature = find_signature(start);
  if (signature == nullptr) {
    throw FileError(start.empty() ? "the file is empty" : "not a PNG, JPEG or TIFF file");
  }
  if (!signature->format) {
    throw FileError(format_text("{} files are not supported; convert it to PNG, JPEG or TIFF",
                                signature->name));
  }
  return *signature->format;
}

std::optional<FileFormat> find_format_for_extension(std::string extension) {
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  static const std::map<std::string, FileFormat> formats{
      {".png", FileFormat::png},  {".jpg", FileFormat::jpeg},  {".jpeg", FileFormat::jpeg},
      {".jpe", FileFormat::jpeg}, {".jfif", FileFormat::jpeg}, {".tif", FileFormat::tiff},
      {".tiff", FileFormat::tiff}};
  const auto found = formats.find(extension);
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

std::unique_ptr<Decoder> open_stream(ByteView stream, Diagnostics& diagnostics) {
  std::unique_ptr<Decoder> decoder =
      get_codec(detect_format(stream)).open_decoder(stream, diagnostics);
  const ByteView trailer = slice_bytes(stream, decoder->byte_count);
  ByteView rest = skip_separators(trailer);
  while (const std::optional<FileFormat> format = find_format(rest)) {
    ++decoder->description.frame_count;
    rest = skip_separators(slice_bytes(rest, measure_image(rest, *format)));
  }
  if (!rest.empty()) {
    decoder->description.attachments.push_back(
        trailer.contains("ftyp") ? "a video"
                                 : format_text("{} bytes of data after the image", trailer.size()));
  }
  return decoder;
}

}  // namespace pixlathe::cli
