// Binary data, and bounds-checked access to it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace pixlathe::cli {

using Bytes = std::string;
using ByteView = std::string_view;

inline const uint8_t* get_unsigned_data(ByteView bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

inline ByteView view_bytes(const void* data, size_t size) {
  return {static_cast<const char*>(data), size};
}

/// Like substr(), but empty if `offset` is past the end.
inline ByteView slice_bytes(ByteView bytes, size_t offset, size_t count = ByteView::npos) {
  return bytes.substr(std::min(offset, bytes.size()), count);
}

/// Removes `prefix` from `bytes` if they start with it, and returns whether they did.
inline bool consume_prefix(ByteView& bytes, ByteView prefix) {
  const bool has_prefix = bytes.starts_with(prefix);
  bytes.remove_prefix(has_prefix ? prefix.size() : 0);
  return has_prefix;
}

/// The unsigned integer of `byte_count` bytes at `offset`, or 0 if it reaches past the end.
inline uint64_t read_integer(ByteView bytes, size_t offset, size_t byte_count,
                             std::endian order = std::endian::big) {
  const ByteView field = slice_bytes(bytes, offset, byte_count);
  uint64_t value = 0;
  for (size_t k = 0; k < byte_count && field.size() == byte_count; ++k) {
    value = value << 8 |
            static_cast<uint8_t>(field[order == std::endian::big ? k : byte_count - 1 - k]);
  }
  return value;
}

inline Bytes to_big_endian(uint64_t value, int byte_count) {
  Bytes bytes;
  for (int shift = 8 * (byte_count - 1); shift >= 0; shift -= 8) {
    bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

}  // namespace pixlathe::cli
