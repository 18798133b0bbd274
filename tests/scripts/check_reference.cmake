# Checks that each name which the headers under ROOT declare in namespace mlr, outside detail,
# starts a code span or a heading in the reference: PAGE and the pages in the directory of the same
# name. The definitions in impl/ are scanned too, so that they cannot add a public name.
#
# It relies on clang-format, which puts only the declarations of a namespace at the start of a line
# and names each namespace at its closing brace.

cmake_minimum_required(VERSION 3.21)

set(identifier "[A-Za-z_][A-Za-z_0-9]*")

function(find_public_names header result)
  file(READ ${header} text)
  string(REGEX REPLACE "\\[\\[[a-z_:]+\\]\\] " "" text "${text}")
  string(REGEX REPLACE "\nMLR_INSTANTIATE\\([^;]*;" "" text "${text}")
  # Specifiers such as MLR_DECL and MLR_NOINLINE.
  string(REGEX REPLACE "\n(MLR_[A-Z_]+ )+" "\n" text "${text}")
  # Semicolons, square brackets and backslashes would upset a CMake list.
  string(REGEX REPLACE "[][;\\]" " " text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z}][^\n]*" lines "${text}")
  set(names "")
  set(hidden_by "")
  foreach(line IN LISTS lines)
    string(STRIP "${line}" line)
    if(hidden_by)
      if(line MATCHES "^} +// namespace ${hidden_by}$")
        set(hidden_by "")
      endif()
    elseif(line MATCHES "^namespace ((mlr::)?detail[a-z_:]*) {")
      set(hidden_by ${CMAKE_MATCH_1})
    elseif(line MATCHES "^(namespace |template |static_assert|MLR_|})" OR line MATCHES "::operator")
      continue()
    elseif(line MATCHES "^(class|struct|enum class|enum|using|concept) (${identifier})")
      list(APPEND names ${CMAKE_MATCH_2})
    # A function or a constant. A member that is defined outside its class follows :: instead.
    elseif(line MATCHES "^([^(=]*[ &*])?(operator[^ (]+|${identifier})(\\(| =|{)")
      list(APPEND names ${CMAKE_MATCH_2})
    endif()
  endforeach()
  if(hidden_by)
    message(SEND_ERROR "${header} does not name namespace ${hidden_by} at its closing brace")
  endif()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

cmake_path(REMOVE_EXTENSION PAGE LAST_ONLY OUTPUT_VARIABLE page_directory)
file(GLOB pages ${page_directory}/*.md)
set(documented "")
foreach(page IN LISTS PAGE pages)
  file(READ ${page} text)
  string(REPLACE "\n### " "\n`" text "${text}")
  string(REGEX MATCHALL "`(operator[^][ (`]+|${identifier})" names "${text}")
  list(APPEND documented ${names})
endforeach()
list(REMOVE_DUPLICATES documented)

file(GLOB_RECURSE headers RELATIVE ${ROOT} ${ROOT}/*.hpp ${ROOT}/*.ipp)
set(checked "")
foreach(header IN LISTS headers)
  find_public_names(${ROOT}/${header} names)
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    if(NOT "`${name}" IN_LIST documented)
      message(SEND_ERROR "mlr::${name} of ${header} is missing from ${page_directory}/")
    endif()
  endforeach()
  list(APPEND checked ${names})
endforeach()
if(NOT checked)
  message(FATAL_ERROR "No public names under ${ROOT}")
endif()
list(REMOVE_DUPLICATES checked)
message(VERBOSE "Checked: ${checked}")
