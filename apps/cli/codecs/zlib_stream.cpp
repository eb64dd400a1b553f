#include "codecs/zlib_stream.h"

#include <libdeflate.h>

#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "base/bytes.h"

namespace pixlathe::cli {

void append_compressed(Bytes& output, ByteView data, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) {
    throw std::bad_alloc();
  }
  const size_t start = output.size();
  const size_t bound = libdeflate_zlib_compress_bound(compressor.get(), data.size());
  output.resize_and_overwrite(start + bound, [&](char* buffer, size_t /*size*/) {
    return start + libdeflate_zlib_compress(compressor.get(), data.data(), data.size(),
                                            buffer + start, bound);
  });
}

std::optional<Bytes> decompress_stream(ByteView stream, size_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) {
    throw std::bad_alloc();
  }
  bool is_valid = false;
  Bytes data;
  data.resize_and_overwrite(max_bytes, [&](char* buffer, size_t /*size*/) {
    size_t size = 0;
    is_valid = libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(), buffer,
                                          max_bytes, &size) == LIBDEFLATE_SUCCESS;
    return is_valid ? size : 0;
  });
  return is_valid ? std::optional(std::move(data)) : std::nullopt;
}

}  // namespace pixlathe::cli
