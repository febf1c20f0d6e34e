# The installed package: CMake config, pkg-config file and .deb.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tick)

install(TARGETS tick_queues tick_loops EXPORT tickTargets FILE_SET HEADERS)
install(EXPORT tickTargets NAMESPACE tick:: DESTINATION ${package_dir})
if(TARGET tick::bench)
  install(EXPORT tickBenchTargets NAMESPACE tick:: DESTINATION ${package_dir})
endif()
install(EXPORT tickTestingTargets NAMESPACE tick:: DESTINATION ${package_dir})

write_basic_package_version_file(tickConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tickConfig.cmake ${PROJECT_BINARY_DIR}/tickConfigVersion.cmake
        DESTINATION ${package_dir})

# Relative to the file itself, so that `cmake --install --prefix` works.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tick.pc.in tick.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tick.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tickbench maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "liburing-dev (>= 2.3)")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libconcurrentqueue-dev, libbenchmark-dev, libgtest-dev")
  include(CPack)
endif()
