# A package that can be moved, and that is the same for every architecture.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(mlr_config_dir ${CMAKE_INSTALL_DATADIR}/cmake/mlr)

set_target_properties(mlr_json PROPERTIES EXPORT_NAME json)
set_target_properties(mlr_mpi PROPERTIES EXPORT_NAME mpi)
install(TARGETS mlr mlr_json mlr_mpi EXPORT mlr-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT mlr-targets NAMESPACE mlr:: DESTINATION ${mlr_config_dir})
install(DIRECTORY include/mlr TYPE INCLUDE)
install(DIRECTORY cmake/compiled DESTINATION ${mlr_config_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mlr RENAME copyright)

# Before 1.0, a new minor version may change the interface.
write_basic_package_version_file(mlr-config-version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/mlr-config.cmake cmake/mlr-dependencies.cmake cmake/mlr-compiled.cmake
              cmake/mlr-compiled.cpp ${PROJECT_BINARY_DIR}/mlr-config-version.cmake
        DESTINATION ${mlr_config_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
           OUTPUT_VARIABLE mlr_pkgconfig_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE mlr_prefix_to_include)
configure_file(cmake/mlr.pc.in mlr.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mlr.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
