# `cpack` makes an archive, and `cpack -G DEB` a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME mlr-${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The mlr authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A header-only library for R's lm workflow: formulas, inference, diagnostics and selection.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_PACKAGE_NAME libmlr-dev)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libeigen3-dev (>= 3.4), libboost-dev (>= 1.74), libfast-float-dev (>= 3.9)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nlohmann-json3-dev, libopenmpi-dev")

include(CPack)
