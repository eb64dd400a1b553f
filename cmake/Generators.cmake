# Builds the generators for the build machine, and says where each tool is.

set(PIXLATHE_HOST_TOOLS "" CACHE PATH "The generators/ directory of a native build, to reuse")
if(PIXLATHE_HOST_TOOLS)
  set(pixlathe_halide_include ${PIXLATHE_HOST_TOOLS}/include)
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "A cross build runs the generators of a native one: build that first and "
                      "set PIXLATHE_HOST_TOOLS to its generators/ directory.")
else()
  add_subdirectory(${PROJECT_SOURCE_DIR}/generators)
  set(pixlathe_halide_include ${PROJECT_BINARY_DIR}/generators/include)
endif()

# Sets <result> to what runs the tool <name> in a custom command.
function(pixlathe_find_tool result name)
  if(TARGET ${name})
    set(${result} ${name} PARENT_SCOPE)
  else()
    set(${result} ${PIXLATHE_HOST_TOOLS}/${name} PARENT_SCOPE)
  endif()
endfunction()
