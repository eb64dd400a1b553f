// Which kernels a call runs.
#pragma once

#include <pixlathe/pixlathe.h>

#include <functional>
#include <set>
#include <string>

namespace pixlathe::test {

using NameSet = std::set<std::string>;

/// The variants, such as "symmetric(uint8,5,3)", that `work` runs on `target`.
NameSet record_variants(const Target& target, const std::function<void()>& work);

/// The kernels, such as "symmetric", that `work` runs on `target`.
NameSet record_kernels(const Target& target, const std::function<void()>& work);

}  // namespace pixlathe::test
