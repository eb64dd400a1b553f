# Also a project of its own, for a machine that has the CUDA toolkit and an installed pixlathe.
cmake_minimum_required(VERSION 4.4)
project(pixlathe_bench CXX)
set(CMAKE_CXX_STANDARD 23)
if(NOT TARGET pixlathe::pixlathe)
  find_package(pixlathe REQUIRED)
endif()
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CUDAToolkit QUIET)

add_executable(pixlathe_bench
  cases.cpp cpu_backend.cpp device_backend.cpp generated_libraries.cpp main.cpp overheads.cpp results.cpp scaling.cpp
  workload.cpp)
target_link_libraries(pixlathe_bench PRIVATE pixlathe::pixlathe benchmark::benchmark CLI11::CLI11)
include(library_list/library_list.cmake)
pixlathe_link_generated_libraries(pixlathe_bench x86-64 avx2 avx512 arm64 cuda opencl metal)
target_compile_definitions(pixlathe_bench PRIVATE
  PIXLATHE_OPENCV_PEER="${CMAKE_CURRENT_SOURCE_DIR}/opencv_peer.py")
# CLI11 takes long to optimize, and nothing in this file is timed.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TARGET CUDA::nppif)
  enable_language(CUDA)
  set_target_properties(pixlathe_bench PROPERTIES CUDA_ARCHITECTURES "75-virtual;90-real")
  target_sources(pixlathe_bench PRIVATE cuda_backend.cpp npp_peer.cpp plain_kernels.cu)
  target_compile_definitions(pixlathe_bench PRIVATE PIXLATHE_HAS_NPP)
  target_compile_features(pixlathe_bench PRIVATE cuda_std_20)
  target_link_libraries(pixlathe_bench PRIVATE
    CUDA::cudart_static CUDA::nppc CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig)
else()
  message(STATUS "No NPP found: the benchmark will time CUDA without a peer")
endif()
