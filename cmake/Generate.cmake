# The commands that run generators.

set(PIXLATHE_EMIT "" CACHE STRING "Further generator outputs to inspect: stmt, assembly, device_code")

# Adds the command that runs the tool EXECUTABLE with ARGUMENTS to write OUTPUTS, the first of which
# is an object, and appends that to <object_list>. A PRIVATE object uses pixlathe's own Halide runtime.
function(_pixlathe_run_generator object_list)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PRIVATE" "EXECUTABLE" "OUTPUTS;ARGUMENTS")
  list(GET arg_OUTPUTS 0 object)
  cmake_path(GET object STEM name)
  cmake_path(GET object PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  pixlathe_find_tool(generator ${arg_EXECUTABLE})
  set(tools ${generator})
  if(arg_PRIVATE)
    pixlathe_find_tool(renamer rename_runtime_symbols)
    list(APPEND tools ${renamer})
    set(rename COMMAND ${renamer} ${object})
  endif()
  add_custom_command(OUTPUT ${arg_OUTPUTS} COMMAND ${generator} ${arg_ARGUMENTS} ${rename}
    DEPENDS ${tools} COMMENT "Generating ${name}" VERBATIM)
  list(APPEND ${object_list} ${object})
  return(PROPAGATE ${object_list})
endfunction()

# A function for a stock Halide runtime, as <DIRECTORY>/<FUNCTION>.o and .h.
function(_pixlathe_generate_function object_list)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXECUTABLE;GENERATOR;FUNCTION;TARGET;DIRECTORY" "PARAMETERS")
  string(JOIN , emit object c_header ${PIXLATHE_EMIT})
  _pixlathe_run_generator(${object_list} EXECUTABLE ${arg_EXECUTABLE}
    OUTPUTS ${arg_DIRECTORY}/${arg_FUNCTION}.o ${arg_DIRECTORY}/${arg_FUNCTION}.h
    ARGUMENTS -g ${arg_GENERATOR} -f ${arg_FUNCTION} -e ${emit} -o ${arg_DIRECTORY}
              target=${arg_TARGET}-no_runtime ${arg_PARAMETERS})
  return(PROPAGATE ${object_list})
endfunction()

# A Halide runtime for every target, as <directory>/<name>.o. A further argument may be PRIVATE.
function(_pixlathe_generate_runtime object_list name directory)
  _pixlathe_run_generator(${object_list} ${ARGN} EXECUTABLE generate_entry_points
    OUTPUTS ${directory}/${name}.o
    ARGUMENTS -r ${name} -e object -o ${directory} target=${pixlathe_runtime_target})
  return(PROPAGATE ${object_list})
endfunction()

# pixlathe_add_pipeline(<name> SOURCE <generator.cpp> TARGETS <names from PIXLATHE_TARGETS>...)
#
# Makes a static library <name> from a generator of the user's that is registered as <name>, and
# that may use pixlathe's formulas and schedules. Each target gives a function and a header called <name>_<target>.
function(pixlathe_add_pipeline name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SOURCE TARGETS)
  if(NOT TARGET pixlathe::generator_support)
    message(FATAL_ERROR "pixlathe_add_pipeline needs a build that makes its own generators")
  endif()
  add_executable(generate_${name} ${arg_SOURCE})
  target_link_libraries(generate_${name} PRIVATE pixlathe::generator_support Halide::Generator)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(objects "")
  foreach(target IN LISTS arg_TARGETS)
    string(MAKE_C_IDENTIFIER ${target} id)
    if(NOT TARGET pixlathe_${id})
      message(FATAL_ERROR "pixlathe_add_pipeline: '${target}' is not in PIXLATHE_TARGETS")
    endif()
    get_target_property(halide pixlathe_${id} PIXLATHE_HALIDE_TARGET)
    _pixlathe_generate_function(objects EXECUTABLE generate_${name} GENERATOR ${name}
      FUNCTION ${name}_${id} TARGET ${halide} DIRECTORY ${directory})
  endforeach()
  add_library(${name} STATIC ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${name} SYSTEM INTERFACE ${directory})
  target_link_libraries(${name} INTERFACE pixlathe::halide_runtime)
endfunction()
