ciphervp_add_test(report SOURCES page_test.cpp paper_test.cpp trends_test.cpp
                  LIBRARIES cvp_report test_process
                  DEPENDS cvp impl-rc4-pipe4)
target_compile_definitions(report PRIVATE CIPHERVP_ROOT="${CIPHERVP_ROOT}")
