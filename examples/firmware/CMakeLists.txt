# A firmware project to copy. docs/tutorial.md in CipherVP walks through it.
cmake_minimum_required(VERSION 3.25)
project(packet LANGUAGES NONE)

set(CIPHERVP "${PROJECT_SOURCE_DIR}/../.." CACHE PATH "CipherVP's source folder")
if(NOT EXISTS ${CIPHERVP}/cmake/Firmware.cmake)
  message(FATAL_ERROR "Say where CipherVP's sources are, with -DCIPHERVP=FOLDER")
endif()
include(${CIPHERVP}/cmake/Firmware.cmake)

# -Og keeps variables and calls as a debugger expects them. Without it, the build is -O2.
file(GLOB driver CONFIGURE_DEPENDS ${CIPHERVP}/firmware/drivers/*.c)
ciphervp_add_firmware(packet SOURCES main.c ${driver} OPTIONS -Og DIRECTORY ${PROJECT_BINARY_DIR})

# For .vscode/launch.json.
file(CREATE_LINK ${CIPHERVP}/build/bin/cvp ${PROJECT_BINARY_DIR}/cvp SYMBOLIC)
file(CREATE_LINK ${CIPHERVP}/firmware/bsp/ciphervp.svd ${PROJECT_BINARY_DIR}/ciphervp.svd SYMBOLIC)
