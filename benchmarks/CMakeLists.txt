# One program holds every suite, so that the library's templates are compiled once.

set(MLR_PEERS "" CACHE PATH "A prefix that holds OpenBLAS, GSL and mlpack")
find_library(MLR_OPENBLAS openblas HINTS ${MLR_PEERS}/lib REQUIRED)
find_library(MLR_GSL gsl HINTS ${MLR_PEERS}/lib REQUIRED)

add_library(mlr_peer_libraries STATIC peers/libraries.cpp)
target_compile_features(mlr_peer_libraries PRIVATE cxx_std_20)
target_include_directories(mlr_peer_libraries SYSTEM PRIVATE ${MLR_PEERS}/include)
target_link_libraries(mlr_peer_libraries PRIVATE ${MLR_GSL} ${MLR_OPENBLAS})

file(GLOB suites CONFIGURE_DEPENDS *.cpp)
add_executable(mlr_benchmarks ${suites})
set_target_properties(mlr_benchmarks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(mlr_benchmarks PRIVATE MLR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(mlr_benchmarks PRIVATE mlr::mlr mlr::json mlr_peer_libraries)
