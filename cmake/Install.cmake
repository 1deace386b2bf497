include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ktour)
install(TARGETS ktour EXPORT ktourTargets)
install(DIRECTORY engine/include/ktour TYPE INCLUDE)
install(EXPORT ktourTargets NAMESPACE ktour:: DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/ktourConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ktourConfig.cmake ${PROJECT_BINARY_DIR}/ktourConfigVersion.cmake
        DESTINATION ${package_dir})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)

if(KTOUR_BUILD_CLI)
  set(manuals ${PROJECT_BINARY_DIR}/cli)
  install(TARGETS ktour_cli)
  install(FILES ${manuals}/ktour.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${manuals}/ktour.bash RENAME ktour
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # Debian's zsh looks in one folder under /usr and in the other under /usr/local.
  foreach(folder site-functions vendor-completions)
    install(FILES ${manuals}/_ktour DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  # Debian demands an address. This one is reserved and reaches nobody: a packager gives their own.
  set(CPACK_PACKAGE_CONTACT "The ktour maintainers <ktour@ktour.invalid>" CACHE STRING
      "The maintainer that the .deb names")
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianFiles.cmake)
  set(CPACK_PACKAGE_DESCRIPTION "A program and a C++20 library with a parallel search that lists \
tours\nand a frontier sweep that counts those of boards up to 9x12.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Only linking the static library needs these.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS 
      "libtbb-dev, libfmt-dev, libgmp-dev, libflint-dev, libnauty2-dev, libutf8proc-dev, pkg-config")
  include(CPack)
endif()
