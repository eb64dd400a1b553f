# One static library that holds the runtime, every kernel and a private Halide runtime.
pixlathe_generate_kernels()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
foreach(api IN ITEMS cuda opencl metal)
  if(NOT api IN_LIST pixlathe_gpu_apis)
    list(FILTER sources EXCLUDE REGEX "/${api}_[a-z]+\\.cpp$")
  endif()
endforeach()
set(pixlathe_halide_binding_sources ${sources})
list(FILTER pixlathe_halide_binding_sources INCLUDE REGEX "/bindings/halide/")
list(REMOVE_ITEM sources ${pixlathe_halide_binding_sources})
set(pixlathe_halide_binding_sources ${pixlathe_halide_binding_sources} PARENT_SCOPE)
file(GLOB headers CONFIGURE_DEPENDS include/pixlathe/*.h)

# Header-only dependencies are copied, so that a cross build sees no other header of this machine.
if("opencl" IN_LIST pixlathe_gpu_apis)
  find_path(PIXLATHE_OPENCL_HEADERS cl_platform.h PATH_SUFFIXES CL REQUIRED NO_CMAKE_FIND_ROOT_PATH
    DOC "The directory of the Khronos OpenCL headers (Debian: opencl-c-headers)")
  file(COPY ${PIXLATHE_OPENCL_HEADERS}/ DESTINATION ${pixlathe_generated}/CL FILES_MATCHING PATTERN *.h)
endif()
if(pixlathe_gpu_apis MATCHES "cuda|opencl")
  find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED NO_CMAKE_FIND_ROOT_PATH
    DOC "The directory of the stb headers (Debian: libstb-dev)")
  file(COPY ${STB_INCLUDE_DIR}/stb_image.h DESTINATION ${pixlathe_generated})
else()
  list(FILTER sources EXCLUDE REGEX "/device_source\\.cpp$")
endif()

# For the library, and for the tests of its layers.
add_library(pixlathe_internals INTERFACE)
# The kernels' headers are generated with their objects.
add_custom_target(pixlathe_kernels DEPENDS ${pixlathe_kernel_sources})
add_dependencies(pixlathe_internals pixlathe_kernels)
target_include_directories(pixlathe_internals INTERFACE . include ../generators)
target_include_directories(pixlathe_internals SYSTEM INTERFACE ${pixlathe_generated} ${pixlathe_halide_include})

add_library(pixlathe STATIC ${sources} ${pixlathe_kernel_sources})
add_library(pixlathe::pixlathe ALIAS pixlathe)
target_sources(pixlathe PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(pixlathe PUBLIC cxx_std_20)
# Taps are computed in doubles, and must be the same with and without fused multiply-add.
target_compile_options(pixlathe PRIVATE -ffp-contract=off)
target_link_libraries(pixlathe PRIVATE $<BUILD_LOCAL_INTERFACE:pixlathe_internals> ${pixlathe_system_libraries})
set_target_properties(pixlathe PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# pixlathe::without_<api> exists for every API, so that a user's project builds on each platform.
foreach(api IN ITEMS cuda opencl metal)
  if(api IN_LIST pixlathe_gpu_apis)
    add_library(pixlathe_without_${api} OBJECT ${pixlathe_generated}/without_${api}.cpp)
    target_link_libraries(pixlathe_without_${api} PRIVATE $<BUILD_LOCAL_INTERFACE:pixlathe_internals>)
    set_target_properties(pixlathe_without_${api} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    add_library(pixlathe_without_${api} INTERFACE)
  endif()
  add_library(pixlathe::without_${api} ALIAS pixlathe_without_${api})
  set_target_properties(pixlathe_without_${api} PROPERTIES EXPORT_NAME without_${api})
endforeach()
