// A libtiff handle on bytes in memory, whose failures are exceptions.
#pragma once

#include <tiffio.h>

#include <array>
#include <cstdarg>

#include "base/bytes.h"

namespace pixlathe::cli {

class TiffFile {
 public:
  /// For reading.
  explicit TiffFile(ByteView contents);
  /// For writing, with a TIFFOpen() `mode`. libtiff appends to whatever `output` holds.
  TiffFile(Bytes& output, const char* mode);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  operator TIFF*() const { return tiff_; }

  /// Throws libtiff's own message unless a call `succeeded` and no codec reported damage.
  void check_call(bool succeeded);

  /// A tag's single value, or its default.
  template <typename T>
  [[nodiscard]] T get_field(uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

 private:
  void open_handle(const char* mode);
  [[nodiscard]] ByteView get_contents() const { return output_ != nullptr ? *output_ : input_; }

  // libtiff calls these. They never throw, since it could not be closed afterwards.
  static int record_error(TIFF* tiff, void* handle, const char* module, const char* format,
                          va_list arguments);
  static int record_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                            va_list arguments);
  static tmsize_t read_bytes(thandle_t handle, void* data, tmsize_t size);
  static tmsize_t write_bytes(thandle_t handle, void* data, tmsize_t size);
  static toff_t seek_position(thandle_t handle, toff_t offset, int origin);

  ByteView input_;
  Bytes* output_ = nullptr;
  size_t position_ = 0;
  TIFF* tiff_ = nullptr;
  std::array<char, 256> error_message_{};
  bool is_damaged_ = false;
  bool is_out_of_memory_ = false;
};

}  // namespace pixlathe::cli
