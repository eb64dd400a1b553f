#include "metadata/exif.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {
namespace {

template <typename T>
T* check_allocation(T* memory) {
  return memory != nullptr ? memory : throw std::bad_alloc();
}

}  // namespace

Exif::Exif(std::endian byte_order) : data_(check_allocation(exif_data_new()), exif_data_unref) {
  exif_data_set_byte_order(data_.get(), byte_order == std::endian::little
                                            ? EXIF_BYTE_ORDER_INTEL
                                            : EXIF_BYTE_ORDER_MOTOROLA);
  // By default libexif drops unknown tags, invents missing ones, and empties Apple's maker notes.
  exif_data_set_option(data_.get(), EXIF_DATA_OPTION_DONT_CHANGE_MAKER_NOTE);
  exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
  exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
}

Exif::Exif(ByteView block) : Exif() {
  consume_prefix(block, exif_prefix);
  const Bytes prefixed = Bytes(exif_prefix).append(block);
  exif_data_load_data(data_.get(), get_unsigned_data(prefixed), prefixed.size());
}

Bytes Exif::serialize() const {
  if (std::ranges::all_of(data_->ifd,
                          [](const ExifContent* directory) { return directory->count == 0; })) {
    return {};
  }
  unsigned char* block = nullptr;
  unsigned size = 0;
  exif_data_save_data(data_.get(), &block, &size);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(check_allocation(block),
                                                                   std::free);
  return Bytes(slice_bytes(view_bytes(block, size), exif_prefix.size()));
}

ExifEntry* Exif::find_entry(ExifKey key) const {
  return exif_content_get_entry(data_->ifd[key.directory], static_cast<ExifTag>(key.tag));
}

std::string Exif::get_text(ExifKey key) const {
  const ExifEntry* entry = find_entry(key);
  std::string text(entry != nullptr ? view_bytes(entry->data, entry->size) : "");
  // A zero byte also separates the photographer's copyright from the editor's.
  std::ranges::replace(text, '\0', ' ');
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::optional<double> Exif::get_number(ExifKey key) const {
  const ExifEntry* entry = find_entry(key);
  if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) {
    return std::nullopt;
  }
  switch (entry->format) {
    case EXIF_FORMAT_SHORT:
    case EXIF_FORMAT_SSHORT:
      return exif_get_short(entry->data, get_byte_order());
    case EXIF_FORMAT_LONG:
    case EXIF_FORMAT_SLONG:
      return exif_get_long(entry->data, get_byte_order());
    case EXIF_FORMAT_RATIONAL: {
      const auto [numerator, denominator] = exif_get_rational(entry->data, get_byte_order());
      return denominator != 0 ? std::optional(1.0 * numerator / denominator) : std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

int Exif::get_orientation() const {
  const double value = get_number({EXIF_IFD_0, EXIF_TAG_ORIENTATION}).value_or(1);
  return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

bool Exif::declares_adobe_rgb() const {
  constexpr int srgb = 1;
  constexpr int adobe_rgb = 2;  // Not in the standard, but some cameras write it.
  const std::optional<double> color_space = get_number({EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE});
  return color_space == adobe_rgb ||
         (color_space != srgb &&
          get_text({EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX}) == "R03");
}

void Exif::set_entry(ExifKey key, const TiffEntry& entry) {
  remove_tag(key);
  const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> added(
      check_allocation(exif_entry_new()), exif_entry_unref);
  added->tag = static_cast<ExifTag>(key.tag);
  added->format = static_cast<ExifFormat>(entry.type);
  added->components = entry.count;
  added->data = static_cast<unsigned char*>(check_allocation(std::malloc(entry.data.size())));
  added->size = entry.data.size();
  std::ranges::copy(entry.data, added->data);
  exif_content_add_entry(data_->ifd[key.directory], added.get());
}

void Exif::set_text(ExifKey key, const std::string& text) {
  set_entry(key, {EXIF_FORMAT_ASCII, text.size() + 1, view_bytes(text.c_str(), text.size() + 1)});
}

void Exif::set_short(ExifKey key, uint16_t value) {
  std::array<unsigned char, 2> data{};
  exif_set_short(data.data(), get_byte_order(), value);
  set_entry(key, {EXIF_FORMAT_SHORT, 1, view_bytes(data.data(), data.size())});
}

void Exif::set_rational(ExifKey key, double value) {
  ExifLong denominator = 1;
  while (value * denominator != std::round(value * denominator) &&
         std::max(value, 1.0) * denominator < 1e8) {
    denominator *= 10;
  }
  std::array<unsigned char, 8> data{};
  exif_set_rational(data.data(), get_byte_order(),
                    {static_cast<ExifLong>(std::llround(value * denominator)), denominator});
  set_entry(key, {EXIF_FORMAT_RATIONAL, 1, view_bytes(data.data(), data.size())});
}

void Exif::remove_tag(ExifKey key) {
  exif_content_remove_entry(data_->ifd[key.directory], find_entry(key));
}

void Exif::remove_thumbnail() {
  ExifContent* directory = data_->ifd[EXIF_IFD_1];
  for (unsigned count = directory->count; count > 0; --count) {
    exif_content_remove_entry(directory, directory->entries[count - 1]);
  }
  data_->size = 0;
}

}  // namespace pixlathe::cli
