#include <cstring>
#include <optional>

#include "models/rc5/rc5.h"
#include "models/shell/core.h"

namespace cvp {
namespace {

constexpr size_t kMaxKeyBytes = 32;
constexpr Cost kAtOnce = {1, 1};

class Rc5Core final : public Core {
 public:
  Rc5Core(uint32_t unroll, uint32_t max_rounds) : unroll_(unroll), max_rounds_(max_rounds) {}

  bool run(const Piece& piece, Costs& costs) override {
    if (piece.opcode == reg::kOpcodeKey) return take_key(piece, costs);
    if (piece.opcode == reg::kOpcodeIv) return take_iv(piece, costs);

    // The next block enters during this one's last pass, whose result is registered.
    costs.add({passes_, passes_ + 1}, piece.beats);
    if (counter_) {
      cipher_.crypt(piece.data, *counter_);
      return true;
    }
    if (piece.opcode == reg::kOpcodeEncrypt) {
      cipher_.encrypt(piece.data);
    } else {
      cipher_.decrypt(piece.data);
    }
    return piece.data.size() % Rc5::kBlockBytes == 0;
  }

 private:
  bool take_key(const Piece& piece, Costs& costs) {
    if (piece.first) key_.clear();
    key_.insert(key_.end(), piece.data.begin(), piece.data.end());
    const uint32_t rounds = piece.param;
    const bool good = key_.size() <= kMaxKeyBytes && rounds != 0 && rounds <= max_rounds_ &&
                      rounds % unroll_ == 0;
    if (!good || !piece.last) {
      costs.add(kAtOnce, piece.beats);
      return good;
    }
    const uint32_t steps = cipher_.set_key(key_, rounds);
    costs.add(kAtOnce, piece.beats - 1);
    costs.add({steps + 1, steps + 1});
    passes_ = rounds / unroll_;
    counter_.reset();
    return true;
  }

  bool take_iv(const Piece& piece, Costs& costs) {
    costs.add(kAtOnce, piece.beats);
    if (!piece.first || !piece.last || piece.data.size() != Rc5::kBlockBytes) return false;
    std::memcpy(&counter_.emplace(), piece.data.data(), Rc5::kBlockBytes);
    return true;
  }

  const uint32_t unroll_;
  const uint32_t max_rounds_;
  Rc5 cipher_;
  std::vector<uint8_t> key_;
  uint32_t passes_ = 1;
  std::optional<uint64_t> counter_;  // absent in ECB mode
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig& config) {
  return std::make_unique<Rc5Core>(config.parameters.at("Unroll"),
                                   config.parameters.at("MaxRounds"));
}

}  // namespace cvp
