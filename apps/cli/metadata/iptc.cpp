#include "metadata/iptc.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/bytes.h"

namespace pixlathe::cli {
namespace {

constexpr int iptc_resource_id = 0x0404;

size_t round_up_to_even(size_t size) { return size + size % 2; }

}  // namespace

ByteView find_iptc_resource(ByteView resources) {
  while (consume_prefix(resources, "8BIM")) {
    const size_t size_offset =
        2 + round_up_to_even(1 + read_integer(resources, 2, 1));  // After its name.
    const size_t size = read_integer(resources, size_offset, 4);
    if (read_integer(resources, 0, 2) == iptc_resource_id) {
      return slice_bytes(resources, size_offset + 4, size);
    }
    resources = slice_bytes(resources, size_offset + 4 + round_up_to_even(size));
  }
  return {};
}

Bytes make_iptc_resource(ByteView records) {
  return "8BIM" + to_big_endian(iptc_resource_id, 2) + Bytes(2, 0) +
         to_big_endian(records.size(), 4) + Bytes(records) + Bytes(records.size() % 2, 0);
}

std::string get_iptc_text(ByteView records, int dataset) {
  constexpr uint64_t application_record = 2;
  std::string text;
  while (consume_prefix(records, "\x1C")) {
    const size_t size = read_integer(records, 2, 2);
    if (read_integer(records, 0, 2) == (application_record << 8 | dataset)) {
      text.append(text.empty() ? "" : "; ").append(slice_bytes(records, 4, size));
    }
    records = slice_bytes(records, 4 + size);
  }
  return text;
}

}  // namespace pixlathe::cli
