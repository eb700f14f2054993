# A cipher that is wrong on purpose. It is built apart, and the suites of variants never see it.
set(CIPHERVP_PLUGIN_DIR ${CMAKE_CURRENT_BINARY_DIR}/plugins)
get_property(shipped GLOBAL PROPERTY CIPHERVP_VARIANTS)
ciphervp_add_cipher(CATALOGUE ${CMAKE_CURRENT_SOURCE_DIR}/flawed/catalogue.json
                    RTL ${CMAKE_CURRENT_SOURCE_DIR}/flawed)
set_property(GLOBAL PROPERTY CIPHERVP_VARIANTS ${shipped})

ciphervp_add_firmware(mishaps DIRECTORY ${CIPHERVP_TEST_FIRMWARE_DIR}
  SOURCES mishaps.c ${CIPHERVP_DRIVER} ${PROJECT_SOURCE_DIR}/firmware/ciphers/rc4/rc4.c)
ciphervp_add_test(cosim SOURCES cosim_test.cpp LIBRARIES test_process nlohmann_json::nlohmann_json
                  DEPENDS cvp firmware_mishaps impl-flawed-core impl-rc4-design2)
target_compile_definitions(cosim PRIVATE FLAWED_PLUGIN_DIR="${CIPHERVP_PLUGIN_DIR}"
                                         MISHAPS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/mishaps.c")
