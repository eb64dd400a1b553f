# The generator executables. They run on the build machine, so a cross build borrows those of a
# native one (see cmake/Generators.cmake).
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/FindOrFetchHalide.cmake)
find_package(ZLIB REQUIRED)

# The formulas, schedules and lowering passes that pixlathe's generators, and a user's own, link.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS algorithm/*.cpp lowering/*.cpp schedule/*.cpp)
list(FILTER sources EXCLUDE REGEX "/compile_kernel.cpp$")
add_library(pixlathe_generator_support STATIC ${sources})
add_library(pixlathe::generator_support ALIAS pixlathe_generator_support)
target_include_directories(pixlathe_generator_support PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_compile_features(pixlathe_generator_support PUBLIC cxx_std_23)
target_link_libraries(pixlathe_generator_support PUBLIC Halide::Halide)
# The time goes into libHalide, so optimizing the generators would only slow the build.
target_compile_options(pixlathe_generator_support PUBLIC -O0)
target_precompile_headers(pixlathe_generator_support PRIVATE <Halide.h>)

add_library(pixlathe_kernel_main OBJECT lowering/compile_kernel.cpp)
target_link_libraries(pixlathe_kernel_main PUBLIC pixlathe_generator_support ZLIB::ZLIB)

add_executable(generate_entry_points entry_points.cpp)
target_link_libraries(generate_entry_points PRIVATE pixlathe_generator_support Halide::Generator)
set(halide_users pixlathe_kernel_main generate_entry_points)

# One executable for each file, so that an edit regenerates only that kernel.
file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(generate_${name} ${source})
  target_link_libraries(generate_${name} PRIVATE pixlathe_kernel_main)
  list(APPEND halide_users generate_${name})
endforeach()
foreach(target IN LISTS halide_users)
  target_precompile_headers(${target} REUSE_FROM pixlathe_generator_support)
endforeach()

add_executable(rename_runtime_symbols tools/rename_runtime_symbols.cpp)
target_compile_features(rename_runtime_symbols PRIVATE cxx_std_23)

# What a build needs of Halide besides these tools, kept where a cross build can find it too.
get_target_property(halide_include Halide::Runtime HEADER_DIRS)
file(GLOB halide_headers ${halide_include}/HalideRuntime*.h ${halide_include}/HalideBuffer.h)
find_file(halide_license LICENSE.txt PATHS ${halide_include}/../share/doc/Halide ${halide_include}/..
  NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(COPY ${halide_headers} ${halide_license} DESTINATION include)

# A precompiled header is shared only between targets that agree on position-independent code.
set_target_properties(pixlathe_generator_support rename_runtime_symbols ${halide_users} PROPERTIES
  POSITION_INDEPENDENT_CODE OFF
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
