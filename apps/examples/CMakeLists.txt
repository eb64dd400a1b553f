if(TARGET pixlathe::x86_64 AND TARGET pixlathe::cuda AND TARGET pixlathe::opencl)
  add_executable(direct_select direct_select.cpp)
  target_link_libraries(direct_select PRIVATE pixlathe::x86_64 pixlathe::cuda pixlathe::opencl)
  add_test(NAME example.direct_select COMMAND direct_select opencl)
  set_tests_properties(example.direct_select PROPERTIES
    SKIP_REGULAR_EXPRESSION "CL_INVALID_PLATFORM|Failed to find|not found|-1001")
endif()

# Only this example needs the toolkit, because it makes CUDA calls of its own.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart_static AND NOT CMAKE_CROSSCOMPILING)
  add_executable(cuda_stream cuda_stream.cpp)
  target_link_libraries(cuda_stream PRIVATE pixlathe::pixlathe CUDA::cudart_static)
  add_test(NAME example.cuda_stream COMMAND cuda_stream)
  set_tests_properties(example.cuda_stream PROPERTIES
    SKIP_REGULAR_EXPRESSION "driver version is insufficient|no CUDA-capable device")
endif()

if(TARGET pixlathe::pieces AND TARGET pixlathe::avx2 AND TARGET pixlathe::cuda AND TARGET pixlathe::opencl)
  pixlathe_add_pipeline(develop SOURCE fused/develop_generator.cpp TARGETS avx2 cuda opencl)
  add_executable(fused fused/main.cpp)
  target_include_directories(fused SYSTEM PRIVATE ${pixlathe_halide_include})
  target_link_libraries(fused PRIVATE develop pixlathe::pixlathe)
  foreach(target IN ITEMS avx2 cuda opencl)
    add_test(NAME example.fused.${target} COMMAND fused ${target})
    set_tests_properties(example.fused.${target} PROPERTIES SKIP_REGULAR_EXPRESSION "cannot run here")
  endforeach()
endif()
