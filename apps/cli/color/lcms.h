// Owning handles of Little CMS, for the files of this directory.
#pragma once

#include <lcms2.h>

#include <memory>

#include "base/bytes.h"
#include "base/errors.h"

namespace pixlathe::cli {

template <auto destroy>
struct LcmsDeleter {
  void operator()(auto* handle) const { destroy(handle); }
};

using Profile = std::unique_ptr<void, LcmsDeleter<cmsCloseProfile>>;
using Transform = std::unique_ptr<void, LcmsDeleter<cmsDeleteTransform>>;
using ToneCurve = std::unique_ptr<cmsToneCurve, LcmsDeleter<cmsFreeToneCurve>>;

/// The profile `icc`, or null if it is invalid. If `icc` is empty: sRGB, or gray with its curve.
Profile open_profile(ByteView icc, int color_count);

inline Transform make_transform(const Profile& from, cmsUInt32Number from_layout, const Profile& to,
                                cmsUInt32Number to_layout, cmsUInt32Number flags) {
  Transform transform(cmsCreateTransform(from.get(), from_layout, to.get(), to_layout,
                                         INTENT_RELATIVE_COLORIMETRIC, flags));
  if (!transform) {
    throw FileError("its color profile cannot be converted");
  }
  return transform;
}

}  // namespace pixlathe::cli
