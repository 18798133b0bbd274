# Writes OUTPUT: for each Markdown file in PAGES, a test case that runs its C++ blocks in order.

set(includes "#include <doctest/doctest.h>\n")
set(cases "")
foreach(page IN LISTS PAGES)
  file(READ ${page} rest)
  set(body "")
  string(FIND "${rest}" "```cpp\n" start)
  while(start GREATER_EQUAL 0)
    math(EXPR start "${start} + 7")
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} block)
    string(APPEND body "${block}")
    string(FIND "${rest}" "```cpp\n" start)
  endwhile()
  if(body STREQUAL "")
    continue()
  endif()
  string(REGEX MATCHALL "#include <[^>]+>" page_includes "${body}")
  list(JOIN page_includes "\n" page_includes)
  string(APPEND includes "${page_includes}\n")
  string(REGEX REPLACE "#include <[^>]+>[^\n]*\n" "" body "${body}")
  get_filename_component(name ${page} NAME)
  string(APPEND cases "\nTEST_CASE(\"${name}\" * doctest::test_suite(\"manual\")) {\n${body}}\n")
endforeach()

# A snippet may name a result only to show its type.
file(WRITE ${OUTPUT} "// NOLINTBEGIN\n${includes}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Wunused-variable\"
#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"
${cases}
#pragma GCC diagnostic pop
// NOLINTEND\n")
