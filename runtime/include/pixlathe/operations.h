/// @file
/// The operations. docs/operations.md has their accuracy and a picture of each.
///
/// Each comes in two forms: one writes into `output`, and one returns a new image, which lives on
/// the input's device if it has one. Outputs have the input's format, type and kind of alpha unless
/// stated. Only select, blend and gain may write over an input. Integer results saturate.
///
/// A call on device images is queued and returns at once; one that touches host memory returns when
/// it is done. Calls from many threads are safe.
#pragma once

#include <array>
#include <optional>

#include "pixlathe/image.h"
#include "pixlathe/kernel.h"

namespace pixlathe {

enum class Rounding : uint8_t {
  nearest,   ///< Ties go up, except in gain, where they go to even.
  truncate,  ///< Toward zero.
};

/// What lies left of the row `abcd`, and likewise on every side.
enum class Border : uint8_t {
  replicate,   ///< `aaa`
  constant,    ///< `kkk`
  reflect,     ///< `cba`
  reflect101,  ///< `dcb`
  wrap,        ///< `bcd`
  valid,       ///< Nothing: the output shrinks by the kernel's size less 1. Only for convolve.
};

/// Non-negative, summing to at most 1.01. They are not normalized.
struct GrayWeights {
  double red;
  double green;
  double blue;
};
constexpr GrayWeights bt709{0.2126, 0.7152, 0.0722};
constexpr GrayWeights bt601{0.299, 0.587, 0.114};  ///< Gives OpenCV's bytes.

struct GrayOptions {
  GrayWeights weights = bt709;
  Rounding rounding = Rounding::nearest;
};

/// `(wr*R + wg*G + wb*B + 16384) >> 15`, with each weight times 32768. A gray input passes through.
/// The output is gray, or gray_alpha to keep the input's alpha, as the returned image does.
void gray(const ImageView& input, const ImageView& output, const GrayOptions& options = {},
          const Target& target = {});
Image gray(const ImageView& input, const GrayOptions& options = {}, const Target& target = {});

struct SelectOptions {
  int threshold = 0;  ///< 0 to 255.
};

/// `mask > threshold ? a : b` for the whole pixel. The mask is gray u8.
void select(const ImageView& a, const ImageView& b, const ImageView& mask, const ImageView& output,
            const SelectOptions& options = {}, const Target& target = {});
Image select(const ImageView& a, const ImageView& b, const ImageView& mask,
             const SelectOptions& options = {}, const Target& target = {});

/// `(a*mask + b*(255 - mask)) / 255`, rounded. Straight-alpha color is weighted by its alpha.
void blend(const ImageView& a, const ImageView& b, const ImageView& mask, const ImageView& output,
           const Target& target = {});
Image blend(const ImageView& a, const ImageView& b, const ImageView& mask,
            const Target& target = {});

struct GainOptions {
  std::optional<ImageView> dark = {};  ///< Of the input's size, format and type.
  std::optional<int> white = {};       ///< The type's maximum by default. Not for f32 images.
  Rounding rounding = Rounding::nearest;
};

/// `clamp((input - dark) * map, 0, white)` on color; alpha is copied, and f32 is not clamped.
/// The map is gray, or has the input's three colors in the input's order. It is f16 or f32, where
/// NaN gives 0, or u8, meaning value / 255.
void gain(const ImageView& input, const ImageView& map, const ImageView& output,
          const GainOptions& options = {}, const Target& target = {});
Image gain(const ImageView& input, const ImageView& map, const GainOptions& options = {},
           const Target& target = {});

struct ConvolveOptions {
  Border border = Border::replicate;
  double border_value = 0;  ///< For Border::constant: a value that a sample can hold.
  double bias = 0;
  Rounding rounding = Rounding::nearest;
  bool float_output = false;  ///< For the form that returns an image.
};

/// Correlation (the kernel is not flipped), anchored at floor(size / 2), plus the bias. Alpha is
/// copied. The output has the input's type, or is f32 in the input's units. For u8 output the
/// absolute weights may sum to at most 4096.
void convolve(const ImageView& input, const Kernel& kernel, const ImageView& output,
              const ConvolveOptions& options = {}, const Target& target = {});
Image convolve(const ImageView& input, const Kernel& kernel, const ConvolveOptions& options = {},
               const Target& target = {});

constexpr double max_sigma = 1000;

/// At least one of `sigma` and `taps` is needed.
struct BlurOptions {
  std::optional<double> sigma = {};  ///< 0 to max_sigma; taps / 4 by default.
  std::optional<int> taps = {};      ///< Odd, to 255: cuts the Gaussian there.
  Border border = Border::replicate;
  double border_value = 0;
  Rounding rounding = Rounding::nearest;
};

/// Gaussian blur, at a cost that stops growing with sigma. Straight-alpha color is weighted by
/// alpha, and is 0 where the output's alpha is.
void blur(const ImageView& input, const ImageView& output, const BlurOptions& options,
          const Target& target = {});
Image blur(const ImageView& input, const BlurOptions& options, const Target& target = {});

/// `output(x, y) = input(x / factor, y / factor)`.
void zoom(const ImageView& input, int factor, const ImageView& output, const Target& target = {});
Image zoom(const ImageView& input, int factor, const Target& target = {});

/// In pixels, from the image's top left corner: pixel (0, 0) is {0, 0, 1, 1}.
struct SourceRectangle {
  double x;
  double y;
  double width;
  double height;

  bool operator==(const SourceRectangle&) const = default;
};

struct ResizeOptions {
  /// The part of the input that fills the output; all of it by default. It lies inside the input,
  /// and the filter also reads the pixels around it, as with Pillow's `box`.
  std::optional<SourceRectangle> source = {};
};

/// Lanczos-3 to the output's size, widened when shrinking. Alpha as in blur().
void resize(const ImageView& input, const ImageView& output, const ResizeOptions& options,
            const Target& target = {});
Image resize(const ImageView& input, Size size, const ResizeOptions& options,
             const Target& target = {});
void resize(const ImageView& input, const ImageView& output, const Target& target = {});
Image resize(const ImageView& input, Size size, const Target& target = {});

/// The largest size of `image`'s shape that fits in `bounds`.
Size fit_inside(Size image, Size bounds);

/// Where an image sits on its canvas: at half the difference in size, rounded down.
struct Placement {
  Size canvas;
  int x = 0;
  int y = 0;

  bool operator==(const Placement&) const = default;
};

/// The placement on the smallest canvas of an aspect that holds the image.
Placement place(Size image, Size aspect);

/// Red, green, blue and straight alpha, each from 0 to 1.
using Color = std::array<double, 4>;

struct SquareOptions {
  Size aspect = {1, 1};        ///< For the form that returns an image.
  Color color = {1, 1, 1, 1};  ///< Neutral for a gray image; opaque for one without alpha.
  bool composite = false;  ///< The image goes over the color by its alpha, instead of replacing it.
};

/// The image, unchanged, on a canvas of one color. `output` is any canvas that holds the image.
Placement square(const ImageView& input, const ImageView& output, const SquareOptions& options = {},
                 const Target& target = {});
Image square(const ImageView& input, const SquareOptions& options = {}, const Target& target = {});

/// Which part of the backdrop shows, along the padded axis.
enum class Anchor : uint8_t { center, start };

struct SquareBlurOptions {
  Size aspect = {1, 1};  ///< For the form that returns an image.
  /// In canvas pixels; taps / 4 if `taps` is given, and otherwise 2.5% of the shorter side.
  std::optional<double> sigma = {};
  std::optional<int> taps = {};
  Anchor anchor = Anchor::center;
  Rounding rounding = Rounding::nearest;
  bool composite =
      false;  ///< The image goes over the backdrop by its alpha, instead of replacing it.
};

/// The image, unchanged, over a backdrop of itself: zoomed by the first whole factor that more than
/// covers the canvas, then blurred.
Placement square_blur(const ImageView& input, const ImageView& output,
                      const SquareBlurOptions& options = {}, const Target& target = {});
Image square_blur(const ImageView& input, const SquareBlurOptions& options = {},
                  const Target& target = {});

}  // namespace pixlathe
