#include "models/d/d.h"
#include "models/shell/beats.h"

namespace cvp {
namespace {

constexpr Cost kOneClock = {1, 1};
// The key's last word goes in, and then each step takes a clock.
constexpr Cost kSetup = {1 + D::kSetupSteps, 1 + D::kSetupSteps};

class DCore final : public Core {
 public:
  bool run(const Piece& piece, Costs& costs) override {
    if (piece.opcode == reg::kOpcodeKey) return !gather(piece, key_, costs) || take_key(costs);
    std::span<uint8_t> data = piece.data;
    for (; data.size() >= 4; data = data.subspan(4)) {
      const uint32_t steps = piece.opcode == reg::kOpcodeEncrypt ? cipher_.encrypt(data.first<4>())
                                                                 : cipher_.decrypt(data.first<4>());
      costs.add({steps, steps});
    }
    if (!data.empty()) cipher_.crypt_tail(data);
    costs.add(kOneClock, piece.beats - piece.data.size() / 4);
    return true;
  }

 private:
  bool take_key(Costs& costs) {
    const bool whole = key_.size() == D::kKeyBytes;
    costs.add(whole ? kSetup : kOneClock);
    return whole && cipher_.set_key(key_);
  }

  D cipher_;
  std::vector<uint8_t> key_;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig&) { return std::make_unique<DCore>(); }

}  // namespace cvp
