// Images as plain doubles, for the reference and for stating what a test expects.
#pragma once

#include <pixlathe/pixlathe.h>

#include <random>
#include <vector>

namespace pixlathe::test {

using Random = std::mt19937;

struct ReferenceImage {
  ReferenceImage(int width, int height, Format format = Format::gray, Type type = Type::u8,
                 std::vector<double> samples = {});

  /// The samples of any image, wherever it lives.
  static ReferenceImage from_image(const ImageView& image);
  /// Noise over the whole range; for floats, from -1 to 2, with alpha from 0 to 1.
  static ReferenceImage make_noise(Random& random, int width, int height, Format format, Type type);
  static ReferenceImage make_flat(int width, int height, Format format, Type type, double value);

  /// An empty picture of another size, but otherwise alike.
  [[nodiscard]] ReferenceImage make_blank(Size size) const;

  [[nodiscard]] Size size() const { return {width, height}; }
  [[nodiscard]] int channels() const { return channel_count(format); }
  [[nodiscard]] double full_scale() const;
  [[nodiscard]] bool is_alpha(int c) const { return has_alpha(format) && c == channels() - 1; }
  [[nodiscard]] bool is_x(int c) const { return format >= Format::rgbx && c == 3; }
  [[nodiscard]] bool has_straight_alpha() const { return has_alpha(format) && !premultiplied; }

  double& at(int x, int y, int c = 0) { return samples[index(x, y, c)]; }
  [[nodiscard]] double at(int x, int y, int c = 0) const { return samples[index(x, y, c)]; }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        for (int c = 0; c < channels(); ++c) {
          visit(x, y, c);
        }
      }
    }
  }

  /// Writes the samples into a host view of the same shape.
  void store(const ImageView& view) const;
  [[nodiscard]] Image to_image() const;

  int width;
  int height;
  Format format;
  Type type;
  bool premultiplied = false;
  std::vector<double> samples;

 private:
  [[nodiscard]] size_t index(int x, int y, int c) const {
    return (static_cast<size_t>(y) * width + x) * channels() + c;
  }
};

inline int sample_integer(Random& random, int low, int high) {
  return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

inline double sample_real(Random& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random()) / Random::max();
}

template <typename T>
T sample_choice(Random& random, std::initializer_list<T> choices) {
  return *(choices.begin() + random() % choices.size());
}

}  // namespace pixlathe::test
