// targets and verify: what runs on this machine, and whether it runs right.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "command.h"
#include "pipeline/settings.h"
#include "text/values.h"

namespace pixlathe::cli {
namespace {

constexpr int name_width = 10;

/// Odd sides, and wide enough for both the edges and the inside of every kernel.
constexpr Size test_size{611, 83};

Image noise(Format format, Type type, unsigned seed) {
  const Image bits(test_size.width, test_size.height, format, Type::u16);
  std::mt19937 random(seed);
  for (uint16_t& sample : std::span(&bits.at<uint16_t>(0, 0),
                                    static_cast<size_t>(bits.strides().row / 2 * bits.height()))) {
    sample = static_cast<uint16_t>(random());
  }
  return convert(bits, format, type);
}

using Check = std::function<Image(const Target&)>;

Choices<Check> list_checks(Format format, Type type) {
  const Image a = noise(format, type, 1);
  const Image b = noise(format, type, 2);
  const Image mask = noise(Format::gray, Type::u8, 3);
  const Image map = noise(Format::gray, Type::f32, 4);
  const Kernel sharpen{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};
  return {
      {"gray", [=](const Target& on) { return gray(a, {}, on); }},
      {"select", [=](const Target& on) { return select(a, b, mask, {127}, on); }},
      {"blend", [=](const Target& on) { return blend(a, b, mask, on); }},
      {"gain", [=](const Target& on) { return gain(a, map, {}, on); }},
      {"convolve",
       [=](const Target& on) { return convolve(a, sharpen, {.border = Border::reflect}, on); }},
      {"blur", [=](const Target& on) { return blur(a, {.taps = 21}, on); }},
      {"wide blur", [=](const Target& on) { return blur(a, {.sigma = 12}, on); }},
      {"zoom", [=](const Target& on) { return zoom(a, 2, on); }},
      {"resize", [=](const Target& on) { return resize(a, {250, 101}, on); }},
      {"square", [=](const Target& on) { return square(a, {.aspect = {4, 1}}, on); }},
      {"composite",
       [=](const Target& on) { return square(a, {.aspect = {4, 1}, .composite = true}, on); }},
      {"square-blur", [=](const Target& on) { return square_blur(a, {.aspect = {4, 1}}, on); }}};
}

/// Bytes must be identical. Wider types may each be a level, or a float's bound, from the truth.
bool results_agree(const Image& a, const Image& b) {
  const auto all_within = [&]<typename T>(T /*sample*/, double tolerance) {
    const auto samples = [](const Image& image) {
      return std::span(&image.at<T>(0, 0),
                       static_cast<size_t>(image.strides().row) / sizeof(T) * image.height());
    };
    return std::ranges::equal(samples(a), samples(b),
                              [&](double x, double y) { return std::abs(x - y) <= tolerance; });
  };
  if (a.type() == Type::f32) {
    return all_within(float{}, 1e-4);
  }
  return a.type() == Type::u8 ? all_within(uint8_t{}, 0) : all_within(uint16_t{}, 1);
}

/// Prints one line, and returns whether the target agrees with `baseline` everywhere.
bool verify(const std::string& name, const Target& baseline) {
  std::string differences;
  int count = 0;
  try {
    const Target target(name);
    for (const auto& [format, type] : {std::pair{Format::rgb, Type::u8},
                                       {Format::rgba, Type::u8},
                                       {Format::rgb, Type::u16},
                                       {Format::gray, Type::f32}}) {
      for (const auto& [operation, check] : list_checks(format, type)) {
        ++count;
        if (!results_agree(check(target), check(baseline))) {
          differences += " " + operation + " (" + to_string(format) + " " + to_string(type) + ")";
        }
      }
    }
  } catch (const Error& error) {
    differences += std::string(" ") + error.what();
  }
  std::cout << (differences.empty()
                    ? "ok: " + std::to_string(count) + " results agree with " + baseline.name()
                    : "FAILED:" + differences)
            << '\n';
  return differences.empty();
}

}  // namespace

void declare_targets(Command& command) {
  command.runs([](const Settings&) {
    for (const TargetInfo& target : list_targets()) {
      std::cout << std::left << std::setw(name_width) << target.name
                << (target.usable ? " usable    " : " unusable  ") << target.detail << '\n';
    }
    return 0;
  });
}

void declare_verify(Command& command) {
  command.runs([](const Settings&) {
    const std::vector<TargetInfo> targets = list_targets();
    const Target baseline(targets.front().usable ? targets.front().name : "cpu");
    bool all_agree = true;
    for (const TargetInfo& target : targets) {
      std::cout << std::left << std::setw(name_width) << target.name << ' ' << std::flush;
      if (!target.usable) {
        std::cout << "skipped: " << target.detail << '\n';
      } else if (target.name == baseline.name()) {
        std::cout << "baseline: the other targets are compared with it\n";
      } else if (!verify(target.name, baseline)) {
        all_agree = false;
      }
    }
    return all_agree ? 0 : 1;
  });
}

}  // namespace pixlathe::cli
