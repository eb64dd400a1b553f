#include "schedule/pointwise.h"

#include <Halide.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "lowering/machine.h"
#include "lowering/word_lanes.h"
#include "schedule/cpu/runs.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

Pointwise::Pointwise(const Halide::Target& target, const OutputRows& output, int channels,
                     Type narrowest, Granule granule)
    : output_(output),
      channels_(channels),
      granule_(granule),
      step_(channels * get_vector_bytes(target) / narrowest.bytes()) {
  if (is_gpu(target)) {
    // One 16-byte store for each thread fills whole memory sectors, and a tile of whole RGB pixels
    // does not. A tile also holds at least a word of every buffer.
    const int samples = 16 / output.type.bytes();
    const int pixels = std::max(4 / narrowest.bytes(), samples / (channels == 3 ? 1 : channels));
    step_ = channels == 3 && granule == Granule::sample ? samples : pixels * channels;
    tiles_.emplace(output, GpuTiles::Shape{step_, 1, 128, 1});
  }
}

Func Pointwise::load(const Rows& input, const Expr& x, int width, const Expr& is_enabled) const {
  return load_window(
      input,
      {.x = x,
       .y = tiles_->get_y(),
       .width = width,
       .rows = 1,
       .is_needed = is_enabled && tiles_->is_needed(),
       .has_rows = is_enabled,
       .edge = [&](const Expr& i, const Expr& y) { return input.load_clamped(i, y); },
       .may_be_aligned = step_ % channels_ == 0 || width == step_},
      tiles_->get_thread_level());
}

Samples Pointwise::read(const Rows& input, int channels, const Expr& is_enabled) {
  if (!tiles_) {
    return [input, y = y_](const Expr& i) { return input.load_in_bounds(i, y); };
  }
  const int width = step_ * channels / channels_;
  const Func window =
      load(input, (block_x * tiles_->get_shape().across + thread) * width, width, is_enabled);
  return [window](const Expr& i) -> Expr { return get_thread_element(window, i, 0); };
}

Samples Pointwise::read_per_pixel(const Rows& input, const Samples& decode) {
  if (!tiles_ && granule_ == Granule::sample) {
    // A vector decodes each of its pixels once, and then spreads them.
    return [this, decode, pixel = read(input, 1)](const Expr& i) {
      if (!vector_.defined()) {
        return decode(pixel(i / channels_));
      }
      const Expr x = vector_ / channels_ + (i - vector_) % (step_ / channels_);
      return shuffle_lanes(decode(pixel(x)), step_, [&](int lane) { return lane / channels_; });
    };
  }
  if (step_ % channels_ == 0) {
    return [=, pixel = read(input, 1), channels = channels_](const Expr& i) {
      return decode(pixel(i / channels));
    };
  }
  // The tile starts on any channel, so a sample belongs to one of two pixels.
  const int per_word = get_samples_per_word(input.get_type());
  const int pixels = (step_ + 1) / channels_ + 1;
  const Func window = load(input, tiles_->get_x() / channels_,
                           (pixels + per_word - 1) / per_word * per_word, make_boolean(true));
  return [=, channel = tiles_->get_x() % channels_, channels = channels_](const Expr& i) {
    return select(channel + i % channels < channels,
                  decode(get_thread_element(window, i / channels, 0)),
                  decode(get_thread_element(window, (i + channels - 1) / channels, 0)));
  };
}

void Pointwise::write(const Samples& formula, const std::vector<Expr>& common_cases) {
  if (tiles_) {
    tiles_->store(formula(u));
  } else {
    output_.leave_undefined(y_);
    write_run(output_, y_, 0, output_.get_length(), step_,
              [&](const Expr& first, const Expr& lane, bool is_vector) {
                vector_ = is_vector ? first : Expr();
                return Run{formula(first + lane)};
              });
  }
  for (const Expr& common_case : common_cases) {
    output_.func.update(0).specialize(common_case);
  }
}

void Pointwise::write_pixels(const std::function<Expr(const Expr& x, int c)>& formula) {
  // Halide turns the remainder into one vector for each channel, and interleaves those.
  write([&](const Expr& i) {
    std::vector<Expr> values;
    values.reserve(channels_);
    for (int c = 0; c < channels_; ++c) {
      values.push_back(formula(i / channels_, c));
    }
    return mux(i % channels_, values);
  });
}

}  // namespace pixlathe::generators
