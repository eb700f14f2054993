set(rabbit ${PROJECT_SOURCE_DIR}/firmware/ciphers/rabbit)
ciphervp_add_firmware(rabbit_driver DIRECTORY ${CIPHERVP_TEST_FIRMWARE_DIR}
                      SOURCES rabbit_driver.c ${CIPHERVP_DRIVER} ${rabbit}/rabbit.c
                              ${rabbit}/rabbit_software_init.c)

get_property(variants GLOBAL PROPERTY CIPHERVP_VARIANTS)
list(FILTER variants INCLUDE REGEX "^rabbit-")
foreach(variant IN LISTS variants)
  foreach(model tlm rtl)
    add_test(NAME rabbit_driver_${model}:${variant}
             COMMAND cvp run ${CIPHERVP_TEST_FIRMWARE_DIR}/rabbit_driver.elf
                     --accel ${variant}:${model} --max-cycles 100000000)
  endforeach()
endforeach()
