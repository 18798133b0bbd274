add_executable(mlr_mpi_tests main.cpp lm_mpi_test.cpp rank_columns_test.cpp)
target_link_libraries(mlr_mpi_tests PRIVATE mlr_test_support mlr::compiled mlr::mpi)

add_executable(fit_across_ranks ${PROJECT_SOURCE_DIR}/examples/mpi/fit_across_ranks.cpp)
target_link_libraries(fit_across_ranks PRIVATE mlr_strict mlr::compiled mlr::mpi)

# Open MPI is kept to this machine, and may start more ranks than there are cores.
execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE launcher ERROR_QUIET)
set(flags ${MPIEXEC_PREFLAGS})
if(launcher MATCHES "Open MPI|OpenRTE")
  list(APPEND flags --allow-run-as-root --oversubscribe --bind-to none -H localhost:4
       --mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1)
endif()
if(launcher MATCHES "(Open MPI|OpenRTE)\\) [34]\\.")
  list(APPEND flags --mca plm isolated --mca oob_tcp_if_include lo)
endif()

function(add_mpi_test name ranks program)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${flags}
                                $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 RESOURCE_LOCK mpi)
endfunction()

foreach(ranks 1 2 4)
  add_mpi_test(mpi_on_${ranks}_ranks ${ranks} mlr_mpi_tests)
endforeach()
add_mpi_test(example_fit_across_ranks 2 fit_across_ranks)
