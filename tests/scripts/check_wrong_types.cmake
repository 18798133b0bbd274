# Compiles wrong_types.cpp with COMPILER and the include DIRECTORIES. Each mistake must give one error,
# on its own line and not inside a header, that fits on a screen and says what was expected.

cmake_minimum_required(VERSION 3.21)

set(max_lines 50)
set(source ${CMAKE_CURRENT_LIST_DIR}/wrong_types.cpp)

list(TRANSFORM DIRECTORIES PREPEND -I)
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${COMPILER} -std=c++20 -fsyntax-only -w
                        ${DIRECTORIES} ${source} ERROR_VARIABLE output)

# Makes a list with one element for each error. Brackets and semicolons would upset that.
string(REGEX REPLACE "[][;]" " " errors "${output}")
string(REGEX REPLACE "([^\n]*: error: )" ";\\1" errors "${errors}")
list(FILTER errors INCLUDE REGEX ": error: ")

file(STRINGS ${source} mistakes REGEX "; +// ")
string(REGEX MATCHALL "// [A-Za-z ]+" expected "${mistakes}")
list(TRANSFORM expected REPLACE "// " "")

foreach(error words IN ZIP_LISTS errors expected)
  string(REGEX MATCHALL "\n" lines "${error}")
  list(LENGTH lines length)
  # The compiler quotes the line, comment and all, and that must not count as a mention.
  string(REPLACE "// ${words}" "" message "${error}")
  if(NOT words OR NOT message MATCHES "^[^\n]*wrong_types.cpp:.*${words}" OR length GREATER max_lines)
    message(FATAL_ERROR "Expected a short error that mentions '${words}', but got:\n${error}")
  endif()
endforeach()
