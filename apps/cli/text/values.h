// The values of options, from their text. Each failure is a UsageError that says what is right.
#pragma once

#include <pixlathe/pixlathe.h>

#include <string>
#include <vector>

#include "base/errors.h"

namespace pixlathe::cli {

std::string_view trim_spaces(std::string_view text);

/// A finite decimal number that fills the text, apart from spaces around it.
std::optional<double> to_number(std::string_view text);

std::vector<std::string> split_text(std::string_view text, std::string_view separators);

double parse_number(const std::string& text, double low, double high);
int64_t parse_integer(const std::string& text, int64_t low, int64_t high);
int parse_taps(const std::string& text);
/// WxH.
Size parse_size(const std::string& text);
/// W:H, where either may have decimals, as in 1.91:1.
Size parse_aspect(const std::string& text);
/// A name, or RRGGBB or RRGGBBAA with or without a #.
Color parse_color(const std::string& text);
/// bt709, bt601 or R,G,B.
GrayWeights parse_weights(const std::string& text);

template <typename T>
using Choices = std::vector<std::pair<std::string, T>>;

template <typename T>
std::string join_names(const Choices<T>& choices, const char* separator) {
  std::string names;
  for (const auto& choice : choices) {
    names += (names.empty() ? "" : separator) + choice.first;
  }
  return names;
}

template <typename T>
std::optional<T> find_choice(const std::string& text, const Choices<T>& choices) {
  std::string lower;
  for (const unsigned char letter : text) {
    lower += static_cast<char>(std::tolower(letter));
  }
  for (const auto& [name, value] : choices) {
    if (name == lower) {
      return value;
    }
  }
  return {};
}

template <typename T>
T parse_choice(const std::string& text, const Choices<T>& choices) {
  if (const std::optional<T> value = find_choice(text, choices)) {
    return *value;
  }
  throw UsageError("'" + text + "' is not one of " + join_names(choices, ", "));
}

}  // namespace pixlathe::cli
