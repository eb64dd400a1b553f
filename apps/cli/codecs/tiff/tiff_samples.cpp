#include "codecs/tiff/tiff_samples.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/errors.h"
#include "base/format_text.h"

namespace pixlathe::cli {
namespace {

/// Sets each sample of `output` to `decode(stored sample, band)`.
template <typename Stored, typename Decode>
void unpack_block(const SampleBlock& block, const ImageView& output, const Decode& decode) {
  for (int y = 0; y < output.height(); ++y) {
    const uint8_t* position = block.data + y * block.row_bytes;
    for (int x = 0; x < output.width(); ++x) {
      for (int c = 0; c < output.channels(); ++c, position += sizeof(Stored)) {
        Stored sample{};
        std::memcpy(&sample, position, sizeof sample);
        output.at<float>(x, y, c) = static_cast<float>(decode(sample, block.first_band + c));
      }
    }
  }
}

}  // namespace

void DoubleNarrower::narrow_block(const SampleBlock& block, const ImageView& output) {
  unpack_block<double>(block, output, [this](double sample, int /*band*/) {
    if (std::isfinite(sample)) {
      lowest_ = std::min(lowest_, sample);
      highest_ = std::max(highest_, sample);
      largest_error_ = std::max(largest_error_, std::abs(sample - static_cast<float>(sample)));
    }
    return sample;
  });
}

void DoubleNarrower::check_rounding() const {
  if (std::isinf(largest_error_) ||
      (highest_ > lowest_ && largest_error_ > 1e-4 * (highest_ - lowest_))) {
    throw FileError(format_text(
        "its 64-bit floats run from {} to {}, and 32-bit ones would change them by up to {:.3g}; "
        "subtract their offset or scale them first",
        lowest_, highest_, largest_error_));
  }
}

void unpack_lab_block(const SampleBlock& block, Type stored, bool has_signed_chroma,
                      const ImageView& output) {
  const double full_scale = get_full_scale(stored);
  const int half = (static_cast<int>(full_scale) + 1) / 2;
  // ICC's 16-bit encoding ends at 0xFF00.
  const double full_lightness = stored == Type::u16 && !has_signed_chroma ? 0xFF00 : full_scale;
  const auto decode = [&](int sample, int band) {
    if (band == 1 || band == 2) {
      return ((has_signed_chroma ? sample ^ half : sample) - half) * 128.0 / half;
    }
    return band == 0 ? sample * 100 / full_lightness : sample / full_scale;
  };
  stored == Type::u8 ? unpack_block<uint8_t>(block, output, decode)
                     : unpack_block<uint16_t>(block, output, decode);
}

}  // namespace pixlathe::cli
