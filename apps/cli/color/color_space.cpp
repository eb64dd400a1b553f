#include "color/color_space.h"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "base/format_text.h"
#include "color/lcms.h"

namespace pixlathe::cli {
namespace {

constexpr Chromaticities srgb_primaries{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};
constexpr Chromaticities adobe_primaries{0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06};
constexpr double adobe_gamma = 563.0 / 256;

std::optional<Chromaticities> find_cicp_primaries(int code) {
  switch (code) {
    case 1:
    case 2:  // Unspecified.
      return srgb_primaries;
    case 4:
      return {{0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}};
    case 5:
      return {{0.3127, 0.3290, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06}};
    case 6:
    case 7:
      return {{0.3127, 0.3290, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070}};
    case 9:
      return {{0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046}};
    case 11:
      return {{0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
    case 12:
      return {{0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
    default:
      return std::nullopt;
  }
}

ToneCurve make_gamma_curve(double gamma) { return ToneCurve(cmsBuildGamma(nullptr, gamma)); }

/// A power law with a linear segment of slope 1 / `slope` below the sample `threshold`.
ToneCurve make_piecewise_curve(double gamma, double offset, double slope, double threshold) {
  const std::array parameters{gamma, 1 / (1 + offset), offset / (1 + offset), 1 / slope, threshold};
  return ToneCurve(cmsBuildParametricToneCurve(nullptr, 4, parameters.data()));
}

ToneCurve make_srgb_curve() { return make_piecewise_curve(2.4, 0.055, 12.92, 0.04045); }

ToneCurve tabulate_curve(const std::function<double(double)>& to_light) {
  // A multiple of 255 steps puts every 8-bit sample on an entry.
  std::vector<uint16_t> table(4 * 255 + 1);
  for (size_t k = 0; k < table.size(); ++k) {
    const double light = to_light(static_cast<double>(k) / static_cast<double>(table.size() - 1));
    table[k] = static_cast<uint16_t>(std::lround(std::clamp(light, 0.0, 1.0) * UINT16_MAX));
  }
  return ToneCurve(cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()));
}

double evaluate_curve(const ToneCurve& curve, double sample) {
  return cmsEvalToneCurveFloat(curve.get(), static_cast<float>(sample));
}

/// Null for a transfer function that a profile cannot express.
ToneCurve make_cicp_curve(int code) {
  switch (code) {
    case 1:
    case 6:
    case 14:
    case 15:
      return make_piecewise_curve(1 / 0.45, 0.099, 4.5, 0.081);
    case 2:  // Unspecified.
    case 13:
      return make_srgb_curve();
    case 4:
      return make_gamma_curve(2.2);
    case 5:
      return make_gamma_curve(2.8);
    case 8:
      return make_gamma_curve(1);
    default:
      return nullptr;
  }
}

/// `curves` are one for all colors, or one for each.
Profile make_profile(std::span<const ToneCurve> curves, const Chromaticities& points,
                     int color_count) {
  const auto get_point = [&](size_t k) {
    return cmsCIExyY{points.at(2 * k), points.at(2 * k + 1), 1};
  };
  const cmsCIExyY white = get_point(0);
  const cmsCIExyYTRIPLE primaries{get_point(1), get_point(2), get_point(3)};
  const std::array handles{curves.front().get(), curves[curves.size() / 2].get(),
                           curves.back().get()};
  return Profile(color_count == 1 ? cmsCreateGrayProfile(cmsD50_xyY(), handles[0])
                                  : cmsCreateRGBProfile(&white, &primaries, handles.data()));
}

/// Whether `curve` gives sRGB's light for every 8-bit sample, to within a third of a step.
bool is_srgb_curve(const ToneCurve& curve) {
  const ToneCurve srgb = make_srgb_curve();
  for (int sample = 0; sample <= 255; ++sample) {
    const double light = evaluate_curve(curve, sample / 255.0);
    if (light < evaluate_curve(srgb, (sample - 0.33) / 255) - 1e-5 ||
        light > evaluate_curve(srgb, (sample + 0.33) / 255)) {
      return false;
    }
  }
  return true;
}

/// Empty for sRGB, or if the chromaticities are degenerate.
Bytes make_icc(std::span<const ToneCurve> curves, const Chromaticities& points, int color_count) {
  const bool has_srgb_primaries =
      color_count == 1 || std::ranges::equal(points, srgb_primaries, [](double a, double b) {
        return std::abs(a - b) < 0.002;
      });
  const Profile profile = has_srgb_primaries && std::ranges::all_of(curves, is_srgb_curve)
                              ? nullptr
                              : make_profile(curves, points, color_count);
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
    return {};
  }
  Bytes icc(size, 0);
  cmsSaveProfileToMem(profile.get(), icc.data(), &size);
  // With a fixed creation date, the same input always gives the same file.
  return icc.replace(24, 12, to_big_endian(2000, 2) + to_big_endian(0x10001, 4) + Bytes(6, 0));
}

Bytes make_icc(const ToneCurve& curve, const Chromaticities& points, int color_count) {
  return make_icc(std::span(&curve, 1), points, color_count);
}

std::vector<ToneCurve> make_declared_curves(const ColorDeclaration& declaration) {
  std::vector<ToneCurve> curves;
  curves.reserve(3);
  for (const std::vector<uint16_t>& table : declaration.transfer_tables) {
    curves.push_back(tabulate_curve([&](double sample) {
      const double position = sample * static_cast<double>(table.size() - 1);
      const size_t index = std::min(static_cast<size_t>(position), table.size() - 2);
      return std::lerp(table[index], table[index + 1], position - static_cast<double>(index)) /
             UINT16_MAX;
    }));
  }
  if (curves.empty()) {
    // Programs write a gamma of 2.2 to mean sRGB.
    const double gamma = declaration.gamma.value_or(2.2);
    curves.push_back(std::abs(gamma - 2.2) < 0.025 ? make_srgb_curve() : make_gamma_curve(gamma));
  }
  return curves;
}

ColorSpace resolve_cicp(const Cicp& cicp, int color_count) {
  const std::optional<Chromaticities> points = find_cicp_primaries(cicp.primaries);
  const ToneCurve curve = make_cicp_curve(cicp.transfer);
  if (!points || !curve) {
    return {make_icc(make_gamma_curve(1), points.value_or(srgb_primaries), color_count), cicp};
  }
  if (cicp.is_full_range) {
    return {make_icc(curve, *points, color_count)};
  }
  const ToneCurve narrow_curve = tabulate_curve(
      [&](double sample) { return evaluate_curve(curve, (255 * sample - 16) / 219); });
  return {make_icc(narrow_curve, *points, color_count)};
}

bool is_profile_for(const Bytes& icc, int color_count) {
  const Profile profile = open_profile(icc, color_count);
  const cmsColorSpaceSignature color_signature = color_count == 3 ? cmsSigRgbData : cmsSigCmykData;
  return profile &&
         cmsGetColorSpace(profile.get()) == (color_count == 1 ? cmsSigGrayData : color_signature);
}

}  // namespace

Profile open_profile(ByteView icc, int color_count) {
  return icc.empty() ? make_profile(std::array{make_srgb_curve()}, srgb_primaries, color_count)
                     : Profile(cmsOpenProfileFromMem(icc.data(), icc.size()));
}

ColorSpace resolve_color_space(const ColorDeclaration& declaration, int color_count,
                               Diagnostics& diagnostics) {
  const auto& [cicp, icc, is_adobe_rgb, gamma, chromaticities, transfer_tables, lab_white,
               png_chunks] = declaration;
  const bool has_valid_profile = !icc.empty() && is_profile_for(icc, color_count);
  ColorSpace color_space;
  if (cicp) {
    color_space = resolve_cicp(*cicp, color_count);
  } else if (has_valid_profile) {
    color_space.icc = icc;
  } else if (is_adobe_rgb && color_count == 3 && png_chunks.empty()) {
    color_space.icc = make_icc(make_gamma_curve(adobe_gamma), adobe_primaries, color_count);
  } else if ((gamma || chromaticities) && color_count <= 3) {
    const std::vector<ToneCurve> curves = make_declared_curves(declaration);
    Chromaticities points = chromaticities.value_or(srgb_primaries);
    if (!make_profile(curves, points, color_count)) {
      diagnostics.add_warning("its chromaticities are ignored, since they span no color space");
      points = srgb_primaries;
    }
    color_space.icc = make_icc(curves, points, color_count);
  }
  color_space.png_chunks = png_chunks;
  if (!icc.empty() && !has_valid_profile) {
    diagnostics.add_warning(
        "its ICC profile is ignored, since it is invalid or for other channels");
    color_space.png_chunks.erase("iCCP");
  }
  return color_space;
}

ColorSpace change_color_count(const ColorSpace& color_space, int old_count, int new_count) {
  if (old_count == new_count) {
    return color_space;
  }
  ColorSpace result = color_space;
  if (!color_space.icc.empty()) {
    const Transform to_xyz = make_transform(open_profile(color_space.icc, old_count),
                                            old_count == 1 ? TYPE_GRAY_DBL : TYPE_RGB_DBL,
                                            Profile(cmsCreateXYZProfile()), TYPE_XYZ_DBL, 0);
    const ToneCurve neutral_curve = tabulate_curve([&](double sample) {
      const std::array neutral{sample, sample, sample};
      cmsCIEXYZ light{};
      cmsDoTransform(to_xyz.get(), neutral.data(), &light, 1);
      return light.Y;
    });
    result.icc = make_icc(neutral_curve, srgb_primaries, new_count);
  }
  // The chunks that still hold give only a curve that no other overrode, or a non-ICC encoding.
  const bool is_overridden =
      result.png_chunks.contains("iCCP") || result.png_chunks.contains("cICP");
  std::erase_if(result.png_chunks, [&](const auto& chunk) {
    return chunk.first == "iCCP" || chunk.first == "cHRM" ||
           (is_overridden && !result.non_icc_encoding);
  });
  return result;
}

ColorSpace make_wide_gamut_space() {
  return {make_icc(make_srgb_curve(),
                   {d50_white[0], d50_white[1], 0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001},
                   3)};
}

ColorSpace make_relative_xyz_space(const WhitePoint& white) {
  return {make_icc(make_gamma_curve(1), {white[0], white[1], 1, 0, 0, 1, 0, 0}, 3)};
}

std::string get_encoding_name(const Cicp& encoding) {
  if (encoding.transfer == Cicp::pq || encoding.transfer == Cicp::hlg) {
    return encoding.transfer == Cicp::pq ? "HDR (PQ)" : "HDR (HLG)";
  }
  return format_text("cICP primaries {} with transfer function {}", encoding.primaries,
                     encoding.transfer);
}

}  // namespace pixlathe::cli
