# The installed tree, the CMake package and the .deb. All paths in it are relative, so it can move.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH library_from_program /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(hgl_program PROPERTIES
  INSTALL_RPATH "$ORIGIN/${library_from_program}" EXPORT_NAME program)
install(TARGETS hgl hgl_program EXPORT hglTargets)
install(DIRECTORY framework/include/hgl TYPE INCLUDE)
install(DIRECTORY specs DESTINATION ${HGL_SHARE_DIR} USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN hgl.1 EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES docs/hgl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hgl)
install(EXPORT hglTargets NAMESPACE hgl:: DESTINATION ${package_dir})
# Later releases keep the API, so any newer one serves.
write_basic_package_version_file(hglConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hglConfig.cmake cmake/hglAddPlugin.cmake
              ${PROJECT_BINARY_DIR}/hglConfigVersion.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The hgl maintainers")
  set(CPACK_PACKAGE_DESCRIPTION
    "Multi-label and multi-class learning with one view or many, from specs in YAML.\nHolds the program, the library, its headers, plugins and specs.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The headers include Armadillo's, and the speed depends on OpenBLAS.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarmadillo-dev, libopenblas0")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, openmpi-bin")
  include(CPack)
endif()
