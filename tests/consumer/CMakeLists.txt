# A user's project. With PIXLATHE_GIT set it fetches pixlathe; otherwise it finds an installed one.
cmake_minimum_required(VERSION 3.28)
project(consumer CXX)

if(PIXLATHE_GIT)
  include(FetchContent)
  FetchContent_Declare(pixlathe GIT_REPOSITORY ${PIXLATHE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(pixlathe)
else()
  find_package(pixlathe 0.1 REQUIRED)
endif()

add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE pixlathe::pixlathe pixlathe::x86_64)

add_executable(gray_only gray_only.cpp)
target_link_libraries(gray_only PRIVATE pixlathe::pixlathe)

add_executable(cpu_only blur_only.cpp)
target_link_libraries(cpu_only PRIVATE pixlathe::pixlathe pixlathe::without_cuda pixlathe::without_opencl pixlathe::without_metal)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE plugin)
