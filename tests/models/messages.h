#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "platform/cosim/catalogue.h"

// Messages to try on any implementation, and what outside sources say that they give.
namespace cvp::test {

using Bytes = std::vector<uint8_t>;
using Random = std::mt19937;

struct Message {
  std::string operation = "encrypt";  // or decrypt, hash, mac
  Bytes key;
  Bytes iv;
  Bytes aad;
  Bytes input;
  uint32_t rounds = 0;
  uint32_t result_bytes = 0;  // of the tag or digest
};

struct KnownAnswer {
  std::string source;
  Message message;
  Bytes output;  // with any tag; of a digest, perhaps only its start
};

inline uint32_t between(Random& random, uint32_t min, uint32_t max) {
  return min + random() % (uint64_t{max} - min + 1);
}
Bytes random_bytes(Random& random, size_t length);

Catalogue catalogue();
// The one that CTest names in CVP_IMPLEMENTATION.
Implementation implementation_under_test();

// Those in vectors/CIPHER.json that this implementation can take.
std::vector<KnownAnswer> known_answers(const Implementation& implementation);
// To encrypt, with about `length` bytes, and a key, IV and settings that the catalogue allows.
Message random_message(Random& random, const Implementation& implementation, size_t length);
// Crypto++'s ciphertext, if it has the cipher.
std::optional<Bytes> reference_encryption(const std::string& cipher, const Message& message);

}  // namespace cvp::test
