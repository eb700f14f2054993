#include "models/rc5/rc5.h"
#include "models/shell/cfu.h"

namespace cvp {
namespace {

// The bits of funct3.
constexpr uint32_t kSecond = 1;
constexpr uint32_t kInverse = 2;
constexpr uint32_t kLoad = 4;

constexpr uint32_t kLatency = 1;

class Rc5Cfu final : public Cfu {
 public:
  Response execute(uint32_t function, uint32_t a, uint32_t b) override {
    if ((function & kLoad) != 0) {
      subkeys_ = {a, b};
      return {0, kLatency};
    }
    const uint32_t subkey = subkeys_[function & kSecond];
    const bool inverse = (function & kInverse) != 0;
    return {inverse ? Rc5::decrypt_half(a, b, subkey) : Rc5::encrypt_half(a, b, subkey), kLatency};
  }

 private:
  std::array<uint32_t, 2> subkeys_{};
};

}  // namespace

std::unique_ptr<Cfu> make_cfu() { return std::make_unique<Rc5Cfu>(); }

}  // namespace cvp
