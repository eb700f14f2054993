ciphervp_add_softcore(softcore_accumulator CFU accumulator_cfu SOURCES accumulator_cfu.sv
                      DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
ciphervp_add_test(soft_core SOURCES bench.cpp core_test.cpp random_program.cpp
                  LIBRARIES cvp_softcore cvp_soc DEPENDS softcore softcore_accumulator)
target_compile_definitions(soft_core PRIVATE PLAIN_CORE="$<TARGET_FILE:softcore>"
                           ACCUMULATOR_CORE="$<TARGET_FILE:softcore_accumulator>")
