// Which instruction sets this CPU and its operating system support.
#pragma once

#include <string>
#include <string_view>

namespace pixlathe::detail {

/// The first feature in a Halide target string that is missing here, or "" for none.
std::string find_missing_cpu_feature(std::string_view halide_target);

}  // namespace pixlathe::detail
