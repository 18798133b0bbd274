# A project outside mlr's build. run.sh copies it to a temporary directory.

cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

set(LINK mlr::mlr CACHE STRING "The targets to link")

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(mlr GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(mlr)
elseif(SUBDIRECTORY)
  if("mlr::mpi" IN_LIST LINK)
    find_package(MPI REQUIRED)
  endif()
  add_subdirectory(${SUBDIRECTORY} mlr)
else()
  find_package(mlr REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ${LINK})

enable_testing()
add_test(NAME consumer COMMAND consumer WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
