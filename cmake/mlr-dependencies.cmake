# Finds what mlr needs, for its own build and for the installed package alike. A target that the
# caller has already made, by FetchContent for instance, is used as it is.

# Calls find_package. If the package is absent, or `version_variable` is less than `min_version`,
# appends installation instructions to `advice`.
macro(mlr_search_package package target version_variable min_version debian fedora homebrew)
  # Asking for a version would reject later major ones, such as Eigen 5.
  find_package(${package} QUIET ${ARGN})
  set(problem "")
  if(NOT ${package}_FOUND OR NOT TARGET ${target})
    set(problem "it was not found")
  elseif(${version_variable} AND ${version_variable} VERSION_LESS ${min_version})
    set(problem "${${version_variable}} was found, and the oldest that works is ${min_version}")
  endif()
  if(problem)
    string(APPEND advice "mlr needs ${package}, but ${problem}. "
           "Add its directory to CMAKE_PREFIX_PATH, or install it:\n"
           "  apt-get install ${debian}\n  dnf install ${fedora}\n  brew install ${homebrew}\n")
  endif()
endmacro()

# The same, unless `target` exists.
macro(mlr_find_package package target)
  if(NOT TARGET ${target})
    mlr_search_package(${package} ${target} ${package}_VERSION ${ARGN})
  endif()
endmacro()

# Finds the packages for the given parts: core, json, mpi or tests. Sets `result` to a message about
# those that are missing, which is empty if none is.
function(mlr_find_dependencies result)
  set(advice "")
  if("core" IN_LIST ARGN)
    find_package(Threads QUIET REQUIRED)
    mlr_find_package(Eigen3 Eigen3::Eigen 3.4 libeigen3-dev eigen3-devel eigen CONFIG)
    mlr_find_package(Boost Boost::headers 1.74 libboost-dev boost-devel boost CONFIG)
    mlr_find_package(FastFloat FastFloat::fast_float 3.9 libfast-float-dev fast_float-devel
                     fast_float CONFIG)
  endif()
  if("json" IN_LIST ARGN)
    mlr_find_package(nlohmann_json nlohmann_json::nlohmann_json 3.11 nlohmann-json3-dev json-devel
                     nlohmann-json CONFIG)
  endif()
  # FindMPI creates its target even when it finds nothing, so once it has run the target proves nothing.
  if("mpi" IN_LIST ARGN AND (NOT TARGET MPI::MPI_CXX OR DEFINED CACHE{MPI_CXX_COMPILER}))
    mlr_search_package(MPI MPI::MPI_CXX MPI_CXX_VERSION 3 libopenmpi-dev openmpi-devel open-mpi
                       COMPONENTS CXX)
  endif()
  if("tests" IN_LIST ARGN)
    mlr_find_package(doctest doctest::doctest 2.4.9 doctest-dev doctest-devel doctest CONFIG)
  endif()
  set(${result} "${advice}" PARENT_SCOPE)
endfunction()
