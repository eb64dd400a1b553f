#include "cases.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace pixlathe::bench {

std::string BenchmarkCase::name() const {
  constexpr std::array borders{"", " constant", " reflect", " reflect101", " wrap"};
  constexpr std::array layouts{"", " dense", " region", " planar"};
  std::ostringstream text;
  text << operation;
  if (operation == "convolve") {
    text << ' ' << taps << 'x' << taps;
  } else if (taps > 0) {
    text << ' ' << taps << " taps";
  } else if (sigma > 0) {
    text << " sigma " << sigma;
  }
  text << ", " << to_string(format) << ' ' << to_string(type) << ", " << size.width << 'x'
       << size.height << borders.at(static_cast<size_t>(border))
       << layouts.at(static_cast<size_t>(layout)) << (straight_alpha ? " straight" : "");
  return text.str();
}

Size BenchmarkCase::get_output_size() const {
  if (operation.starts_with("square")) {
    return place(size, {1, 1}).canvas;
  }
  if (operation == "zoom") {
    return {2 * size.width, 2 * size.height};
  }
  return operation == "resize" ? Size{size.width * 2 / 5, size.height * 2 / 5} : size;
}

std::vector<double> BenchmarkCase::make_weights() const {
  std::vector<double> values(static_cast<size_t>(taps) * taps);
  for (size_t k = 0; k < values.size(); ++k) {
    values[k] = 0.7 + std::sin(static_cast<double>(k * k + 1));
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  std::ranges::transform(values, values.begin(), [&](double value) { return value / sum; });
  return values;
}

double BenchmarkCase::get_blur_sigma() const {
  if (taps > 0) {
    return taps / 4.0;
  }
  return sigma > 0 ? sigma : 0.025 * get_output_size().width;
}

int BenchmarkCase::get_blur_taps() const {
  // Three sigma, OpenCV's own choice for bytes: the cheapest that the peers would call a Gaussian.
  return taps > 0 ? taps : static_cast<int>(std::lround(6 * get_blur_sigma() + 1)) | 1;
}

std::vector<BenchmarkCase> make_headline_cases(bool gpu) {
  constexpr Format rgb = Format::rgb;
  constexpr Format rgba = Format::rgba;
  constexpr Type u8 = Type::u8;
  const Format blurred = gpu ? rgba : rgb;
  std::vector<BenchmarkCase> cases{{"gray"},
                                   {"gain"},
                                   {"select"},
                                   {"convolve", Format::gray, Type::f32, 3},
                                   {"convolve", rgb, u8, 3, 0, gpu ? 2.0 : 4.0},
                                   {"convolve", rgb, u8, 5, 0, gpu ? 2.0 : 4.0},
                                   gpu ? BenchmarkCase{"convolve", Format::gray, Type::f32, 7, 0, 4}
                                       : BenchmarkCase{"convolve", rgb, u8, 15, 0, 3},
                                   {"blur", blurred, u8, 5, 0, gpu ? 3.0 : 2.5},
                                   {"blur", blurred, u8, 21, 0, 3},
                                   {"blur", blurred, u8, 0, 25, gpu ? 10.0 : 20.0},
                                   {"square"},
                                   {"square-blur", rgb, u8, 21, 0, 5},
                                   {"square-blur", rgb, u8, 0, 0, 5}};
  if (gpu) {
    cases.push_back({"select", rgba});
    cases.push_back({"square", rgba});
  }
  return cases;
}

std::vector<BenchmarkCase> make_goal_cases(bool gpu) {
  std::vector<BenchmarkCase> cases = make_headline_cases(gpu);
  for (const Size size : {Size{1920, 1080}, Size{4001, 2999}}) {
    for (BenchmarkCase benchmark_case : make_headline_cases(gpu)) {
      benchmark_case.size = size;
      benchmark_case.goal = 2;
      cases.push_back(benchmark_case);
    }
  }
  // With gain and gray, the last is what the fused example replaces.
  cases.insert(cases.end(),
               {{"blend"}, {"zoom"}, {"resize"}, {"convolve", Format::gray, Type::u8, 3}});
  for (const Type type : {Type::u16, Type::f32}) {
    for (const char* operation : {"gray", "gain", "select", "blend", "zoom", "resize", "square"}) {
      cases.push_back({operation, Format::rgb, type});
    }
    cases.insert(cases.end(), {{"convolve", Format::rgb, type, 5},
                               {"blur", Format::rgb, type, 21},
                               {"square-blur", Format::rgb, type, 21}});
  }
  return cases;
}

std::vector<BenchmarkCase> make_variation_cases(bool gpu) {
  const std::vector<BenchmarkCase> goal_cases = make_goal_cases(gpu);
  std::vector<BenchmarkCase> cases;
  for (const BenchmarkCase& base_case : make_headline_cases(gpu)) {
    const auto vary = [&]<typename T>(T BenchmarkCase::* member, std::type_identity_t<T> value,
                                      BenchmarkCase benchmark_case) {
      benchmark_case.*member = value;
      benchmark_case.nearest = base_case.name();
      const auto same = [&](const BenchmarkCase& other) {
        return other.name() == benchmark_case.name();
      };
      if (std::ranges::none_of(goal_cases, same) && std::ranges::none_of(cases, same)) {
        cases.push_back(benchmark_case);
      }
    };
    for (const Format format : {Format::gray, Format::rgb, Format::rgba, Format::rgbx}) {
      vary(&BenchmarkCase::format, format, base_case);
    }
    for (const Size size : {Size{640, 480}, Size{7680, 4320}, Size{2160, 3840}}) {
      vary(&BenchmarkCase::size, size, base_case);
    }
    vary(&BenchmarkCase::layout, Layout::region, base_case);
    if (base_case.format != Format::gray) {
      vary(&BenchmarkCase::layout, Layout::planar, base_case);
    }
    BenchmarkCase other = base_case;
    if (gpu) {
      other.size = {4001, 2999};
      vary(&BenchmarkCase::layout, Layout::dense, other);
    }
    if (base_case.operation == "blur") {
      for (const Border border :
           {Border::constant, Border::reflect, Border::reflect101, Border::wrap}) {
        vary(&BenchmarkCase::border, border, base_case);
      }
    }
    if (base_case.operation.ends_with("blur")) {
      other = base_case;
      other.format = Format::rgba;
      vary(&BenchmarkCase::straight_alpha, true, other);
    }
  }
  return cases;
}

}  // namespace pixlathe::bench
