#include "models/rc4/rc4.h"
#include "models/shell/core.h"

namespace cvp {
namespace {

struct Timing {
  Cost schedule;  // the key's last beat, which runs the key schedule
  Cost data;
};

class Rc4Core final : public Core {
 public:
  explicit Rc4Core(Timing timing) : timing_(timing) {}

  bool run(const Piece& piece, Costs& costs) override {
    if (piece.opcode == reg::kOpcodeKey) return take_key(piece, costs);
    cipher_.crypt(piece.data);
    costs.add(timing_.data, piece.beats);
    return true;
  }

 private:
  bool take_key(const Piece& piece, Costs& costs) {
    if (piece.first) key_.clear();
    key_.insert(key_.end(), piece.data.begin(), piece.data.end());
    costs.add({1, 1}, piece.beats - (piece.last ? 1 : 0));
    if (!piece.last) return true;
    costs.add(timing_.schedule);
    if (key_.empty() || key_.size() > Rc4::kMaxKeyBytes) return false;
    cipher_.set_key(key_);
    return true;
  }

  const Timing timing_;
  Rc4 cipher_;
  std::vector<uint8_t> key_;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig& config) {
  // One clock fills the S-box. A beat is two double rounds, read out a clock later.
  const uint32_t schedule = 1 + 256 / config.parameters.at("KsaRounds");
  return std::make_unique<Rc4Core>(Timing{{schedule, schedule}, {2, 2}});
}

}  // namespace cvp
