# mlr::compiled holds the library for double, one unit for each part, so that it builds in parallel.
# Even when mlr is installed it is built in the user's project, with the user's compiler and flags:
# Eigen's layout and allocator depend on those.

if(NOT TARGET mlr::compiled)
  file(GLOB mlr_units ${CMAKE_CURRENT_LIST_DIR}/compiled/*.cpp)
  add_library(mlr_compiled STATIC EXCLUDE_FROM_ALL ${mlr_units})
  unset(mlr_units)
  add_library(mlr::compiled ALIAS mlr_compiled)
  target_link_libraries(mlr_compiled PUBLIC mlr::mlr
                        PRIVATE $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
  target_compile_definitions(mlr_compiled PUBLIC MLR_COMPILED)
  set_target_properties(mlr_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
