# Tests, examples and benchmarks. A project that includes mlr sees none of this.

option(MLR_BUILD_TESTS "Build the tests" ON)
option(MLR_BUILD_EXAMPLES "Build the examples" ON)
option(MLR_BUILD_BENCHMARKS "Build the benchmarks" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# mlr with the warnings that its own programs must compile without.
add_library(mlr_strict INTERFACE)
target_link_libraries(mlr_strict INTERFACE mlr::mlr)
if(NOT MSVC)
  target_compile_options(mlr_strict INTERFACE -Wall -Wextra -Wconversion -Wshadow -Wpedantic)
endif()

enable_testing()
if(MLR_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(MLR_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(MLR_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
