#include "codecs/tiff/tiff_tags.h"

#include <tiff.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/format_text.h"
#include "base/pixel_layout.h"
#include "codecs/decoder.h"
#include "codecs/tiff/tiff_file.h"
#include "color/color_space.h"
#include "metadata/exif.h"
#include "metadata/iptc.h"
#include "metadata/metadata.h"
#include "metadata/tiff_structure.h"

namespace pixlathe::cli {
namespace {

constexpr uint16_t metamorph_planes_tag = 33629;
/// Tags from here on are private to a vendor or another standard.
constexpr uint16_t first_private_tag = 32768;
/// Entries may all point at the same bytes, so their total is limited.
constexpr size_t max_exif_bytes = 8 << 20;

struct Attachment {
  uint16_t tag;
  const char* name;
};

constexpr std::array attachment_tags{
    Attachment{342, "a TransferRange tag"}, Attachment{37724, "Photoshop layers"},
    Attachment{33922, "GeoTIFF georeferencing"}, Attachment{34264, "GeoTIFF georeferencing"},
    Attachment{42113, "a no-data value"}};

constexpr std::array interpreted_private_tags{TIFFTAG_COPYRIGHT, TIFFTAG_RICHTIFFIPTC,
                                              TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD, TIFFTAG_ICCPROFILE};

uint64_t get_subfile_type(const TiffStructure& structure, const TiffDirectory& directory) {
  const bool is_reduced =
      structure.get_integer(directory, TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE;
  return structure.get_integer(directory, TIFFTAG_SUBFILETYPE) |
         (is_reduced ? FILETYPE_REDUCEDIMAGE : 0);
}

bool is_page(uint64_t subfile_type) {
  return (subfile_type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
}

int64_t count_pages_in_subdirectories(const TiffFile& tiff, const TiffStructure& structure) {
  uint16_t count = 0;
  uint64_t* offsets = nullptr;
  TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets);
  return std::ranges::count_if(std::span(offsets, count), [&](uint64_t offset) {
    const TiffDirectory directory = structure.read_directory(offset);
    return directory.contains(TIFFTAG_IMAGEWIDTH) &&
           is_page(get_subfile_type(structure, directory));
  });
}

/// ImageJ and tifffile may store a whole stack after one directory, and say so in its description.
int64_t count_described_frames(const std::string& text, const FileDescription& description) {
  if (const size_t count = text.find("\nimages=");
      text.starts_with("ImageJ=") && count != std::string::npos) {
    return std::strtoll(&text[count + 8], nullptr, 10);
  }
  if (!text.starts_with("{\"shape\"")) {
    return 1;
  }
  std::istringstream shape(text.substr(text.find('[') + 1));
  double sample_count = 1;
  char separator = ',';
  for (double extent = 0; separator == ',' && shape >> extent >> separator;) {
    sample_count *= extent;
  }
  const double frame_samples =
      static_cast<double>(get_area(description.size)) * description.band_count;
  return static_cast<int64_t>(std::fmax(1, std::fmin(sample_count / frame_samples, 1e18)));
}

/// TIFF is Exif's own structure, so entries are copied as they are.
Exif read_exif(const TiffStructure& structure, const TiffDirectory& page,
               std::vector<std::string>& attachments) {
  Exif exif(structure.get_byte_order());
  size_t total_bytes = 0;
  const auto copy_entries = [&](const TiffDirectory& directory, ExifIfd destination,
                                const auto& is_copied) {
    for (const auto& [tag, entry] : directory) {
      const bool is_exif_entry = is_copied(tag) && entry.type <= TIFF_DOUBLE;
      total_bytes += is_exif_entry ? entry.data.size() : 0;
      if (is_exif_entry && total_bytes <= max_exif_bytes) {
        exif.set_entry({destination, tag}, entry);
      }
    }
  };
  const auto copy_subdirectory = [&](const TiffDirectory& parent, uint16_t pointer_tag,
                                     ExifIfd destination) {
    TiffDirectory directory = structure.read_directory(structure.get_integer(parent, pointer_tag));
    copy_entries(directory, destination,
                 [](int tag) { return tag != TIFFTAG_INTEROPERABILITYIFD; });
    return directory;
  };
  copy_entries(page, EXIF_IFD_0, [](int tag) {
    return std::ranges::contains(tiff_text_tags, tag) || tag == TIFFTAG_ORIENTATION ||
           tag == TIFFTAG_XRESOLUTION || tag == TIFFTAG_YRESOLUTION ||
           tag == TIFFTAG_RESOLUTIONUNIT;
  });
  copy_subdirectory(copy_subdirectory(page, TIFFTAG_EXIFIFD, EXIF_IFD_EXIF),
                    TIFFTAG_INTEROPERABILITYIFD, EXIF_IFD_INTEROPERABILITY);
  copy_subdirectory(page, TIFFTAG_GPSIFD, EXIF_IFD_GPS);
  if (total_bytes > max_exif_bytes) {
    attachments.emplace_back("tags beyond their first 8 MiB");
  }
  return exif;
}

void read_chromaticities(const TiffFile& tiff, ColorDeclaration& color) {
  float* white = nullptr;
  float* primaries = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_WHITEPOINT, &white) == 0 || !std::isnormal(white[0] * white[1])) {
    return;
  }
  color.lab_white = {white[0], white[1]};
  if (TIFFGetField(tiff, TIFFTAG_PRIMARYCHROMATICITIES, &primaries) != 0) {
    color.chromaticities = {white[0], white[1]};
    std::copy_n(primaries, 6, &color.chromaticities->at(2));
  }
}

/// TIFF defines colors by this tag and the chromaticities together. Alone, scanners use it for
/// curves that they have already applied.
void read_transfer_function(const TiffFile& tiff, FileDescription& description) {
  std::array<uint16_t*, 3> tables{};
  if (TIFFGetField(tiff, TIFFTAG_TRANSFERFUNCTION, &tables[0], &tables[1], &tables[2]) == 0) {
    return;
  }
  const int bits = tiff.get_field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const int photometric = tiff.get_field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  if (!description.color.chromaticities || (bits != 8 && bits != 16) ||
      (photometric != PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_YCBCR)) {
    description.attachments.emplace_back("a TransferFunction tag");
    return;
  }
  for (const uint16_t* table : tables) {
    if (table != nullptr) {
      description.color.transfer_tables.emplace_back(table, table + (size_t{1} << bits));
    }
  }
}

/// Viewers ignore these ranges, and converters leave stale ones, so they are named but not applied.
void describe_sample_ranges(const TiffFile& tiff, FileDescription& description) {
  const int photometric = tiff.get_field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  const float full_scale = std::exp2f(tiff.get_field<uint16_t>(TIFFTAG_BITSPERSAMPLE)) - 1;
  if (float* range = nullptr;
      photometric == PHOTOMETRIC_RGB &&
      TIFFGetField(tiff, TIFFTAG_REFERENCEBLACKWHITE, &range) != 0 &&
      !std::ranges::equal(std::span(range, 6),
                          std::array<float, 6>{0, full_scale, 0, full_scale, 0, full_scale})) {
    description.attachments.emplace_back("a ReferenceBlackWhite tag");
  }
  if (std::array<uint16_t, 2> range{};
      TIFFGetField(tiff, TIFFTAG_DOTRANGE, &range[0], &range[1]) != 0 &&
      (range[0] != 0 || static_cast<float>(range[1]) != full_scale)) {
    description.attachments.emplace_back("a DotRange tag");
  }
}

}  // namespace

void select_first_page(TiffFile& tiff, ByteView file, FileDescription& description) {
  const TiffStructure structure(file);
  if (structure.read_first_directory().contains(TIFFTAG_DNGVERSION)) {
    throw FileError("DNG files are not supported; convert it to PNG, JPEG or TIFF");
  }
  description.frame_count = 0;
  uint64_t first_page = 0;
  while (true) {
    const uint64_t subfile_type =
        get_subfile_type(structure, structure.read_directory(TIFFCurrentDirOffset(tiff)));
    if (is_page(subfile_type)) {
      first_page = first_page != 0 ? first_page : TIFFCurrentDirOffset(tiff);
      description.frame_count +=
          std::max<uint32_t>(tiff.get_field<uint32_t>(TIFFTAG_IMAGEDEPTH), 1);
    } else if ((subfile_type & FILETYPE_MASK) != 0) {
      description.attachments.emplace_back("a transparency mask");
    }
    description.frame_count += count_pages_in_subdirectories(tiff, structure);
    if (TIFFLastDirectory(tiff) != 0) {
      break;
    }
    tiff.check_call(TIFFReadDirectory(tiff) != 0);
  }
  if (first_page == 0) {
    throw FileError(
        "its first image is only a preview, as in a camera's raw file, which is not supported");
  }
  tiff.check_call(TIFFCurrentDirOffset(tiff) == first_page ||
                  TIFFSetSubDirectory(tiff, first_page) != 0);
}

void describe_tiff_tags(const TiffFile& tiff, ByteView file, FileDescription& description) {
  const TiffStructure structure(file);
  const TiffDirectory page = structure.read_directory(TIFFCurrentDirOffset(tiff));
  const auto get_entry = [&](uint16_t tag) {
    return page.contains(tag) ? page.at(tag) : TiffEntry{};
  };
  description.color.icc = get_entry(TIFFTAG_ICCPROFILE).data;
  read_chromaticities(tiff, description.color);
  read_transfer_function(tiff, description);
  describe_sample_ranges(tiff, description);

  Metadata& metadata = description.metadata;
  metadata.exif = read_exif(structure, page, description.attachments);
  metadata.xmp = get_entry(TIFFTAG_XMLPACKET).data;
  metadata.iptc = page.contains(TIFFTAG_RICHTIFFIPTC)
                      ? get_entry(TIFFTAG_RICHTIFFIPTC).data
                      : find_iptc_resource(get_entry(TIFFTAG_PHOTOSHOP).data);
  for (const auto& [tag, entry] : page) {
    if (const auto* attachment = std::ranges::find(attachment_tags, tag, &Attachment::tag);
        attachment != attachment_tags.end()) {
      description.attachments.emplace_back(attachment->name);
    } else if (tag >= first_private_tag && !std::ranges::contains(interpreted_private_tags, tag)) {
      metadata.unsupported.push_back(format_text("TIFF tag {}", tag));
    }
  }

  constexpr ExifKey description_key{EXIF_IFD_0, TIFFTAG_IMAGEDESCRIPTION};
  const std::string text = metadata.exif.get_text(description_key);
  description.frame_count =
      std::max({description.frame_count, count_described_frames(text, description),
                static_cast<int64_t>(get_entry(metamorph_planes_tag).count)});
  // These give the input's dimensions, by which their readers would misread an output.
  const bool is_ome = text.contains("<OME");
  if (is_ome || text.starts_with("{\"shape\"")) {
    metadata.exif.remove_tag(description_key);
    (is_ome ? description.attachments : metadata.unsupported)
        .emplace_back(is_ome ? "OME-XML" : "tifffile's description");
  }
}

}  // namespace pixlathe::cli
