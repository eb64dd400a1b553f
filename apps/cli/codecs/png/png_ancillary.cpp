#include "codecs/png/png_ancillary.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/text_encoding.h"
#include "codecs/decoder.h"
#include "codecs/png/png_chunks.h"
#include "codecs/zlib_stream.h"
#include "color/color_space.h"
#include "metadata/iptc.h"
#include "metadata/metadata.h"

namespace pixlathe::cli {
namespace {

/// The most that one profile or text is inflated to.
constexpr size_t max_inflated_bytes = 8 << 20;

constexpr std::array<ByteView, 5> color_chunk_types{"cICP", "iCCP", "sRGB", "gAMA", "cHRM"};
/// These tell a display how to map the luminance that cICP declares.
constexpr std::array<ByteView, 3> luminance_chunk_types{"mDCV", "cLLI", "hRWL"};
/// These give the samples a meaning that an operation invalidates.
constexpr std::array<ByteView, 3> attachment_chunk_types{"pCAL", "sCAL", "sTER"};

/// Returns the bytes before the first zero, and removes both from `data`.
ByteView consume_string(ByteView& data) {
  const ByteView text = data.substr(0, data.find('\0'));
  data = slice_bytes(data, text.size() + 1);
  return text;
}

/// ImageMagick, GIMP and Exiv2 store a block as text: its name, its size, then hexadecimal lines.
Bytes decode_raw_profile(const std::string& text) {
  std::istringstream words(text);
  std::string word;
  words >> word >> word;
  Bytes block;
  while (words >> word) {
    for (size_t k = 0; k + 1 < word.size(); k += 2) {
      uint8_t byte = 0;
      std::from_chars(&word[k], &word[k + 2], byte, 16);
      block += static_cast<char>(byte);
    }
  }
  return block;
}

std::optional<Resolution> parse_resolution(ByteView data) {
  const bool is_per_meter = read_integer(data, 8, 1) == 1;
  const auto read_density = [&](size_t offset) {
    const auto stored = static_cast<double>(read_integer(data, offset, 4));
    // A whole number of pixels per inch was rounded to be stored.
    const double whole = std::round(stored * 0.0254);
    const double per_inch = std::abs(whole / 0.0254 - stored) < 1 ? whole : stored * 0.0254;
    return is_per_meter ? per_inch : stored;
  };
  return Resolution{read_density(0), read_density(4), is_per_meter};
}

class ChunkReader {
 public:
  ChunkReader(FileDescription& description, Diagnostics& diagnostics)
      : description_(description), diagnostics_(diagnostics) {}

  void read_chunk(const PngChunk& chunk, bool follows_pixels) {
    const ByteView type = chunk.get_type();
    Metadata& metadata = description_.metadata;
    if (type == "tRNS") {
      // Of the ancillary chunks, only this one changes samples. libpng applies it.
      if (follows_pixels || !chunk.has_valid_checksum()) {
        diagnostics_.report_damage(follows_pixels ? "bad PNG: tRNS: it follows the pixels"
                                                  : "bad PNG: tRNS: CRC error");
      }
    } else if (!chunk.has_valid_checksum()) {
      diagnostics_.add_warning(format_text("its {} chunk is damaged, and is ignored", type));
    } else if (std::ranges::contains(color_chunk_types, type) ||
               std::ranges::contains(luminance_chunk_types, type)) {
      read_color_chunk(chunk, follows_pixels);
    } else if (std::ranges::contains(attachment_chunk_types, type)) {
      description_.attachments.push_back(format_text("the {} chunk", type));
    } else if (type == "tEXt" || type == "zTXt" || type == "iTXt") {
      read_text(chunk);
    } else if (type == "eXIf") {
      metadata.exif = Exif(chunk.get_data());
      has_exif_chunk_ = true;
    } else if (type == "pHYs") {
      metadata.resolution = parse_resolution(chunk.get_data());
    } else if (type == "acTL") {
      description_.frame_count = std::max<int64_t>(1, read_integer(chunk.get_data(), 0, 4));
    } else if (chunk.is_safe_to_copy()) {
      metadata.png_chunks.emplace_back(chunk.stored);
    } else if (type != "fcTL") {
      metadata.unsupported.push_back(format_text("the {} chunk", type));
    }
  }

 private:
  Bytes inflate_or_warn(ByteView stream, ByteView name) {
    const std::optional<Bytes> data = decompress_stream(stream, max_inflated_bytes);
    if (!data) {
      diagnostics_.add_warning(
          format_text("its {} is damaged or over 8 MiB, and is ignored", name));
    }
    return data.value_or("");
  }

  /// Viewers use the first valid chunk of each type before the pixels.
  void read_color_chunk(const PngChunk& chunk, bool follows_pixels) {
    const ByteView type = chunk.get_type();
    PngColorChunks& chunks = description_.color.png_chunks;
    if (chunks.contains(Bytes(type))) {
      return;
    }
    if (!follows_pixels && read_color(type, chunk.get_data())) {
      chunks.emplace(type, chunk.get_data());
    } else if (follows_pixels || type != "iCCP") {
      diagnostics_.add_warning(format_text("its {} chunk {}, and is ignored", type,
                                           follows_pixels ? "follows the pixels" : "is invalid"));
    }
  }

  /// Returns whether the chunk is valid.
  bool read_color(ByteView type, ByteView data) {
    ColorDeclaration& color = description_.color;
    const auto read_fraction = [&](size_t index) {
      return static_cast<int32_t>(read_integer(data, 4 * index, 4)) / 1e5;
    };
    if (type == "cICP" && data.size() == 4 && data[2] == 0) {
      color.cicp = Cicp{static_cast<uint8_t>(data[0]), static_cast<uint8_t>(data[1]), data[3] != 0};
    } else if (type == "iCCP") {
      consume_string(data);
      color.icc = inflate_or_warn(slice_bytes(data, 1), "ICC profile");
      return !color.icc.empty();
    } else if (type == "gAMA" && read_fraction(0) > 0) {
      color.gamma = 1 / read_fraction(0);
    } else if (type == "cHRM" && data.size() == 32 && read_fraction(1) > 0) {
      std::ranges::generate(color.chromaticities.emplace(),
                            [&, index = 0]() mutable { return read_fraction(index++); });
    } else {
      return type == "sRGB" || std::ranges::contains(luminance_chunk_types, type);
    }
    return true;
  }

  /// `data` is what follows the keyword.
  std::string decode_text(ByteView type, ByteView keyword, ByteView data) {
    if (type != "iTXt") {
      return convert_to_utf8(
          type == "zTXt" ? inflate_or_warn(slice_bytes(data, 1), keyword) : Bytes(data),
          "ISO-8859-1");
    }
    const bool is_compressed = read_integer(data, 0, 1) != 0;
    data = slice_bytes(data, 2);
    consume_string(data);  // The language.
    consume_string(data);  // The translated keyword.
    return is_compressed ? inflate_or_warn(data, keyword) : Bytes(data);
  }

  /// Inflates only the first text of each keyword that is interpreted.
  void read_text(const PngChunk& chunk) {
    Metadata& metadata = description_.metadata;
    ByteView data = chunk.get_data();
    const ByteView keyword = consume_string(data);
    const auto get_text = [&] { return decode_text(chunk.get_type(), keyword, data); };
    const bool is_first = keywords_.insert(keyword).second;
    if (is_first && std::ranges::contains(text_fields, keyword, &TextField::png_keyword)) {
      metadata.png_text.emplace(keyword, get_text());
    } else if (is_first && keyword == png_xmp_keyword) {
      metadata.xmp = get_text();
    } else if (is_first && keyword == "Raw profile type xmp") {
      metadata.xmp = decode_raw_profile(get_text());
    } else if (is_first && keyword == "Raw profile type iptc") {
      const Bytes block = decode_raw_profile(get_text());
      metadata.iptc = block.starts_with("8BIM") ? Bytes(find_iptc_resource(block)) : block;
    } else if (keyword != "Raw profile type exif" && keyword != "Raw profile type APP1") {
      metadata.png_chunks.emplace_back(chunk.stored);
    } else if (is_first && !has_exif_chunk_) {
      metadata.exif = Exif(decode_raw_profile(get_text()));
      // Viewers take the orientation only from an eXIf chunk.
      metadata.exif.remove_tag({EXIF_IFD_0, EXIF_TAG_ORIENTATION});
    }
  }

  FileDescription& description_;
  Diagnostics& diagnostics_;
  std::set<ByteView> keywords_;
  bool has_exif_chunk_ = false;
};

/// Applies the rules that hold between color chunks, which may come in any order.
void resolve_color_chunks(ColorDeclaration& color) {
  if (color.png_chunks.contains("sRGB")) {
    color.gamma.reset();
    color.chromaticities.reset();
  }
  if (!color.cicp) {
    for (const ByteView type : luminance_chunk_types) {
      color.png_chunks.erase(Bytes(type));
    }
  } else if (const auto level = color.png_chunks.find("hRWL"); level != color.png_chunks.end()) {
    const auto stored = static_cast<double>(read_integer(level->second, 0, 4));
    color.cicp->white_luminance = stored > 0 ? stored / 1e4 : color.cicp->white_luminance;
  }
}

}  // namespace

void describe_ancillary_chunks(std::span<const PngChunk> chunks, FileDescription& description,
                               Diagnostics& diagnostics) {
  const auto pixels = std::ranges::find(chunks, "IDAT", &PngChunk::get_type);
  ChunkReader reader(description, diagnostics);
  for (auto chunk = chunks.begin(); chunk != chunks.end(); ++chunk) {
    if (chunk->is_ancillary()) {
      reader.read_chunk(*chunk, chunk > pixels);
    }
  }
  resolve_color_chunks(description.color);
  // Each fcTL after the default image starts another frame, whether or not that is animated.
  description.frame_count =
      std::max<int64_t>(description.frame_count,
                        1 + std::ranges::count(pixels, chunks.end(), "fcTL", &PngChunk::get_type));
}

}  // namespace pixlathe::cli
