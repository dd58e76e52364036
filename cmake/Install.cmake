# The C++ library, its headers, and the package that find_package(eigencut) reads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/eigencut)
configure_file(cmake/eigencutConfig.cmake.in eigencutConfig.cmake @ONLY)
write_basic_package_version_file(eigencutConfigVersion.cmake COMPATIBILITY SameMinorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME eigencut)
install(TARGETS eigencut EXPORT eigencutTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY cpp/include/eigencut TYPE INCLUDE)
install(EXPORT eigencutTargets NAMESPACE eigencut:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/eigencutConfig.cmake
    ${PROJECT_BINARY_DIR}/eigencutConfigVersion.cmake DESTINATION ${package_folder})
install(FILES LICENSE THIRD_PARTY_NOTICES DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/eigencut)
install(DIRECTORY licenses DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/eigencut)
