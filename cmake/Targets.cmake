# The one list of targets, and the setting that chooses among them.

# Name, then Halide target. Among CPU targets the later is the better.
set(pixlathe_known_targets
  x86-64=x86-64
  avx2=x86-64-sse41-avx-avx2-f16c-fma
  avx512=x86-64-sse41-avx-avx2-f16c-fma-avx512-avx512_skylake
  arm64=arm-64
  cuda=cuda-cuda_capability_61
  opencl=opencl
  metal=metal)

if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  set(processor ${CMAKE_OSX_ARCHITECTURES})
else()
  set(processor ${CMAKE_SYSTEM_PROCESSOR})
endif()
if(processor MATCHES "^(aarch64|arm64)$")
  set(pixlathe_arch arm-64)
  set(default_targets arm64)
else()
  set(pixlathe_arch x86-64)
  set(default_targets x86-64 avx2 avx512)
endif()
if(APPLE)
  set(pixlathe_os osx)
  list(APPEND default_targets metal)
else()
  set(pixlathe_os linux)
  list(APPEND default_targets cuda opencl)
endif()

set(PIXLATHE_TARGETS "${default_targets}" CACHE STRING
    "Targets to generate: names, Halide target strings, or NAME=STRING; better CPU targets last")

# The words of a Halide target string. Features are read from Halide's own header.
file(STRINGS ${pixlathe_halide_include}/HalideRuntime.h features REGEX "^ *halide_target_feature_")
list(TRANSFORM features REPLACE "^ *halide_target_feature_([a-z0-9_]+).*" "\\1")
list(FILTER features INCLUDE REGEX "^[a-z0-9_]+$")
list(TRANSFORM features REPLACE "_?([0-9]+)" "_?\\1")
list(JOIN features "|" features)
set(pixlathe_target_words
    "^(host|x86|arm|powerpc|riscv|wasm|hexagon|32|64|linux|osx|tune_.+|vector_bits_[0-9]+|${features})$")

# Sets pixlathe_targets to the chosen targets' identifiers, and for each of them
# pixlathe_name_<id>, pixlathe_halide_<id> (a full Halide target) and pixlathe_api_<id>.
set(pixlathe_targets "")
foreach(entry IN LISTS PIXLATHE_TARGETS)
  foreach(known IN LISTS pixlathe_known_targets)
    if(known MATCHES "^([^=]+)=" AND CMAKE_MATCH_1 STREQUAL entry)
      set(entry ${known})
    endif()
  endforeach()
  if(entry MATCHES "^([^=]+)=(.+)$")
    set(name ${CMAKE_MATCH_1})
    set(halide ${CMAKE_MATCH_2})
  else()
    set(name ${entry})
    set(halide ${entry})
  endif()

  string(REPLACE - ";" words ${halide})
  list(FILTER words EXCLUDE REGEX "${pixlathe_target_words}")
  if(words)
    list(TRANSFORM pixlathe_known_targets REPLACE "=.*" "" OUTPUT_VARIABLE names)
    list(JOIN names ", " names)
    message(FATAL_ERROR "PIXLATHE_TARGETS: '${name}' is neither one of ${names}, nor a Halide "
                        "target: Halide does not know '${words}'.")
  endif()
  if(halide MATCHES "(^|-)(vulkan|webgpu|d3d12compute|hvx)")
    message(FATAL_ERROR "PIXLATHE_TARGETS: '${name}' needs ${CMAKE_MATCH_2}, which pixlathe cannot "
                        "run. It runs CPU, CUDA, OpenCL and Metal targets.")
  endif()
  if(halide MATCHES "^(x86|arm|powerpc|riscv|wasm|hexagon)-(32|64)" AND NOT halide MATCHES "^${pixlathe_arch}")
    message(FATAL_ERROR "PIXLATHE_TARGETS: '${name}' is not for ${pixlathe_arch}, which this "
                        "compiler builds for. Cross-compile with a toolchain file.")
  elseif(NOT halide MATCHES "^(${pixlathe_arch}|host)")
    string(PREPEND halide ${pixlathe_arch}-)
  endif()
  if(NOT halide MATCHES "^host|-${pixlathe_os}")
    string(REPLACE ${pixlathe_arch} ${pixlathe_arch}-${pixlathe_os} halide ${halide})
  endif()

  string(MAKE_C_IDENTIFIER ${name} id)
  list(APPEND pixlathe_targets ${id})
  set(pixlathe_name_${id} ${name})
  set(pixlathe_halide_${id} ${halide})
  set(pixlathe_api_${id} cpu)
  if(halide MATCHES "-(cuda|opencl|metal)(-|$)")
    set(pixlathe_api_${id} ${CMAKE_MATCH_1})
  endif()
  list(APPEND pixlathe_apis ${pixlathe_api_${id}})
endforeach()

# One runtime serves every target, so it has each GPU API and no CPU feature.
set(pixlathe_gpu_apis ${pixlathe_apis})
list(REMOVE_DUPLICATES pixlathe_gpu_apis)
list(REMOVE_ITEM pixlathe_gpu_apis cpu)
string(JOIN - pixlathe_runtime_target ${pixlathe_arch} ${pixlathe_os} ${pixlathe_gpu_apis})

set(pixlathe_system_libraries pthread ${CMAKE_DL_LIBS})
if("metal" IN_LIST pixlathe_apis)
  if(NOT APPLE)
    message(FATAL_ERROR "PIXLATHE_TARGETS: Metal needs a build for macOS. See docs/regenerating.md.")
  endif()
  list(APPEND pixlathe_system_libraries "-framework Metal" "-framework Foundation" objc)
endif()

if(NOT "cpu" IN_LIST pixlathe_apis)
  message(FATAL_ERROR "PIXLATHE_TARGETS needs a CPU target, such as ${default_targets}")
endif()
