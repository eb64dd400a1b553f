#include "backend/device_source.h"

#include <cstring>
#include <memory>
#include <new>

#include "kernel_abi.h"

// Only its inflater, which is header-only, so that programs link no further library.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_ZLIB
#define STBI_SUPPORT_ZLIB
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_FAILURE_STRINGS
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace pixlathe::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays)
std::unique_ptr<char[]> inflate_device_source(const void* compressed) noexcept {
  abi::CompressedSourceHeader header{};
  std::memcpy(&header, compressed, sizeof header);
  std::unique_ptr<char[]> text(new (std::nothrow) char[header.text_bytes + 1]());
  if (text && stbi_zlib_decode_buffer(text.get(), header.text_bytes,
                                      static_cast<const char*>(compressed) + sizeof header,
                                      header.stream_bytes) != header.text_bytes) {
    text.reset();
  }
  return text;
}
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace pixlathe::detail
