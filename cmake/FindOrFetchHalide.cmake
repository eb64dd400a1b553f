# Finds Halide 21. If there is none, installs its makers' wheel into the build tree with pip.
include_guard(DIRECTORY)

option(PIXLATHE_FETCH_HALIDE "Install Halide with pip when no Halide 21 is found" ON)
set(PIXLATHE_HALIDE_WHEEL_DIR "${CMAKE_BINARY_DIR}/halide-wheel" CACHE PATH
    "Where the Halide wheel is, or is to be, unpacked")

macro(_pixlathe_find_halide)
  # The wheel's own CMake shim needs Python's headers; the real package is inside it.
  file(GLOB _halide_packages "${PIXLATHE_HALIDE_WHEEL_DIR}/halide/lib*/cmake")
  list(APPEND CMAKE_PREFIX_PATH ${_halide_packages})
  find_package(Halide 21 CONFIG GLOBAL ${ARGV})
endmacro()

_pixlathe_find_halide(QUIET)
if(NOT Halide_FOUND)
  if(PIXLATHE_FETCH_HALIDE)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    message(STATUS "Installing halide==21.0.0 with pip into ${PIXLATHE_HALIDE_WHEEL_DIR}")
    execute_process(
      COMMAND ${Python3_EXECUTABLE} -m pip install --quiet --no-deps --only-binary :all:
              --target ${PIXLATHE_HALIDE_WHEEL_DIR} halide==21.0.0
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  _pixlathe_find_halide(REQUIRED)
endif()
