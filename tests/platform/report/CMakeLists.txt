ciphervp_add_test(report SOURCES page_test.cpp paper_test.cpp LIBRARIES cvp_report test_process
                  DEPENDS cvp)
target_compile_definitions(report PRIVATE CIPHERVP_ROOT="${CIPHERVP_ROOT}")
