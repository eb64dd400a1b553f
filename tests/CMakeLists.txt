if(PIXLATHE_GTEST_SOURCE)
  # A cross build has no GoogleTest built for its target.
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${PIXLATHE_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
  set_target_properties(gtest gtest_main PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
else()
  find_package(GTest REQUIRED)
endif()

# A test's time goes into the references, so only they are worth optimizing.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_compile_options(test_support PRIVATE -O2 INTERFACE -O0)
target_link_libraries(test_support PUBLIC pixlathe::pixlathe GTest::gtest_main)

# Some tests call the library's layers directly.
target_link_libraries(test_support PUBLIC pixlathe_internals)

# One program for each directory, and one ctest entry for each of its tests.
function(add_suite directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  add_executable(${directory}_tests ${sources})
  target_link_libraries(${directory}_tests PRIVATE test_support ${ARGN})
  # Test names include the devices found. A name that has since disappeared must not pass.
  gtest_discover_tests(${directory}_tests TEST_PREFIX ${directory}. NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
    PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
endfunction()

add_executable(run_if_usable checks/run_if_usable.cpp)
target_link_libraries(run_if_usable PRIVATE test_support)

add_suite(library)
add_suite(memory)

if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  add_library(unloading_plugin MODULE unloading/plugin.cpp)
  target_link_libraries(unloading_plugin PRIVATE pixlathe::pixlathe)
  target_link_options(unloading_plugin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/unloading/exports.map)
  add_library(exporting_plugin MODULE unloading/plugin.cpp)
  target_link_libraries(exporting_plugin PRIVATE pixlathe::pixlathe)
  set(exporting_plugin $<TARGET_FILE:exporting_plugin>)
  add_executable(unloading_tests unloading/unloading_test.cpp)
  target_include_directories(unloading_tests PRIVATE .)
  target_compile_definitions(unloading_tests PRIVATE PIXLATHE_PLUGIN="$<TARGET_FILE:unloading_plugin>")
  target_link_libraries(unloading_tests PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
  add_dependencies(unloading_tests unloading_plugin)
  gtest_discover_tests(unloading_tests TEST_PREFIX unloading.)
else()
  pixlathe_add_skipped_test(unloading "it needs a native Linux build")
endif()

add_test(NAME configure.refuses_vulkan COMMAND ${CMAKE_COMMAND} -DPIXLATHE_TARGETS=vulkan
  -Dpixlathe_halide_include=${pixlathe_halide_include} -P ${PROJECT_SOURCE_DIR}/cmake/Targets.cmake)
set_tests_properties(configure.refuses_vulkan PROPERTIES PASS_REGULAR_EXPRESSION "needs vulkan")

add_suite(generated)
foreach(id IN LISTS pixlathe_targets)
  list(APPEND target_names ${pixlathe_name_${id}})
endforeach()
include(${PROJECT_SOURCE_DIR}/apps/bench/library_list/library_list.cmake)
pixlathe_link_generated_libraries(generated_tests ${target_names})

if(TARGET pixlathe::generator_support)
  add_suite(lowering pixlathe::generator_support)
else()
  pixlathe_add_skipped_test(lowering "it needs a build that makes its own generators")
endif()

add_test(NAME private_runtime COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checks/private_runtime.sh ${CMAKE_NM}
  ${pixlathe_generated}/kernels/pixlathe_private_runtime.o $<TARGET_FILE:pixlathe_halide_runtime>
  $<TARGET_FILE:pixlathe> ${exporting_plugin})
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/checks/layers.py)

if(PIXLATHE_BUILD_CLI)
  add_suite(cli pixlathe_cli_parts)
  add_dependencies(cli_tests pixlathe_cli)

  # Every build replays the seeds; the `fuzz` preset does so through libFuzzer's own main().
  foreach(name IN ITEMS image_file kernel_text values views)
    add_executable(fuzz_${name} fuzz/${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE pixlathe_cli_parts)
    if(CMAKE_CXX_FLAGS MATCHES fuzzer)
      target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
      target_sources(fuzz_${name} PRIVATE fuzz/replay.cpp)
    endif()
    file(GLOB seeds CONFIGURE_DEPENDS fuzz/seeds/${name}/*)
    add_test(NAME fuzz_seeds.${name} COMMAND fuzz_${name} ${seeds})
  endforeach()
else()
  pixlathe_add_skipped_test(cli "PIXLATHE_BUILD_CLI is off")
endif()

if(pixlathe_has_cudart)
  add_suite(cuda CUDA::cudart_static pixlathe::cuda)
else()
  pixlathe_add_skipped_test(cuda "it needs the cuda target and the CUDA toolkit")
endif()

# Each C++ block of the manual is compiled as C++20, and run if it is a whole program.
foreach(page IN ITEMS README.md docs/api.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
  file(READ ${PROJECT_SOURCE_DIR}/${page} text)
  cmake_path(GET page STEM stem)
  set(index 0)
  while(text MATCHES "```cpp\n([^`]*)```(.*)")
    set(code "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
    math(EXPR index "${index} + 1")
    set(name manual_${stem}_${index})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/manual/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "@code@" @ONLY)
    if(code MATCHES "int main\\(")
      add_executable(${name} ${source})
      add_test(NAME manual.${stem}_${index} COMMAND ${name})
    else()
      add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE pixlathe::pixlathe)
    set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
  endwhile()
endforeach()
