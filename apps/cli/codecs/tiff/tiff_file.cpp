#include "codecs/tiff/tiff_file.h"

#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {
namespace {

TiffFile& get_file(void* handle) { return *static_cast<TiffFile*>(handle); }

}  // namespace

TiffFile::TiffFile(ByteView contents) : input_(contents) { open_handle("rm"); }

TiffFile::TiffFile(Bytes& output, const char* mode) : output_(&output) { open_handle(mode); }

TiffFile::~TiffFile() { TIFFClose(tiff_); }

void TiffFile::check_call(bool succeeded) {
  if (is_out_of_memory_) {
    throw std::bad_alloc();
  }
  if (std::exchange(is_damaged_, false) || !succeeded) {
    throw FileError(
        format_text("{}: {}", output_ != nullptr ? "cannot write TIFF" : "bad TIFF",
                    error_message_[0] != '\0' ? error_message_.data() : "its data is incomplete"));
  }
}

void TiffFile::open_handle(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) {
    throw std::bad_alloc();
  }
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), record_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), record_warning, this);
  tiff_ = TIFFClientOpenExt(
      "image", mode, this, read_bytes, write_bytes, seek_position, [](thandle_t) { return 0; },
      [](thandle_t handle) -> toff_t { return get_file(handle).get_contents().size(); }, nullptr,
      nullptr, options.get());
  if (tiff_ == nullptr) {
    check_call(false);
  }
}

int TiffFile::record_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                           va_list arguments) {
  TiffFile& file = get_file(handle);
  if (!file.is_damaged_) {
    (void)std::vsnprintf(file.error_message_.data(), file.error_message_.size(), format, arguments);
  }
  return 1;
}

/// The JPEG, fax and PackBits codecs only warn of data that ends early, and fill in the rest.
int TiffFile::record_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                             va_list arguments) {
  const std::string_view codec = module != nullptr ? module : "";
  if (codec == "JPEGLib" || codec == "LibJpeg" || codec.starts_with("Fax") ||
      codec.starts_with("PackBits")) {
    record_error(tiff, handle, module, format, arguments);
    get_file(handle).is_damaged_ = true;
  }
  return 1;
}

tmsize_t TiffFile::read_bytes(thandle_t handle, void* data, tmsize_t size) {
  TiffFile& file = get_file(handle);
  const size_t count =
      slice_bytes(file.get_contents(), file.position_).copy(static_cast<char*>(data), size);
  file.position_ += count;
  return static_cast<tmsize_t>(count);
}

tmsize_t TiffFile::write_bytes(thandle_t handle, void* data, tmsize_t size) {
  TiffFile& file = get_file(handle);
  try {
    file.output_->resize(std::max(file.output_->size(), file.position_));
    file.output_->replace(file.position_, size, view_bytes(data, size));
  } catch (const std::bad_alloc&) {
    file.is_out_of_memory_ = true;
    return -1;
  }
  file.position_ += size;
  return size;
}

toff_t TiffFile::seek_position(thandle_t handle, toff_t offset, int origin) {
  TiffFile& file = get_file(handle);
  const size_t base = origin == SEEK_CUR ? file.position_ : file.get_contents().size();
  return file.position_ = offset + (origin == SEEK_SET ? 0 : base);
}

}  // namespace pixlathe::cli
