ciphervp_add_test(run SOURCES run_test.cpp LIBRARIES test_process nlohmann_json::nlohmann_json
                  DEPENDS cvp firmware_cases firmware_hello)
