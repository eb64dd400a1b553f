#include "metadata/tiff_structure.h"

#include <tiff.h>
#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/bytes.h"

namespace pixlathe::cli {

TiffStructure::TiffStructure(ByteView bytes)
    : bytes_(bytes),
      byte_order_(bytes.starts_with("II") ? std::endian::little : std::endian::big),
      offset_size_(read_integer(bytes, 2, 2, byte_order_) == TIFF_VERSION_BIG ? 8 : 4) {}

TiffDirectory TiffStructure::read_first_directory() const {
  return read_directory(read_integer(bytes_, offset_size_, offset_size_, byte_order_));
}

uint64_t TiffStructure::count_entries(uint64_t offset) const {
  const uint64_t count = read_integer(bytes_, offset, get_entry_offset(0, 0), byte_order_);
  return offset == 0 ? 0 : std::min<uint64_t>(count, UINT16_MAX);
}

uint64_t TiffStructure::get_entry_offset(uint64_t directory_offset, uint64_t index) const {
  const size_t count_size = offset_size_ == 8 ? 8 : 2;
  return directory_offset + count_size + index * (4 + 2 * offset_size_);
}

size_t TiffStructure::find_directory_end(uint64_t offset) const {
  size_t end = get_entry_offset(offset, count_entries(offset)) + offset_size_;
  for (const auto& [tag, entry] : read_directory(offset)) {
    end = std::max<size_t>(end, entry.data.end() - bytes_.begin());
  }
  return end;
}

TiffDirectory TiffStructure::read_directory(uint64_t offset) const {
  TiffDirectory directory;
  for (uint64_t index = 0; index < count_entries(offset); ++index) {
    const ByteView entry = slice_bytes(bytes_, get_entry_offset(offset, index));
    const auto read_field = [&](size_t position, size_t size) {
      return read_integer(entry, position, size, byte_order_);
    };
    const auto type = static_cast<uint16_t>(read_field(2, 2));
    const uint64_t count = std::min<uint64_t>(read_field(4, offset_size_), UINT32_MAX);
    const uint64_t size =
        type <= TIFF_IFD8 ? count * TIFFDataWidth(static_cast<TIFFDataType>(type)) : 0;
    const ByteView data =
        size <= offset_size_
            ? slice_bytes(entry, 4 + offset_size_, size)
            : slice_bytes(bytes_, read_field(4 + offset_size_, offset_size_), size);
    if (size > 0 && data.size() == size) {
      directory.emplace(read_field(0, 2), TiffEntry{type, count, data});
    }
  }
  return directory;
}

uint64_t TiffStructure::get_integer(const TiffDirectory& directory, uint16_t tag) const {
  const auto found = directory.find(tag);
  return found == directory.end() || found->second.count != 1
             ? 0
             : read_integer(found->second.data, 0, found->second.data.size(), byte_order_);
}

}  // namespace pixlathe::cli
