#include "workload.h"

#include <pixlathe/pixlathe.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cases.h"

namespace pixlathe::bench {
namespace {

/// Packed noise. Floats are from 0 to 1, and f16, which is for gain maps, from 0.5 to 2.
Image make_noise(Size size, Format format, Type type, uint64_t seed) {
  Image image(size.width, size.height, format, type);
  const auto words = static_cast<size_t>(image.strides().row * size.height) / sample_bytes(type);
  const auto fill = [&]<typename T>(T* samples, const auto& from_bits) {
    for (T& sample : std::span(samples, words)) {
      seed = seed * 6364136223846793005U + 1442695040888963407U;
      sample = static_cast<T>(from_bits(seed >> 48));
    }
  };
  if (type == Type::f32) {
    fill(static_cast<float*>(image.data()),
         [](uint64_t bits) { return static_cast<float>(bits) / 65535; });
  } else if (type == Type::u8) {
    fill(static_cast<uint8_t*>(image.data()), std::identity());
  } else {
    fill(static_cast<uint16_t*>(image.data()),
         [&](uint64_t bits) { return type == Type::f16 ? 0x3800 + bits % 0x800 : bits; });
  }
  return image;
}

Call make_call(const BenchmarkCase& benchmark_case, const std::vector<ImageView>& in,
               const ImageView& out, const Target& target) {
  const std::optional<int> taps =
      benchmark_case.taps > 0 ? std::optional(benchmark_case.taps) : std::nullopt;
  const std::optional<double> sigma =
      benchmark_case.sigma > 0 ? std::optional(benchmark_case.sigma) : std::nullopt;
  const Border border = benchmark_case.border;
  if (benchmark_case.operation == "convolve") {
    const Kernel kernel(benchmark_case.taps, benchmark_case.taps, benchmark_case.make_weights());
    return [=] { convolve(in[0], kernel, out, {.border = border}, target); };
  }
  const std::map<std::string, Call> calls{
      {"gray", [=] { gray(in[0], out, {bt601}, target); }},
      {"gain", [=] { gain(in[0], in[1], out, {}, target); }},
      {"select", [=] { select(in[0], in[1], in[2], out, {127}, target); }},
      {"blend", [=] { blend(in[0], in[1], in[2], out, target); }},
      {"blur", [=] { blur(in[0], out, {sigma, taps, border}, target); }},
      {"zoom", [=] { zoom(in[0], 2, out, target); }},
      {"resize", [=] { resize(in[0], out, target); }},
      {"square", [=] { square(in[0], out, {}, target); }},
      {"square-blur", [=] { square_blur(in[0], out, {.sigma = sigma, .taps = taps}, target); }}};
  return calls.at(benchmark_case.operation);
}

}  // namespace

Workload::Workload(const BenchmarkCase& benchmark_case, const Target& target,
                   const Workload* original) {
  const auto add_input = [&](Format format, Type type) {
    const ImageView view = allocate(benchmark_case, benchmark_case.size, format, type, target);
    if (original != nullptr) {
      copy(original->inputs()[inputs_.size()], view);
    } else {
      copy(make_noise(benchmark_case.size, format, type, inputs_.size())
               .premultiplied(view.is_premultiplied()),
           view);
    }
    inputs_.push_back(view);
  };
  add_input(benchmark_case.format, benchmark_case.type);
  if (benchmark_case.operation == "gain") {
    add_input(Format::gray, Type::f16);
  } else if (benchmark_case.operation == "select" || benchmark_case.operation == "blend") {
    add_input(benchmark_case.format, benchmark_case.type);
    add_input(Format::gray, Type::u8);
  }
  output_ = allocate(benchmark_case, benchmark_case.get_output_size(),
                     benchmark_case.get_output_format(), benchmark_case.type, target);
  call_ = make_call(benchmark_case, inputs_, *output_, target);
}

ImageView Workload::allocate(const BenchmarkCase& benchmark_case, Size size, Format format,
                             Type type, const Target& target) {
  const int margin = benchmark_case.layout == Layout::region ? 3 : 0;
  const Image& image =
      memory_.emplace_back(size.width + 2 * margin, size.height + margin, format, type, target);
  ImageView view = image.region(margin, margin, size.width, size.height);
  if (benchmark_case.layout == Layout::dense || benchmark_case.layout == Layout::planar) {
    view = ImageView(image.data(), size.width, size.height, format, type);
    view = benchmark_case.layout == Layout::planar ? view.planar() : view;
    view = target.is_device() ? view.on(target) : view;
  }
  // The peers filter channels independently, which is right for premultiplied alpha.
  return view.premultiplied(!benchmark_case.straight_alpha);
}

size_t Workload::bytes() const {
  const auto count_view_bytes = [](const ImageView& view) {
    return static_cast<size_t>(view.width()) * view.height() * view.channels() *
           sample_bytes(view.type());
  };
  size_t total = count_view_bytes(*output_);
  for (const ImageView& input : inputs_) {
    total += count_view_bytes(input);
  }
  return total;
}

double find_largest_difference(const ImageView& a, const ImageView& b) {
  const auto scan = [&]<typename T>(T full_scale) {
    double largest = 0;
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        for (int c = 0; c < colour_count(a.format()); ++c) {
          largest =
              std::max(largest, std::abs(static_cast<double>(a.at<T>(x, y, c)) - b.at<T>(x, y, c)));
        }
      }
    }
    return largest / full_scale;
  };
  if (a.type() == Type::f32) {
    return scan(1.0F);
  }
  return a.type() == Type::u8 ? scan(uint8_t{UINT8_MAX}) : scan(uint16_t{UINT16_MAX});
}

}  // namespace pixlathe::bench
