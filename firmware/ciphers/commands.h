/* How the app behind `cvp crypt` reaches a cipher in software. It uses the shell's opcodes, so one
 * app serves software and hardware. Each cipher's folder defines what its catalogue entry needs. */
#pragma once

#include "firmware/drivers/cipher.h"

/* Runs one command on the image's only stream. `out` is NULL or, for encrypt and decrypt, equal to
 * `in`; finish has no `in`. Buffers are word-aligned. Every part of a message but the last is a
 * multiple of 16 bytes. Returns false if the cipher refuses the command. */
bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length);

/* For the cipher's cores without set-up logic. Absent from images that have no such set-up. */
extern const cipher_software_init_t software_init __attribute__((weak));
