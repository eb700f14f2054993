#include "models/e0/e0.h"
#include "models/shell/beats.h"

namespace cvp {
namespace {

// One clock clears the generator, 239 run it and one reloads it.
constexpr Cost kSetup = {241, 241};
constexpr Cost kOneClock = {1, 1};

class E0Core final : public Core {
 public:
  bool run(const Piece& piece, Costs& costs) override {
    if (piece.opcode == reg::kOpcodeKey) return !gather(piece, key_, costs) || take_key(costs);
    if (piece.opcode == reg::kOpcodeIv) return !gather(piece, iv_, costs) || take_iv(costs);
    if (!started_) {
      std::fill(piece.data.begin(), piece.data.end(), 0);
      costs.add(kOneClock, piece.beats);
      return false;
    }
    cipher_.crypt(piece.data);
    add_serial_costs(piece, 8, costs);
    return true;
  }

 private:
  bool take_key(Costs& costs) {
    costs.add(kOneClock);
    started_ = false;
    return key_.size() == E0::kKeyBytes;
  }

  bool take_iv(Costs& costs) {
    started_ = iv_.size() == E0::kIvBytes;
    costs.add(started_ ? kSetup : kOneClock);
    if (started_) cipher_.start(key_, iv_);
    return started_;
  }

  E0 cipher_;
  std::vector<uint8_t> key_;
  std::vector<uint8_t> iv_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig&) { return std::make_unique<E0Core>(); }

}  // namespace cvp
