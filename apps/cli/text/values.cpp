#include "text/values.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/errors.h"

namespace pixlathe::cli {
namespace {

template <typename... Parts>
[[noreturn]] void refuse(const std::string& text, const Parts&... expected) {
  std::ostringstream message;
  ((message << "'" << text << "' is not ") << ... << expected);
  throw UsageError(message.str());
}

/// Exactly `count` numbers between separators, or none.
std::vector<double> parse_numbers(const std::string& text, std::string_view separators,
                                  size_t count) {
  std::vector<double> numbers;
  for (const std::string& part : split_text(text, separators)) {
    numbers.push_back(to_number(part).value_or(NAN));
  }
  const bool is_valid = numbers.size() == count &&
                        std::ranges::none_of(numbers, [](double n) { return std::isnan(n); });
  return is_valid ? numbers : std::vector<double>();
}

bool is_side(double value) { return value >= 1 && value <= max_side && value == std::floor(value); }

}  // namespace

std::string_view trim_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<double> to_number(std::string_view text) {
  text = trim_spaces(text);
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

std::vector<std::string> split_text(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    separators.find(letter) != std::string_view::npos ? void(parts.emplace_back())
                                                      : parts.back().push_back(letter);
  }
  return parts;
}

double parse_number(const std::string& text, double low, double high) {
  const std::optional<double> value = to_number(text);
  if (!value || *value < low || *value > high) {
    refuse(text, "a number from ", low, " to ", high);
  }
  return *value;
}

int64_t parse_integer(const std::string& text, int64_t low, int64_t high) {
  const std::optional<double> value = to_number(text);
  if (!value || *value < static_cast<double>(low) || *value > static_cast<double>(high) ||
      *value != std::floor(*value)) {
    refuse(text, "a whole number from ", low, " to ", high);
  }
  return static_cast<int64_t>(*value);
}

int parse_taps(const std::string& text) {
  const auto taps = static_cast<int>(parse_integer(text, 1, Kernel::max_separable_size));
  if (taps % 2 == 0) {
    refuse(text, "odd");
  }
  return taps;
}

Size parse_size(const std::string& text) {
  std::string plain = text;
  if (const size_t times = plain.find("\u00D7"); times != std::string::npos) {
    plain.replace(times, 2, "x");
  }
  const std::vector<double> sides = parse_numbers(plain, "xX", 2);
  if (sides.empty() || !std::ranges::all_of(sides, is_side)) {
    refuse(text, "WIDTHxHEIGHT with sides from 1 to ", max_side, ", such as 1080x1350");
  }
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

Size parse_aspect(const std::string& text) {
  const std::vector<double> parts = parse_numbers(text, ":xX/", 2);
  constexpr double thousandths = 1000;
  if (parts.empty() || std::ranges::min(parts) < 1 / thousandths ||
      std::ranges::max(parts) > max_side) {
    refuse(text, "WIDTH:HEIGHT in positive numbers, such as 4:5 or 1.91:1");
  }
  return {static_cast<int>(std::lround(parts[0] * thousandths)),
          static_cast<int>(std::lround(parts[1] * thousandths))};
}

Color parse_color(const std::string& text) {
  static const Choices<std::string> named{
      {"white", "ffffff"},  {"black", "000000"},  {"gray", "808080"},
      {"gray", "808080"},   {"red", "ff0000"},    {"green", "008000"},
      {"blue", "0000ff"},   {"cyan", "00ffff"},   {"magenta", "ff00ff"},
      {"yellow", "ffff00"}, {"orange", "ffa500"}, {"transparent", "00000000"}};
  const std::string hex =
      find_choice(text, named).value_or(text.substr(text.starts_with('#') ? 1 : 0));
  if ((hex.size() != 6 && hex.size() != 8) ||
      hex.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    refuse(text, "RRGGBB, RRGGBBAA or one of ", join_names(named, ", "));
  }
  Color color{0, 0, 0, 1};
  for (size_t k = 0; k < hex.size() / 2; ++k) {
    color.at(k) = std::stoi(hex.substr(2 * k, 2), nullptr, 16) / 255.0;
  }
  return color;
}

GrayWeights parse_weights(const std::string& text) {
  if (const auto preset = find_choice<GrayWeights>(text, {{"bt709", bt709}, {"bt601", bt601}})) {
    return *preset;
  }
  const std::vector<double> weights = parse_numbers(text, ",", 3);
  if (weights.empty() || std::ranges::min(weights) < 0 ||
      weights[0] + weights[1] + weights[2] > 1.01 + 1e-9) {
    refuse(text, "bt709, bt601, or R,G,B: three non-negative numbers that sum to at most 1.01");
  }
  return {weights[0], weights[1], weights[2]};
}

}  // namespace pixlathe::cli
