#include "codecs/png/png_chunks.h"

#include <libdeflate.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace pixlathe::cli {
namespace {

uint32_t compute_checksum(ByteView type, ByteView data) {
  const uint32_t of_type = libdeflate_crc32(0, type.data(), type.size());
  return data.empty() ? of_type : libdeflate_crc32(of_type, data.data(), data.size());
}

}  // namespace

bool PngChunk::has_valid_checksum() const {
  return compute_checksum(get_type(), get_data()) == read_integer(stored, stored.size() - 4, 4);
}

std::vector<PngChunk> list_png_chunks(ByteView file) {
  std::vector<PngChunk> chunks;
  ByteView rest = slice_bytes(file, png_signature.size());
  while (chunks.empty() || chunks.back().get_type() != "IEND") {
    const size_t size = read_integer(rest, 0, 4) + 12;
    if (size > rest.size() || read_integer(rest, 4, 4) == 0) {
      break;
    }
    chunks.push_back({rest.substr(0, size)});
    rest.remove_prefix(size);
  }
  return chunks;
}

void append_png_chunk(Bytes& file, ByteView type, ByteView data) {
  file.append(to_big_endian(data.size(), 4))
      .append(type)
      .append(data)
      .append(to_big_endian(compute_checksum(type, data), 4));
}

}  // namespace pixlathe::cli
