# Zig's Clang, from the ziglang wheel, for ${zig_target}.
set(CMAKE_C_COMPILER python-zig cc -target ${zig_target})
set(CMAKE_CXX_COMPILER python-zig c++ -target ${zig_target})
# Zig turns UBSan on at -O0, which the tests use, but links its runtime only if the link is -O0 too.
set(CMAKE_CXX_FLAGS_INIT -fno-sanitize=undefined)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
find_program(CMAKE_AR NAMES llvm-ar-22 llvm-ar REQUIRED)
find_program(CMAKE_RANLIB NAMES llvm-ranlib-22 llvm-ranlib REQUIRED)
