/* What the soft core's gates run while their switching is counted: a cipher in software. */
#include <string.h>

#include "firmware/ciphers/rc4/rc4.h"

int main(void) {
  static const uint8_t kKey[] = {1, 2, 3, 4, 5};
  static const uint8_t kRfc6229[] = {0xb2, 0x39, 0x63, 0x05, 0xf0, 0x3d, 0xc0, 0x27};
  static uint8_t data[256];
  rc4_t rc4;
  rc4_set_key(&rc4, kKey, sizeof kKey);
  rc4_crypt(&rc4, data, data, sizeof data);
  return memcmp(data, kRfc6229, sizeof kRfc6229) != 0;
}
