cmake_minimum_required(VERSION 3.21...4.0)

include(cmake/version.cmake)
project(mlr VERSION ${mlr_version} DESCRIPTION "Multiple linear regression for C++20" LANGUAGES CXX)

include(cmake/mlr-dependencies.cmake)
mlr_find_dependencies(mlr_missing core)
if(mlr_missing)
  message(FATAL_ERROR "${mlr_missing}")
endif()

# The search for MPI is slow and fills the cache, so a parent that wants mlr::mpi makes it itself.
mlr_find_dependencies(mlr_missing json)

add_library(mlr INTERFACE)
add_library(mlr::mlr ALIAS mlr)
target_include_directories(mlr INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(mlr INTERFACE cxx_std_20)
target_link_libraries(mlr INTERFACE Eigen3::Eigen Boost::headers FastFloat::fast_float
                                    Threads::Threads)

add_library(mlr_json INTERFACE)
add_library(mlr::json ALIAS mlr_json)
target_link_libraries(mlr_json INTERFACE mlr::mlr nlohmann_json::nlohmann_json)

add_library(mlr_mpi INTERFACE)
add_library(mlr::mpi ALIAS mlr_mpi)
target_link_libraries(mlr_mpi INTERFACE mlr::mlr MPI::MPI_CXX)

include(cmake/mlr-compiled.cmake)

if(PROJECT_IS_TOP_LEVEL OR MLR_INSTALL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/cpack.cmake)
  include(cmake/development.cmake)
endif()
