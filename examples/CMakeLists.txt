# Each example is also a test. They link mlr::compiled, except fit_csv: `./dev example` builds it
# alone, which is quicker header-only. The one in mpi/ is built with the MPI tests.

configure_file(data/mtcars.csv mtcars.csv COPYONLY)
set(fit_csv_arguments mtcars.csv "mpg ~ wt + hp + as.factor(cyl)")

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} uses_json REGEX "<mlr/json.hpp>")
  if(uses_json AND NOT TARGET nlohmann_json::nlohmann_json)
    continue()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE mlr_strict)
  if(NOT name STREQUAL "fit_csv")
    target_link_libraries(${name} PRIVATE mlr::compiled)
  endif()
  if(uses_json)
    target_link_libraries(${name} PRIVATE mlr::json)
  endif()
  add_test(NAME example_${name} COMMAND ${name} ${${name}_arguments})
endforeach()
