// Encrypts zeros with a model's algorithm or with Crypto++, and prints a hash of the last chunk.
// Usage: in_memory model|crypto++ CIPHER MIB
#define CRYPTOPP_ENABLE_NAMESPACE_WEAK 1
#include <cryptopp/algparam.h>
#include <cryptopp/arc4.h>
#include <cryptopp/argnames.h>
#include <cryptopp/modes.h>
#include <cryptopp/rabbit.h>
#include <cryptopp/rc5.h>

#include <cstdio>
#include <memory>

#include "tests/bench/algorithms.h"

namespace cvp::bench {
namespace {

using ZeroEncryptor = std::function<void(std::span<uint8_t> output)>;

// A model works in place, so it pays for clearing the buffer.
ZeroEncryptor model(std::string_view cipher) {
  return [algorithm = model_algorithm(cipher)](std::span<uint8_t> output) {
    std::fill(output.begin(), output.end(), 0);
    algorithm.encrypt(output);
  };
}

template <typename Cipher>
ZeroEncryptor keyed(const CryptoPP::NameValuePairs& settings = CryptoPP::g_nullNameValuePairs) {
  const auto cipher = std::make_shared<Cipher>();
  cipher->SetKey(kKey.data(), kKey.size(), settings);
  return [cipher, zeros = std::vector<uint8_t>(kChunkBytes)](std::span<uint8_t> output) {
    cipher->ProcessData(output.data(), zeros.data(), output.size());
  };
}

ZeroEncryptor cryptopp(std::string_view cipher) {
  if (cipher == "rc4") return keyed<CryptoPP::Weak::ARC4>();
  if (cipher == "rabbit") return keyed<CryptoPP::Rabbit::Encryption>();
  if (cipher != "rc5") throw std::invalid_argument("Crypto++ has no such cipher");
  return keyed<CryptoPP::ECB_Mode<CryptoPP::RC5>::Encryption>(
      CryptoPP::MakeParameters(CryptoPP::Name::Rounds(), int{kRc5Rounds}));
}

}  // namespace
}  // namespace cvp::bench

int main(int argc, char* argv[]) try {
  using namespace cvp::bench;
  if (argc != 4) return 2;
  const ZeroEncryptor encrypt =
      argv[1] == std::string_view("model") ? model(argv[2]) : cryptopp(argv[2]);
  std::string buffer(kChunkBytes, '\0');
  for (size_t left = std::stoul(argv[3]) << 20; left != 0; left -= buffer.size()) {
    encrypt({reinterpret_cast<uint8_t*>(buffer.data()), buffer.size()});
  }
  std::printf("%zx\n", std::hash<std::string>()(buffer));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
