// What a TIFF's directories say, apart from how to read its samples.
#pragma once

#include <tiffio.h>

#include <array>

#include "codecs/decoder.h"
#include "codecs/tiff/tiff_file.h"

namespace pixlathe::cli {

/// The text tags that a TIFF's own directory shares with Exif's first one.
constexpr std::array tiff_text_tags{
    TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,     TIFFTAG_MODEL,
    TIFFTAG_PAGENAME,     TIFFTAG_SOFTWARE,         TIFFTAG_DATETIME, TIFFTAG_ARTIST,
    TIFFTAG_HOSTCOMPUTER, TIFFTAG_COPYRIGHT};

/// Counts the pages, and makes the first one libtiff's current directory.
void select_first_page(TiffFile& tiff, ByteView file, FileDescription& description);

/// Fills in the current page's colors, metadata and attachments, and the frames that a microscope's
/// stack keeps in it. Its size and band count are already set.
void describe_tiff_tags(const TiffFile& tiff, ByteView file, FileDescription& description);

}  // namespace pixlathe::cli
