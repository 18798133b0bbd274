# Writes the Conan recipe and the vcpkg port for a source archive, laid out as their registries
# want them, with the version and the checksums filled in:
#
#   cmake -DREPOSITORY=owner/name -DARCHIVE=file.tar.gz -DOUTPUT=folder [-DURL=...] -P make_recipes.cmake
#
# ARCHIVE is a copy of the GitHub archive of the tag vVERSION, unless URL says where else it is.

cmake_minimum_required(VERSION 3.21)

if(NOT REPOSITORY OR NOT ARCHIVE OR NOT OUTPUT)
  message(FATAL_ERROR "Set REPOSITORY, ARCHIVE and OUTPUT with -D, before -P.")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../cmake/version.cmake)
file(SHA256 ${ARCHIVE} sha256)
file(SHA512 ${ARCHIVE} sha512)
set(homepage https://github.com/${REPOSITORY})
if(NOT URL)
  set(URL ${homepage}/archive/refs/tags/v${mlr_version}.tar.gz)
endif()

file(GLOB_RECURSE files RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/conan/*
     ${CMAKE_CURRENT_LIST_DIR}/vcpkg/*)
foreach(file IN LISTS files)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${OUTPUT}/${file} @ONLY)
endforeach()
file(WRITE ${OUTPUT}/version "${mlr_version}\n")
