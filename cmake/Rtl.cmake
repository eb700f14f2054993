# Verilator's own verilate() runs while CMake configures and compiles the run-time library again
# for every target. With dozens of variants, we verilate on demand and share one run-time.
find_package(verilator 5.006 REQUIRED)

add_library(cvp_verilated STATIC ${VERILATOR_ROOT}/include/verilated.cpp
                                 ${VERILATOR_ROOT}/include/verilated_threads.cpp)
target_include_directories(cvp_verilated SYSTEM PUBLIC ${VERILATOR_ROOT}/include
                                                       ${VERILATOR_ROOT}/include/vltstd)
target_link_libraries(cvp_verilated PUBLIC Threads::Threads)
set_target_properties(cvp_verilated PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden)

find_package(ZLIB REQUIRED)
add_library(cvp_verilated_fst STATIC ${VERILATOR_ROOT}/include/verilated_fst_c.cpp)
target_compile_options(cvp_verilated_fst PRIVATE -O1 -w)
target_link_libraries(cvp_verilated_fst PUBLIC cvp_verilated PRIVATE ZLIB::ZLIB)
set_target_properties(cvp_verilated_fst PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                   CXX_VISIBILITY_PRESET hidden)

set(CIPHERVP_VERILATE_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/RunVerilator.cmake)

# ciphervp_verilate(TARGET [WAVES] TOP module SOURCES file...)
# Adds the design to TARGET as the class Vtop. `lint-rtl` lints it and elaborates it in Yosys.
# With WAVES, Vtop can write FST. That code is left unoptimised, as it is large and seldom run.
function(ciphervp_verilate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WAVES" "TOP" "SOURCES")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.verilated)
  add_custom_command(
    OUTPUT ${folder}/design.cpp ${folder}/waves.cpp ${folder}/Vtop.h
    COMMAND ${CMAKE_COMMAND} -DVERILATOR=${VERILATOR_BIN} -DFOLDER=${folder} -DTOP=${arg_TOP}
            -DWAVES=${arg_WAVES} "-DSOURCES=${arg_SOURCES}" -P ${CIPHERVP_VERILATE_SCRIPT}
    DEPENDS ${arg_SOURCES} ${CIPHERVP_VERILATE_SCRIPT}
    COMMENT "Verilating ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/design.cpp ${folder}/Vtop.h)
  set_source_files_properties(${folder}/design.cpp PROPERTIES COMPILE_OPTIONS -w)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE cvp_verilated)
  if(arg_WAVES)
    target_sources(${target} PRIVATE ${folder}/waves.cpp)
    set_source_files_properties(${folder}/waves.cpp PROPERTIES COMPILE_OPTIONS "-w;-O0")
    target_link_libraries(${target} PRIVATE cvp_verilated_fst)
  endif()

  add_custom_command(
    OUTPUT ${target}.linted
    COMMAND ${VERILATOR_BIN} --lint-only -Wall --unroll-count 256 --top-module ${arg_TOP}
            ${arg_SOURCES}
    COMMAND yosys -q -f "verilog -sv -defer" -p "hierarchy -check -top ${arg_TOP}; proc"
            ${arg_SOURCES}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.linted
    DEPENDS ${arg_SOURCES}
    COMMENT "Linting and elaborating ${target}"
    VERBATIM)
  add_custom_target(lint-${target} DEPENDS ${target}.linted)
  add_dependencies(lint-rtl lint-${target})
endfunction()

add_custom_target(lint-rtl)
