// Peers for the operations that NPP lacks. They take RGB images.
#include <cuda_fp16.h>

#include "npp_peer.h"

namespace pixlathe::bench {
namespace {

struct Plane {
  explicit Plane(const ImageView& view)
      : base(static_cast<char*>(view.data())), pitch(view.strides().row) {}

  template <typename T>
  __device__ T* row(unsigned y) const {
    return reinterpret_cast<T*>(base + y * pitch);
  }

  char* base;
  ptrdiff_t pitch;
};

template <typename T>
__device__ T to_sample(float value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return static_cast<T>(min(__float2uint_rn(value), static_cast<unsigned>(T(-1))));
  }
}

template <typename T>
__global__ void gain_kernel(Plane input, Plane map, Plane output, unsigned width) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) {
    const float gain = map.row<__half>(blockIdx.y)[x];
    for (unsigned i = 3 * x; i < 3 * x + 3; ++i) {
      output.row<T>(blockIdx.y)[i] = to_sample<T>(input.row<T>(blockIdx.y)[i] * gain);
    }
  }
}

template <typename T>
__global__ void blend_kernel(Plane a, Plane b, Plane mask, Plane output, unsigned width) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) {
    const float share = mask.row<uint8_t>(blockIdx.y)[x] * (1 / 255.0F);
    for (unsigned i = 3 * x; i < 3 * x + 3; ++i) {
      output.row<T>(blockIdx.y)[i] =
          to_sample<T>(a.row<T>(blockIdx.y)[i] * share + b.row<T>(blockIdx.y)[i] * (1 - share));
    }
  }
}

constexpr unsigned threads = 256;

dim3 grid_for(const ImageView& image) {
  return {(image.width() + threads - 1) / threads, static_cast<unsigned>(image.height())};
}

template <typename Kernel>
Kernel* select_by_type(Type type, Kernel* u8, Kernel* u16, Kernel* f32) {
  return type == Type::u8 ? u8 : type == Type::u16 ? u16 : f32;
}

}  // namespace

void run_plain_gain(const Workload& work) {
  const ImageView& output = work.output();
  select_by_type(output.type(), gain_kernel<uint8_t>, gain_kernel<uint16_t>,
                 gain_kernel<float>)<<<grid_for(output), threads>>>(
      Plane(work.inputs()[0]), Plane(work.inputs()[1]), Plane(output), output.width());
}

void run_plain_blend(const Workload& work) {
  const ImageView& output = work.output();
  select_by_type(output.type(), blend_kernel<uint8_t>, blend_kernel<uint16_t>,
                 blend_kernel<float>)<<<grid_for(output), threads>>>(
      Plane(work.inputs()[0]), Plane(work.inputs()[1]), Plane(work.inputs()[2]), Plane(output),
      output.width());
}

}  // namespace pixlathe::bench
