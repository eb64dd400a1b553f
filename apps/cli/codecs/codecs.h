// The file formats: how each is recognized, what it can hold, and its decoder and encoder.
#pragma once

#include <pixlathe/pixlathe.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "codecs/decoder.h"

namespace pixlathe::cli {

enum class FileFormat : uint8_t { png, jpeg, tiff };

/// What export.cpp has fitted to the format. An encoder writes all of it, or warns.
struct EncoderInput {
  ImageView pixels;  ///< Packed, and on the host.
  ColorSpace color_space = {};
  Metadata metadata = {};
  Size chroma_subsampling = {1, 1};
  int jpeg_quality = 100;
};

struct Codec {
  const char* name;
  const char* extension;
  Type deepest_type;
  bool has_alpha;
  bool has_premultiplied_alpha;
  bool has_cicp;
  bool has_iptc;
  std::unique_ptr<Decoder> (*open_decoder)(ByteView file, Diagnostics& diagnostics);
  Bytes (*encode)(const EncoderInput& input, Diagnostics& diagnostics);
};

const Codec& get_codec(FileFormat format);

/// The bytes that the functions below need from the start of a file.
constexpr size_t signature_bytes = 12;

/// The readable format that the content has, if any.
std::optional<FileFormat> find_format(ByteView start);
/// The same, but it throws for any other file, naming its format if that is a well-known one.
FileFormat detect_format(ByteView start);
/// Whether the content is that of any well-known image format, readable or not.
bool has_image_signature(ByteView start);

std::optional<FileFormat> find_format_for_extension(std::string extension);

/// A decoder for the first image of `stream`. Its description also counts the images, and names
/// the other data, that follow it.
std::unique_ptr<Decoder> open_stream(ByteView stream, Diagnostics& diagnostics);

std::unique_ptr<Decoder> open_png(ByteView file, Diagnostics& diagnostics);
std::unique_ptr<Decoder> open_jpeg(ByteView file, Diagnostics& diagnostics);
std::unique_ptr<Decoder> open_tiff(ByteView file, Diagnostics& diagnostics);
Bytes encode_png(const EncoderInput& input, Diagnostics& diagnostics);
Bytes encode_jpeg(const EncoderInput& input, Diagnostics& diagnostics);
Bytes encode_tiff(const EncoderInput& input, Diagnostics& diagnostics);

}  // namespace pixlathe::cli
