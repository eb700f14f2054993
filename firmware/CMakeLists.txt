ciphervp_add_firmware(hello SOURCES apps/hello.c)

# Sources for the images that the catalogue and the tests make.
set(driver drivers/cipher.c drivers/cipher_job.c drivers/cipher_status.c)
set(software_app apps/crypt.c apps/crypt_in_software.c drivers/cipher_status.c)
set(hardware_app apps/crypt.c apps/crypt_in_hardware.c ${driver})
foreach(group driver software_app hardware_app)
  list(TRANSFORM ${group} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  string(TOUPPER ${group} name)
  set(CIPHERVP_${name} ${${group}} PARENT_SCOPE)
endforeach()

ciphervp_add_firmware(crypt SOURCES ${hardware_app})

add_subdirectory(ciphers/rc5/experiment)
