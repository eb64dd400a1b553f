// The Lanczos-3 filter of resize, widened when shrinking.
#pragma once

#include "plan/polyphase_filter.h"

namespace pixlathe::detail {

std::vector<PolyphaseFilter> make_lanczos_passes(Size input, const SourceRectangle& source,
                                                 Size output);

}  // namespace pixlathe::detail
