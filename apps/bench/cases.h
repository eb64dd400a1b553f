// What the benchmark measures, and what each measurement has to reach.
#pragma once

#include <pixlathe/pixlathe.h>

#include <string>
#include <vector>

namespace pixlathe::bench {

enum class Layout : uint8_t { rows, dense, region, planar };

struct BenchmarkCase {
  std::string operation;
  Format format = Format::rgb;
  Type type = Type::u8;
  int taps = 0;      ///< The kernel's side, for convolve and the blurs.
  double sigma = 0;  ///< For a blur without `taps`.
  /// The ratio to the peer that it must reach, unless it moves bytes at 90% of a copy's rate.
  double goal = 2;
  Size size = {3840, 2160};
  Border border = Border::replicate;
  /// `rows` is what Image allocates: packed on the host and padded on a device.
  Layout layout = Layout::rows;
  bool straight_alpha = false;
  /// For the variation check, the goal case whose time per byte it may at most double.
  std::string nearest = {};

  [[nodiscard]] std::string name() const;
  [[nodiscard]] Size get_output_size() const;
  [[nodiscard]] Format get_output_format() const {
    return operation == "gray" ? Format::gray : format;
  }
  /// Row after row, with both signs, summing to 1, and not separable.
  [[nodiscard]] std::vector<double> make_weights() const;
  /// The Gaussian that the case asks for, spelled out for the peers.
  [[nodiscard]] double get_blur_sigma() const;
  [[nodiscard]] int get_blur_taps() const;
};

std::vector<BenchmarkCase> make_headline_cases(bool gpu);
std::vector<BenchmarkCase> make_goal_cases(bool gpu);
std::vector<BenchmarkCase> make_variation_cases(bool gpu);

}  // namespace pixlathe::bench
