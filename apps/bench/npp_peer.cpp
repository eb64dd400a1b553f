#include "npp_peer.h"

#include <npp.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace pixlathe::bench {
namespace {

/// NPP names a function for each type and channel count; these are the ones that goal cases have.
#define NPP_GRAY_OR_RGB(image, name, suffix, ...)                            \
  ((image).channels() == 1 ? name##_C1##suffix##_Ctx(__VA_ARGS__, context()) \
                           : name##_C3##suffix##_Ctx(__VA_ARGS__, context()))
#define NPP_BY_LAYOUT(image, bytes, shorts, floats, suffix, ...)                            \
  check((image).type() == Type::u16   ? shorts##_C3##suffix##_Ctx(__VA_ARGS__, context())   \
        : (image).type() == Type::f32 ? NPP_GRAY_OR_RGB(image, floats, suffix, __VA_ARGS__) \
        : (image).channels() == 4     ? bytes##_C4##suffix##_Ctx(__VA_ARGS__, context())    \
                                      : NPP_GRAY_OR_RGB(image, bytes, suffix, __VA_ARGS__))
#define NPP(image, name, suffix, ...) \
  NPP_BY_LAYOUT(image, name##_8u, name##_16u, name##_32f, suffix, __VA_ARGS__)
/// For the filters whose integer forms need "32f" in their name to take float taps.
#define NPP_FILTER(image, name, ...) \
  NPP_BY_LAYOUT(image, name##32f_8u, name##32f_16u, name##_32f, R, __VA_ARGS__)

/// Becomes whichever pointer the chosen function takes.
struct Address {
  void* value;

  template <typename T>
  operator T*() const {
    return static_cast<T*>(value);
  }
};

/// White, as the sample or the pixel that the chosen function takes.
struct White {
  operator Npp32f() const { return 1; }

  template <typename T>
  operator const T*() const {
    static constexpr T full = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;
    static constexpr std::array<T, 4> pixel{full, full, full, full};
    return pixel.data();
  }
};

Address at(const ImageView& image) { return {image.data()}; }
int step(const ImageView& image) { return static_cast<int>(image.strides().row); }
NppiSize size(const ImageView& image) { return {image.width(), image.height()}; }
NppiRect whole(const ImageView& image) { return {0, 0, image.width(), image.height()}; }

void check(NppStatus status) {
  if (status < 0) {
    throw std::runtime_error("NPP failed with status " + std::to_string(status));
  }
}

const NppStreamContext& context() {
  static const NppStreamContext made = [] {
    cudaDeviceProp device{};
    cudaGetDeviceProperties(&device, 0);
    return NppStreamContext{nullptr,
                            0,
                            device.multiProcessorCount,
                            device.maxThreadsPerMultiProcessor,
                            device.maxThreadsPerBlock,
                            device.sharedMemPerBlock,
                            device.major,
                            device.minor,
                            0,
                            0};
  }();
  return made;
}

/// NPP convolves, so its taps run backwards.
Image upload_taps(const std::vector<double>& taps, const Target& target) {
  const std::vector<float> reversed(taps.rbegin(), taps.rend());
  return upload(ImageView(reversed.data(), static_cast<int>(reversed.size()), 1, Format::gray),
                target);
}

Image upload_gaussian_taps(const BenchmarkCase& benchmark_case, const Target& target) {
  std::vector<double> taps;
  for (int k = -benchmark_case.get_blur_taps() / 2; k <= benchmark_case.get_blur_taps() / 2; ++k) {
    taps.push_back(std::exp(-0.5 * std::pow(k / benchmark_case.get_blur_sigma(), 2)));
  }
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  std::ranges::transform(taps, taps.begin(), [&](double tap) { return tap / sum; });
  return upload_taps(taps, target);
}

void copy_image(const ImageView& from, const ImageView& to) {
  NPP(from, nppiCopy, R, at(from), step(from), at(to), step(to), size(to));
}

void resize_image(const ImageView& from, const ImageView& to, int how) {
  NPP(from, nppiResize, R, at(from), step(from), size(from), whole(from), at(to), step(to),
      size(to), whole(to), how);
}

/// Blurs the part of `from` that starts at `corner`, through a scratch image as high as `from`.
void blur_separably(const ImageView& from, NppiPoint corner, const ImageView& scratch,
                    const ImageView& to, const Image& taps) {
  const ImageView rows = from.region(corner.x, 0, to.width(), from.height());
  const ImageView columns = scratch.region(0, corner.y, to.width(), to.height());
  NPP_FILTER(from, nppiFilterRowBorder, at(rows), step(from), size(from), NppiPoint{corner.x, 0},
             at(scratch), step(scratch), size(rows), at(taps), taps.width(), taps.width() / 2,
             NPP_BORDER_REPLICATE);
  NPP_FILTER(from, nppiFilterColumnBorder, at(columns), step(scratch), size(rows),
             NppiPoint{0, corner.y}, at(to), step(to), size(to), at(taps), taps.width(),
             taps.width() / 2, NPP_BORDER_REPLICATE);
}

NppPeer make_blur_peer(const BenchmarkCase& benchmark_case, const Target& target) {
  const Image taps = upload_gaussian_taps(benchmark_case, target);
  const Image scratch(benchmark_case.size.width, benchmark_case.size.height, benchmark_case.format,
                      benchmark_case.type, target);
  NppPeer peer{{[=](const Workload& work) {
    blur_separably(work.inputs()[0], {}, scratch, work.output(), taps);
  }}};
  if (benchmark_case.taps > 0) {
    peer.variants.emplace_back([=](const Workload& work) {
      const ImageView& in = work.inputs()[0];
      NPP(in, nppiFilterGaussAdvancedBorder, R, at(in), step(in), size(in), NppiPoint{},
          at(work.output()), step(work.output()), size(in), taps.width(), at(taps),
          NPP_BORDER_REPLICATE);
    });
  }
  return peer;
}

/// For a landscape image: zooms and blurs only what the two strips show.
NppPeer make_square_blur_peer(const BenchmarkCase& benchmark_case, const Target& target) {
  const Image taps = upload_gaussian_taps(benchmark_case, target);
  const int side = benchmark_case.size.width;
  const int zoom = side / benchmark_case.size.height + 1;
  const int before = (side - benchmark_case.size.height) / 2;
  const Image big(side * zoom, benchmark_case.size.height * zoom, benchmark_case.format,
                  benchmark_case.type, target);
  const Image scratch(side, big.height(), benchmark_case.format, benchmark_case.type, target);
  return {
      {[=](const Workload& work) {
        const ImageView& photo = work.inputs()[0];
        const auto needed = [&](int start, int length, int size) {
          const int shown = (size * zoom - side) / 2 + start;
          const int first = std::max((shown - taps.width() / 2) / zoom, 0);
          return std::array{first,
                            std::min((shown + length + taps.width() / 2) / zoom + 1, size) - first,
                            shown - first * zoom};
        };
        for (const auto& [top, height] :
             {std::pair{0, before}, {before + photo.height(), side - before - photo.height()}}) {
          const auto [x, width, corner_x] = needed(0, side, photo.width());
          const auto [y, rows, corner_y] = needed(top, height, photo.height());
          const ImageView zoomed = big.region(0, 0, width * zoom, rows * zoom);
          resize_image(photo.region(x, y, width, rows), zoomed, NPPI_INTER_NN);
          blur_separably(zoomed, {corner_x, corner_y}, scratch,
                         work.output().region(0, top, side, height), taps);
        }
        copy_image(photo, work.output().region(0, before, side, photo.height()));
      }},
      false};
}

void make_gray_peer(const Workload& work) {
  const ImageView& in = work.inputs()[0];
  const auto call = [&](auto* function) {
    check(function(at(in), step(in), at(work.output()), step(work.output()), size(in), context()));
  };
  if (in.type() == Type::f32) {
    call(nppiRGBToGray_32f_C3C1R_Ctx);
  } else {
    in.type() == Type::u8 ? call(nppiRGBToGray_8u_C3C1R_Ctx) : call(nppiRGBToGray_16u_C3C1R_Ctx);
  }
}

void select_peer(const Workload& work) {
  const auto& in = work.inputs();
  copy_image(in[1], work.output());
  NPP(in[0], nppiCopy, MR, at(in[0]), step(in[0]), at(work.output()), step(work.output()),
      size(in[0]), at(in[2]), step(in[2]));
}

void make_square_peer(const Workload& work) {
  const ImageView& in = work.inputs()[0];
  const ImageView& out = work.output();
  NPP(in, nppiCopyConstBorder, R, at(in), step(in), size(in), at(out), step(out), size(out),
      (out.height() - in.height()) / 2, (out.width() - in.width()) / 2, White());
}

}  // namespace

NppPeer make_npp_peer(const BenchmarkCase& benchmark_case, const Target& target) {
  const std::string& operation = benchmark_case.operation;
  if (operation == "convolve") {
    return {{[taps = upload_taps(benchmark_case.make_weights(), target),
              side = benchmark_case.taps](const Workload& work) {
      const ImageView& in = work.inputs()[0];
      NPP_FILTER(in, nppiFilterBorder, at(in), step(in), size(in), NppiPoint{}, at(work.output()),
                 step(work.output()), size(in), at(taps), NppiSize{side, side},
                 NppiPoint{side / 2, side / 2}, NPP_BORDER_REPLICATE);
    }}};
  }
  if (operation.ends_with("blur")) {
    return operation == "blur" ? make_blur_peer(benchmark_case, target)
                               : make_square_blur_peer(benchmark_case, target);
  }
  if (operation == "zoom" || operation == "resize") {
    const int how = operation == "zoom" ? NPPI_INTER_NN : NPPI_INTER_LANCZOS;
    return {{[how](const Workload& work) { resize_image(work.inputs()[0], work.output(), how); }},
            false};
  }
  // NPP's mask has no threshold, so it selects other pixels.
  const std::map<std::string, NppPeer> simple{{"gray", {{make_gray_peer}}},
                                              {"gain", {{run_plain_gain}}},
                                              {"blend", {{run_plain_blend}}},
                                              {"select", {{select_peer}, false}},
                                              {"square", {{make_square_peer}}}};
  return simple.at(operation);
}

std::string get_npp_version() {
  const NppLibraryVersion* version = nppGetLibVersion();
  return "NPP " + std::to_string(version->major) + "." + std::to_string(version->minor);
}

}  // namespace pixlathe::bench
