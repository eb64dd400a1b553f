# The generated libraries: for each target, the operations as C functions over halide_buffer_t.

# Function name, generator in generators/entry_points.cpp, parameters.
set(pixlathe_entry_points
  "gray gray"
  "select select"
  "gain_f16 gain map.type=uint16"
  "gain_f32 gain map.type=float32"
  "gain_u8 gain map.type=uint8"
  "convolve_u8 convolve input.type=uint8 output.type=uint8"
  "convolve_f32 convolve input.type=float32 output.type=float32"
  "blur_u8 blur input.type=uint8 output.type=uint8"
  "blur_f32 blur input.type=float32 output.type=float32"
  "resize_u8 resize input.type=uint8 output.type=uint8"
  "resize_f32 resize input.type=float32 output.type=float32"
  "square_blur square_blur")

set(public_include ${pixlathe_generated}/include)

function(_pixlathe_add_archive name)
  add_library(pixlathe_${name} STATIC ${ARGN})
  add_library(pixlathe::${name} ALIAS pixlathe_${name})
  set_target_properties(pixlathe_${name} PROPERTIES
    LINKER_LANGUAGE CXX EXPORT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(pixlathe_archives ${pixlathe_archives} pixlathe_${name} PARENT_SCOPE)
endfunction()

# A stock Halide runtime. A program that has one already can link that instead.
set(objects "")
_pixlathe_generate_runtime(objects pixlathe_halide_runtime ${pixlathe_generated}/runtime)
_pixlathe_add_archive(halide_runtime ${objects})
file(GLOB halide_headers ${pixlathe_halide_include}/*.h)
target_sources(pixlathe_halide_runtime INTERFACE
  FILE_SET HEADERS BASE_DIRS ${pixlathe_halide_include} FILES ${halide_headers})
set_target_properties(pixlathe_halide_runtime PROPERTIES SYSTEM ON)
target_link_libraries(pixlathe_halide_runtime INTERFACE ${pixlathe_system_libraries})

# A project without C++ links with the C driver, which does not add these.
if(CMAKE_CXX_STANDARD_LIBRARY STREQUAL libc++ OR APPLE)
  set(cxx_libraries c++)
else()
  set(cxx_libraries stdc++ m)
endif()
list(TRANSFORM cxx_libraries REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")

# What each function calls. It is not in libpixlathe.a, which needs no stock runtime.
_pixlathe_add_archive(halide_bindings ${pixlathe_halide_binding_sources})
set_target_properties(pixlathe_halide_bindings PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(pixlathe_halide_bindings PRIVATE
  $<BUILD_LOCAL_INTERFACE:pixlathe_internals> pixlathe::pixlathe pixlathe::halide_runtime)

foreach(id IN LISTS pixlathe_targets)
  set(objects "")
  list(FIND pixlathe_targets ${id} target_index)
  foreach(parameters IN LISTS pixlathe_entry_points)
    separate_arguments(parameters)
    list(POP_FRONT parameters name generator)
    _pixlathe_generate_function(objects EXECUTABLE generate_entry_points GENERATOR ${generator}
      FUNCTION pixlathe_${name}_${id} TARGET ${pixlathe_halide_${id}} DIRECTORY ${public_include}/pixlathe/${id}
      PARAMETERS ${parameters} target_index=${target_index} api=${pixlathe_api_${id}})
  endforeach()
  _pixlathe_add_archive(${id} ${objects})
  list(TRANSFORM objects REPLACE "\\.o$" ".h" OUTPUT_VARIABLE headers)
  target_sources(pixlathe_${id} PUBLIC FILE_SET HEADERS BASE_DIRS ${public_include} FILES ${headers})
  set_target_properties(pixlathe_${id} PROPERTIES PIXLATHE_HALIDE_TARGET ${pixlathe_halide_${id}})
  target_link_libraries(pixlathe_${id} INTERFACE pixlathe::halide_bindings pixlathe::halide_runtime ${cxx_libraries})
endforeach()
