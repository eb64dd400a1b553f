find_package(CLI11 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(metadata REQUIRED IMPORTED_TARGET lcms2 libdeflate libexif pugixml)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)

# Everything but main(), so that tests can read the files that the program writes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(pixlathe_cli_parts STATIC ${sources})
target_include_directories(pixlathe_cli_parts PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(pixlathe_cli_parts SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(pixlathe_cli_parts PRIVATE PIXLATHE_VERSION="${PROJECT_VERSION}")
target_link_libraries(pixlathe_cli_parts
  PUBLIC pixlathe::pixlathe JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::metadata
  PRIVATE CLI11::CLI11 Iconv::Iconv)
# CLI11 takes long to optimize, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(pixlathe_cli main.cpp)
target_link_libraries(pixlathe_cli PRIVATE pixlathe_cli_parts)
set_target_properties(pixlathe_cli PROPERTIES OUTPUT_NAME pixlathe)
