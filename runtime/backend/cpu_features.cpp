// Halide's own check ignores whether the OS saves the wide registers; the compiler's does not.
#include "backend/cpu_features.h"

#include <string>
#include <string_view>
#include <vector>

namespace pixlathe::detail {
namespace {

struct Feature {
  std::string_view name;  ///< As Halide spells it.
  bool is_present;
};

#ifdef __x86_64__
std::vector<Feature> detect_features() {
  __builtin_cpu_init();
  // Halide compiles `avx2` for Haswell, and each AVX-512 level with those before it.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 =
      avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd");
  const bool skylake = avx512 && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  const bool cannonlake =
      skylake && __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma");
  const bool zen4 =
      cannonlake && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bf16");
  const bool avx512_vnni = zen4 && __builtin_cpu_supports("avxvnni");
  return {{"sse41", __builtin_cpu_supports("sse4.1") != 0},
          {"avx", __builtin_cpu_supports("avx") != 0},
          {"avx2", avx2},
          {"fma", __builtin_cpu_supports("fma") != 0},
          {"f16c", avx2},
          {"avx512", avx512},
          {"avx512_knl", false},
          {"avx512_skylake", skylake},
          {"avx512_cannonlake", cannonlake},
          {"avx512_zen4", zen4},
          {"avx512_zen5", avx512_vnni && __builtin_cpu_supports("avx512vp2intersect")},
          {"avx512_sapphirerapids", avx512_vnni && __builtin_cpu_is("intel")}};
}
#else
/// Arm features beyond NEON are not checked at run time.
std::vector<Feature> detect_features() { return {}; }
#endif

}  // namespace

std::string find_missing_cpu_feature(std::string_view halide_target) {
  const std::string words = std::string(halide_target) + "-";
  for (const auto& [name, is_present] : detect_features()) {
    if (!is_present && words.find("-" + std::string(name) + "-") != std::string::npos) {
      return std::string(name);
    }
  }
  return {};
}

}  // namespace pixlathe::detail
