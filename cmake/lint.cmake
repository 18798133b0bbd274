# The target `lint` runs clang-tidy on all the code. Most of its time goes into the library's
# templates, so everything is checked as one unit, with each program in a namespace of its own.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS examples/*.cpp benchmarks/*.cpp tests/*.cpp)

# The first must not compile, and the second needs mlpack and GSL.
list(FILTER programs EXCLUDE REGEX "/(wrong_types|peers/libraries)\\.cpp$")

set(includes "#include \"${PROJECT_SOURCE_DIR}/cmake/mlr-compiled.cpp\"")
set(bodies "")
foreach(header IN LISTS headers)
  list(APPEND includes "#include \"${header}\"")
endforeach()
foreach(program IN LISTS programs)
  file(STRINGS ${program} has_main REGEX "^int main\\(|LLVMFuzzerTestOneInput")
  if(NOT has_main)
    list(APPEND includes "#include \"${program}\"")
    continue()
  endif()
  # What a program includes must first be seen outside its namespace.
  cmake_path(GET program PARENT_PATH directory)
  file(STRINGS ${program} lines REGEX "^#include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE ".*\"(.+)\".*" "${directory}/\\1" neighbor "${line}")
    if(EXISTS "${neighbor}")
      set(line "#include \"${neighbor}\"")
    endif()
    list(APPEND includes "${line}")
  endforeach()
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${program})
  string(MAKE_C_IDENTIFIER ${name} name)
  string(APPEND bodies "namespace ${name} {\n#include \"${program}\"\n}\n")
endforeach()
list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
file(CONFIGURE OUTPUT lint.cpp @ONLY CONTENT [[
// NOLINTBEGIN
#define DOCTEST_LIBRARY_IMPLEMENTATION  // Leaves doctest's own runner out.
@includes@
#pragma GCC diagnostic ignored "-Wreturn-type"  // Only the real main returns 0 by itself.
@bodies@
// NOLINTEND
]])

# This target is never built: it gives the unit its entry in compile_commands.json.
add_library(mlr_lint_unit OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/lint.cpp)
target_link_libraries(mlr_lint_unit PRIVATE mlr_test_support mlr::mpi)

# The solver aligns its buffers on purpose, which the analyser takes for wasted padding.
add_custom_target(
  lint
  COMMAND ${MLR_CLANG_TIDY} --quiet --config-file=${PROJECT_SOURCE_DIR}/.clang-tidy
          --checks=clang-diagnostic-*,-clang-analyzer-optin.performance.Padding -p . lint.cpp
  USES_TERMINAL VERBATIM)
