# A user's project that has no C++ compiler enabled.
cmake_minimum_required(VERSION 3.28)
project(c_only C)
find_package(pixlathe 0.1 REQUIRED)
add_executable(c_only main.c)
target_link_libraries(c_only PRIVATE pixlathe::x86_64 pixlathe::without_cuda pixlathe::without_opencl)
