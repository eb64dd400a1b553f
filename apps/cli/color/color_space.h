// One description of what samples mean, whichever way a file declared it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"

namespace pixlathe::cli {

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

using WhitePoint = std::array<double, 2>;

constexpr WhitePoint d50_white{0.3457, 0.3585};

/// Code points of ITU-T H.273.
struct Cicp {
  uint8_t primaries;
  uint8_t transfer;
  bool is_full_range;
  double white_luminance = 203;  ///< That of HDR reference white, in cd/m2; ITU-R BT.2408's.

  static constexpr uint8_t pq = 16;
  static constexpr uint8_t hlg = 18;

  bool operator==(const Cicp&) const = default;
};

/// PNG's color chunks as stored, by type, so that a PNG output declares its colors the same way.
using PngColorChunks = std::map<std::string, Bytes>;

/// Everything that a file says about its colors, in order of precedence.
struct ColorDeclaration {
  std::optional<Cicp> cicp = {};
  Bytes icc = {};
  bool is_adobe_rgb = false;
  std::optional<double> gamma = {};  ///< The exponent from a sample to light, such as 2.2.
  std::optional<Chromaticities> chromaticities = {};
  /// In place of `gamma`: for all colors or for each, the light of evenly spaced samples.
  std::vector<std::vector<uint16_t>> transfer_tables = {};
  WhitePoint lab_white = d50_white;  ///< All that L*a*b* samples depend on.
  PngColorChunks png_chunks = {};
};

struct ColorSpace {
  /// Empty for sRGB, or for gray with its curve. With `non_icc_encoding`, that of linear light.
  Bytes icc = {};
  /// An encoding that no ICC profile expresses, such as PQ or HLG.
  std::optional<Cicp> non_icc_encoding = {};
  PngColorChunks png_chunks = {};

  /// Whether the same samples mean the same colors, however that was declared.
  bool operator==(const ColorSpace& other) const {
    return icc == other.icc && non_icc_encoding == other.non_icc_encoding;
  }
};

/// For samples of 1, 3 or 4 (CMYK) colors. A profile that does not fit them is ignored with a
/// warning, as viewers ignore it.
ColorSpace resolve_color_space(const ColorDeclaration& declaration, int color_count,
                               Diagnostics& diagnostics);

/// The gray space for an RGB one, or the reverse, in which neutral samples look as they did.
ColorSpace change_color_count(const ColorSpace& color_space, int old_count, int new_count);

/// ProPhoto's primaries with the sRGB curve: wide enough for surface colors.
ColorSpace make_wide_gamut_space();

/// Linear X, Y and Z, each as a fraction of that of `white`.
ColorSpace make_relative_xyz_space(const WhitePoint& white);

/// Such as "HDR (PQ)".
std::string get_encoding_name(const Cicp& encoding);

}  // namespace pixlathe::cli
