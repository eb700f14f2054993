#include "tests/bench/algorithms.h"

#include <memory>
#include <stdexcept>

#include "models/d/d.h"
#include "models/e0/e0.h"
#include "models/phelix/phelix.h"
#include "models/rabbit/rabbit.h"
#include "models/rc4/rc4.h"
#include "models/rc5/rc5.h"
#include "models/spritz/spritz.h"
#include "models/w7/w7.h"

namespace cvp::bench {
namespace {

using Data = std::span<uint8_t>;

template <typename Cipher>
Cipher keyed(auto... settings) {
  Cipher cipher;
  cipher.set_key(kKey, settings...);
  return cipher;
}

Encryptor phelix() {
  const auto cipher = std::make_shared<Phelix>(keyed<Phelix>());
  cipher->start(kKey, 8 * Phelix::kMaxTagBytes);
  return {[cipher](Data data) { cipher->encrypt(data); },
          [cipher] {
            const Phelix::Tag tag = cipher->finish();
            return std::vector(tag.begin(), tag.end());
          }};
}

}  // namespace

Encryptor model_algorithm(std::string_view cipher) {
  if (cipher == "rc4") return {[rc4 = keyed<Rc4>()](Data data) mutable { rc4.crypt(data); }};
  if (cipher == "rc5") return {[rc5 = keyed<Rc5>(kRc5Rounds)](Data data) { rc5.encrypt(data); }};
  if (cipher == "w7") return {[w7 = keyed<W7>()](Data data) mutable { w7.crypt(data); }};
  if (cipher == "phelix") return phelix();
  if (cipher == "rabbit") {
    return {[rabbit = keyed<Rabbit>()](Data data) mutable {
      rabbit.crypt(data, Rabbit::Order::kStandard);
    }};
  }
  if (cipher == "spritz") {
    Spritz spritz;
    spritz.absorb(kKey);
    return {[spritz](Data data) mutable { spritz.encrypt(data); }};
  }
  if (cipher == "e0") {
    E0 e0;
    e0.start(kKey, std::span(kKey).first(E0::kIvBytes));
    return {[e0](Data data) mutable { e0.crypt(data); }};
  }
  if (cipher == "d") {
    return {[d = keyed<D>()](Data data) mutable {
      for (; !data.empty(); data = data.subspan(4)) d.encrypt(data.first<4>());
    }};
  }
  throw std::invalid_argument("no such cipher");
}

}  // namespace cvp::bench
