# What scripts/bench runs. None of it is part of the default build or the tests.
add_custom_target(bench_programs)
add_dependencies(bench_programs cvp)

# ciphervp_add_workload(NAME SOURCE [DEFINITION...]) makes bench_NAME.elf.
function(ciphervp_add_workload name source)
  ciphervp_add_firmware(bench_${name} SOURCES ${source} DEFINES ${ARGN}
                        DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set_target_properties(firmware_bench_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(bench_programs firmware_bench_${name})
endfunction()

# These are portable, and also become host_NAME.
foreach(name bytes flat indirect muldiv sorting)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/workloads/${name}.c)
  ciphervp_add_workload(${name} ${source})
  add_custom_command(OUTPUT host_${name}
                     COMMAND ${CMAKE_CXX_COMPILER} -x c -O2 ${source} -o host_${name}
                     DEPENDS ${source} workloads/workload.h VERBATIM)
  target_sources(bench_programs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/host_${name})
endforeach()

ciphervp_add_workload(user workloads/sorting.c USER_MODE)
ciphervp_add_workload(switching workloads/switching.c)
ciphervp_add_workload(polling workloads/polling.c)
ciphervp_add_workload(traps workloads/traps.c)
ciphervp_add_workload(timer workloads/traps.c TIMER)
ciphervp_add_workload(empty workloads/empty.c)
ciphervp_add_workload(naps workloads/asleep.c TICKS=1000)
ciphervp_add_workload(sleeps workloads/asleep.c TICKS=10000000)

ciphervp_add_workload(softcore workloads/sorting.c SHORT)
add_executable(bare_softcore EXCLUDE_FROM_ALL bare_softcore.cpp)
ciphervp_host_target(bare_softcore)
target_link_libraries(bare_softcore PRIVATE cvp_soc softcore_rtl)
add_dependencies(bench_programs bare_softcore)
