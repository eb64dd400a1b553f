#include "commands/demo_art.h"

#include <pixlathe/pixlathe.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace pixlathe::cli {
namespace {

using Rgb = std::array<double, 3>;

Rgb mix(const Rgb& a, const Rgb& b, double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return {std::lerp(a[0], b[0], t), std::lerp(a[1], b[1], t), std::lerp(a[2], b[2], t)};
}

/// Calls `paint` with each pixel and its position: y from -0.5 to 0.5, and x on the same scale.
template <typename Paint>
void for_each_position(Size size, const Paint& paint) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      paint(x, y, (x + 0.5 - size.width / 2.0) / size.height, (y + 0.5) / size.height - 0.5);
    }
  }
}

constexpr double shore = 0.16;
constexpr int ridges = 4;

/// The top of a ridge: folded sines, each finer and fainter than the last.
double get_ridge_height(int ridge, double x) {
  double height = 0;
  for (int octave = 0; octave < 6; ++octave) {
    height +=
        (1 - std::abs(std::sin(x * 2.3 * std::pow(2.13, octave) + 2.4 * ridge + 1.7 * octave))) *
        std::pow(0.47, octave);
  }
  return -0.02 + 0.058 * ridge - height * (0.15 - 0.03 * ridge);
}

Rgb sky(double x, double y) {
  const double from_sun = std::hypot(x - 0.2, y + 0.2);
  const Rgb dusk = mix(mix({0.11, 0.14, 0.42}, {0.82, 0.29, 0.48}, (y + 0.5) / 0.3), {1, 0.68, 0.3},
                       (y + 0.24) / 0.22);
  return mix(mix(dusk, {1, 0.8, 0.45}, 0.9 * std::exp(-5 * from_sun)), {1, 0.97, 0.84},
             (0.075 - from_sun) * 400);
}

}  // namespace

Image paint_landscape(Size size) {
  std::vector<std::array<double, ridges>> tops(size.width);
  for (int x = 0; x < size.width; ++x) {
    for (int ridge = 0; ridge < ridges; ++ridge) {
      tops[x].at(ridge) = get_ridge_height(ridge, (x - size.width / 2.0) / size.height);
    }
  }
  Image image(size.width, size.height, Format::rgb);
  for_each_position(size, [&](int column, int row, double x, double y) {
    // The lake mirrors what is above it, shifted by ripples that grow toward the viewer.
    const double depth = std::max(y - shore, 0.0);
    const double ripple =
        0.07 * depth * std::sin(26 / (depth + 0.1) + 3 * std::sin(5 * x + 40 * depth));
    const double seen_y = y - 2.5 * depth;
    const int seen_column =
        std::clamp(column + static_cast<int>(ripple * size.height), 0, size.width - 1);
    Rgb color = sky(x + ripple, seen_y);
    for (int ridge = 0; ridge < ridges; ++ridge) {
      const double below = seen_y - tops[seen_column].at(ridge);
      const Rgb rock = mix({0.56, 0.27, 0.47}, {0.05, 0.09, 0.2}, ridge / (ridges - 1.0));
      color = mix(color, mix(rock, {0.95, 0.55, 0.45}, 2.2 * below), below * size.height);
    }
    color = mix(color, {0.03, 0.25, 0.42}, depth > 0 ? 0.22 + depth : 0);
    for (int c = 0; c < 3; ++c) {
      image.at<uint8_t>(column, row, c) = static_cast<uint8_t>(std::lround(255 * color.at(c)));
    }
  });
  return image;
}

Image paint_disc(Size size) {
  const double radius = 0.42 * std::min(1.0, 1.0 * size.width / size.height);
  Image disc(size.width, size.height, Format::gray);
  for_each_position(size, [&](int column, int row, double x, double y) {
    disc.at<uint8_t>(column, row) = x * x + y * y < radius * radius ? 255 : 0;
  });
  return disc;
}

Image paint_spotlight(Size size) {
  const double corner = (1 + std::pow(1.0 * size.width / size.height, 2)) / 4;
  Image map(size.width, size.height, Format::gray, Type::f32);
  for_each_position(size, [&](int column, int row, double x, double y) {
    map.at<float>(column, row) =
        static_cast<float>(1.45 * std::exp(-2.6 * (x * x + y * y) / corner));
  });
  return map;
}

void write_text(const ImageView& image, std::string text, const Color& color) {
  constexpr int scale = 2;
  struct Corner {
    float x, y, z;
    uint32_t color;
  };
  // The font is rectangles, at most a few dozen for a letter.
  std::vector<std::array<Corner, 4>> boxes(32 * text.size());
  boxes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, boxes.data(),
                                   static_cast<int>(boxes.size() * sizeof boxes[0])));
  for (const auto& box : boxes) {
    for (int y = scale * static_cast<int>(box[0].y);
         y < std::min(scale * static_cast<int>(box[2].y), image.height()); ++y) {
      for (int x = scale * static_cast<int>(box[0].x);
           x < std::min(scale * static_cast<int>(box[2].x), image.width()); ++x) {
        for (int c = 0; c < 3; ++c) {
          image.at<uint8_t>(x, y, c) = static_cast<uint8_t>(255 * color.at(c));
        }
      }
    }
  }
}

}  // namespace pixlathe::cli
