#include "firmware/drivers/cipher.h"

const char* cipher_status_text(cipher_status_t status) {
  static const char* const kTexts[] = {
      [CIPHER_OK] = "success",
      [CIPHER_NOT_FOUND] = "no such accelerator",
      [CIPHER_BAD_ARGUMENT] = "bad argument",
      [CIPHER_UNSUPPORTED] = "the core lacks the operation",
      [CIPHER_BUSY] = "the stream is busy",
      [CIPHER_NO_KEY] = "the stream has no key",
      [CIPHER_REFUSED] = "the cipher refused the input",
      [CIPHER_BUS_ERROR] = "DMA met a bus error",
      [CIPHER_ABORTED] = "the job was aborted",
      [CIPHER_TIMEOUT] = "the job timed out",
  };
  return (size_t)status < sizeof kTexts / sizeof *kTexts ? kTexts[status] : "unknown status";
}
