// Finding and naming the kernel variants that cmake/Kernels.cmake lists.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "kernel_keys.h"

namespace pixlathe::detail {

/// The index of the variant for `key`, if GPU targets, or CPU targets, have it.
template <typename Key>
constexpr std::optional<size_t> find_variant(const Key& key, bool is_gpu) {
  const auto& variants = kernels::Variants<Key>::list;
  for (size_t index = 0; index < std::size(variants); ++index) {
    if (variants[index].key == key &&
        (is_gpu ? variants[index].is_on_gpu : variants[index].is_on_cpu)) {
      return index;
    }
  }
  return std::nullopt;
}

inline std::string describe_field(abi::SampleType type) {
  constexpr std::array names{"uint8", "uint16", "uint32", "int16", "int32", "float32", "float64"};
  return names.at(static_cast<size_t>(type));
}

inline std::string describe_field(abi::Arithmetic arithmetic) {
  constexpr std::array names{"fixed16", "fixed32", "floating"};
  return names.at(static_cast<size_t>(arithmetic));
}

inline std::string describe_field(bool value) { return value ? "true" : "false"; }
inline std::string describe_field(int value) { return std::to_string(value); }

/// Such as "symmetric(uint8,5,3)", whether or not that variant exists.
template <typename Key>
std::string describe_key(const Key& key) {
  std::string text = std::string(kernels::Variants<Key>::kernel_name) + '(';
  std::apply([&](const auto&... fields) { ((text += describe_field(fields) + ','), ...); },
             kernels::Variants<Key>::get_fields(key));
  text.back() = ')';
  return text;
}

}  // namespace pixlathe::detail
