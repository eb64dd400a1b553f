# Helpers that keep every test visible to ctest, as passed, failed or skipped.
include(GoogleTest)

# Registers a test that this configuration cannot build, so that it is reported as skipped.
function(pixlathe_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

# Registers a program that needs <target>. It is skipped if, and only if, that cannot run here.
function(pixlathe_add_example_test name target program)
  add_test(NAME example.${name} COMMAND run_if_usable ${target} $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(example.${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

if("cuda" IN_LIST pixlathe_apis AND NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit QUIET)
endif()
if(TARGET CUDA::cudart_static AND "cuda" IN_LIST pixlathe_apis)
  set(pixlathe_has_cudart TRUE)
endif()
