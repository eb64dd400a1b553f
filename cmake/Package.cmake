# What `cmake --install` and CPack put in the relocatable package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pixlathe)
list(REMOVE_ITEM pixlathe_archives pixlathe_halide_runtime)
install(TARGETS pixlathe ${pixlathe_archives} EXPORT pixlathe FILE_SET HEADERS)
install(TARGETS pixlathe_without_cuda pixlathe_without_opencl pixlathe_without_metal EXPORT pixlathe
  OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixlathe)
# Halide's headers stay out of the way of a Halide that is installed beside them.
install(TARGETS pixlathe_halide_runtime EXPORT pixlathe
  FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pixlathe/halide)
install(EXPORT pixlathe NAMESPACE pixlathe:: FILE pixlathe-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/pixlathe-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pixlathe-config-version.cmake DESTINATION ${package_dir})
if(TARGET pixlathe_cli)
  install(TARGETS pixlathe_cli)
endif()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
list(TRANSFORM pixlathe_system_libraries PREPEND -l REGEX "^[^-]" OUTPUT_VARIABLE pc_libraries)
list(JOIN pc_libraries " " pc_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/templates/pixlathe.pc.in ${PROJECT_BINARY_DIR}/pixlathe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pixlathe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
foreach(api IN LISTS pixlathe_gpu_apis)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/templates/without_api.pc.in ${PROJECT_BINARY_DIR}/pixlathe-without-${api}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pixlathe-without-${api}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(FILES $<TARGET_OBJECTS:pixlathe_without_${api}> RENAME without_${api}.o DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixlathe)
endforeach()

# Every archive holds Halide's runtime or code generated from its sources, so its notice travels.
install(FILES ${pixlathe_halide_include}/LICENSE.txt RENAME NOTICE-Halide.txt TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME pixlathe-${PROJECT_VERSION}-${pixlathe_os}-${pixlathe_arch})
  include(CPack)
endif()
