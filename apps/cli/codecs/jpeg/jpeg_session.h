// What the JPEG decoder and encoder share of libjpeg-turbo.
#pragma once

#include <pixlathe/pixlathe.h>

// clang-format off
#include <cstdio>
#include <jpeglib.h>  // IWYU pragma: export
#include <jerror.h>   // IWYU pragma: export
// clang-format on

#include <array>
#include <new>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"

namespace pixlathe::cli {

/// What precedes an XMP packet in an APP1 segment.
constexpr ByteView jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};

inline std::string get_jpeg_message(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  return format_text("{}: {}", jpeg->is_decompressor != 0 ? "bad JPEG" : "cannot write JPEG",
                     message.data());
}

/// A libjpeg structure that reports errors by exception and is destroyed with its scope.
template <typename Jpeg>
struct JpegSession : Jpeg {
  JpegSession() : Jpeg{} {
    this->err = jpeg_std_error(&errors);
    errors.emit_message = [](j_common_ptr /*jpeg*/, int /*level*/) {};
    errors.error_exit = [](j_common_ptr jpeg) {
      if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) {
        throw std::bad_alloc();
      }
      throw FileError(get_jpeg_message(jpeg));
    };
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Jpeg*>(this))); }

  jpeg_error_mgr errors{};
};

inline std::vector<JSAMPROW> list_rows(const ImageView& image) {
  std::vector<JSAMPROW> rows(image.height());
  for (int y = 0; y < image.height(); ++y) {
    rows[y] = get_row(image, y);
  }
  return rows;
}

}  // namespace pixlathe::cli
