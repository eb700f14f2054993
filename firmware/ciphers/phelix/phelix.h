/* Phelix in software. A repeated nonce gives the key away: use it for study only.
 *
 * A message is phelix_start(), phelix_absorb(), phelix_encrypt() or phelix_decrypt(), and
 * phelix_finish(). The associated data and the text may each come in parts, of which only the last
 * may end inside a word. `out` may equal `in`, and word-aligned buffers are fastest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PHELIX_MAX_KEY_BYTES 32U
#define PHELIX_NONCE_BYTES 16U
#define PHELIX_MAX_TAG_BYTES 16U

typedef struct {
  uint32_t a, b, c, d, e;
} phelix_strands_t;

typedef struct {
  /* Each step's two key words. The first three pairs come again, so any four lie in a row. */
  uint32_t keys[11][2];
  uint32_t key_bytes;
  phelix_strands_t strands;
  uint32_t old[4]; /* the last four values of e, the oldest first */
  uint32_t step;
  uint32_t tail_bytes;
  uint32_t tag_bytes;
  uint64_t absorbed;
} phelix_t;

/* The key has up to PHELIX_MAX_KEY_BYTES bytes, and serves any number of messages. */
void phelix_set_key(phelix_t* phelix, const uint8_t* key, size_t length);
/* The tag has 1 to PHELIX_MAX_TAG_BYTES bytes. */
void phelix_start(phelix_t* phelix, const uint8_t nonce[PHELIX_NONCE_BYTES], size_t tag_bytes);
void phelix_absorb(phelix_t* phelix, const uint8_t* in, size_t length);
void phelix_encrypt(phelix_t* phelix, const uint8_t* in, uint8_t* out, size_t length);
/* The result is not to be trusted until the caller has compared the tag. */
void phelix_decrypt(phelix_t* phelix, const uint8_t* in, uint8_t* out, size_t length);
void phelix_finish(phelix_t* phelix, uint8_t* tag);
