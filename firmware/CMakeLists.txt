ciphervp_add_firmware(hello SOURCES apps/hello.c)
