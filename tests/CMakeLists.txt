option(MLR_REQUIRE_SHARED_FILES "Fail if the course and NIST files are not beside the project" OFF)
option(MLR_HEADER_ONLY_TESTS "Compile the tests as one unit, without mlr::compiled" OFF)
set(MLR_TEST_FILES "" CACHE STRING "Only these test files, as globs relative to tests/")

mlr_find_dependencies(missing tests json)
if(missing)
  message(FATAL_ERROR "${missing}")
endif()

add_library(mlr_test_support INTERFACE)
target_include_directories(mlr_test_support INTERFACE .)
target_link_libraries(mlr_test_support INTERFACE mlr_strict mlr::json doctest::doctest)
target_compile_definitions(mlr_test_support INTERFACE MLR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Under this compiler doctest numbers its cases by line, and those of a unit's files would collide.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_definitions(mlr_test_support INTERFACE DOCTEST_COUNTER=__COUNTER__)
  target_compile_options(mlr_strict INTERFACE -Wno-c2y-extensions)
endif()

if(MLR_TEST_FILES)
  file(GLOB sources CONFIGURE_DEPENDS ${MLR_TEST_FILES})
else()
  file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)

  # The C++ blocks of each page of the manual become one test case.
  file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md)
  add_custom_command(
    OUTPUT manual_test.cpp
    COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=manual_test.cpp -P
            ${CMAKE_CURRENT_SOURCE_DIR}/scripts/extract_snippets.cmake
    DEPENDS ${pages} scripts/extract_snippets.cmake
    VERBATIM)
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/manual_test.cpp)
endif()
list(FILTER sources EXCLUDE REGEX "/mpi/[^/]*$")

add_library(mlr_test_main OBJECT support/main.cpp)
target_link_libraries(mlr_test_main PRIVATE mlr_test_support)
add_executable(mlr_tests ${sources})
target_link_libraries(mlr_tests PRIVATE mlr_test_main mlr_test_support)
if(MLR_HEADER_ONLY_TESTS)
  # Each unit would compile the library again, so there is only one.
  set_target_properties(mlr_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
else()
  target_link_libraries(mlr_tests PRIVATE mlr::compiled)
  target_sources(mlr_tests PRIVATE support/float.cpp support/long_double.cpp)
  target_precompile_headers(mlr_tests PRIVATE <doctest/doctest.h> <random> support/other_scalars.hpp)
endif()
configure_file(../examples/data/mtcars.csv mtcars.csv COPYONLY)

add_test(NAME library COMMAND mlr_tests --test-suite-exclude=shared,manual)
if(MLR_TEST_FILES)
  return()
endif()

function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

add_test(NAME manual COMMAND mlr_tests --test-suite=manual)
if(EXISTS ${PROJECT_SOURCE_DIR}/../shared/course OR MLR_REQUIRE_SHARED_FILES)
  add_test(NAME course_and_nist COMMAND mlr_tests --test-suite=shared)
else()
  add_skipped_test(course_and_nist "there is no directory ../shared")
endif()
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/mlr -P
                             ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_layers.cmake)
add_test(NAME reference COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/mlr
                                -DPAGE=${PROJECT_SOURCE_DIR}/docs/reference.md -P
                                ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_reference.cmake)

if(NOT MSVC)
  set(directories $<TARGET_PROPERTY:mlr_tests,INCLUDE_DIRECTORIES>)
  add_test(NAME wrong_types
           COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DDIRECTORIES=${directories}" -P
                   ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_wrong_types.cmake)
endif()

if(mlr_mpi_FOUND)
  add_subdirectory(mpi)
else()
  add_skipped_test(mpi "MPI 3 was not found, or MLR_WITH_MPI is OFF")
endif()

add_executable(accuracy_sweep EXCLUDE_FROM_ALL accuracy/sweep.cpp)
target_link_libraries(accuracy_sweep PRIVATE mlr_test_support)
add_executable(verdict_rates EXCLUDE_FROM_ALL diagnostics/verdict_rates.cpp)
target_link_libraries(verdict_rates PRIVATE mlr_test_support)

# The target `headers_alone` compiles each header as a unit of its own, with the definitions that it
# includes.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ../include/*.hpp)
list(FILTER headers EXCLUDE REGEX /impl/)
add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(headers_alone PRIVATE mlr_strict mlr::json)
if(mlr_mpi_FOUND)
  target_link_libraries(headers_alone PRIVATE mlr::mpi)
else()
  list(FILTER headers EXCLUDE REGEX "[/_]mpi[._/]")
endif()
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
