#pragma once

#include "models/shell/core.h"

namespace cvp {

// The timing rule of every Rabbit core. A stream has every streams-th cycle as its turn, and each
// beat takes a whole number of turns.
class RabbitTiming {
 public:
  explicit RabbitTiming(const CoreConfig& config);

  // Adds the costs of a piece whose first beat has this number in its job.
  void add(const Piece& piece, uint32_t beat, Costs& costs) const;
  Slot slot() const { return slot_; }
  bool buffered() const { return buffered_; }
  uint32_t beat_bytes() const { return buffered_ ? 16 : 4; }

 private:
  uint32_t turns(uint32_t opcode, uint32_t beat, bool last) const;
  Cost cost(uint32_t turns) const;

  Slot slot_;
  bool folded_;
  bool buffered_;
  uint32_t lap_;  // the turns in an iteration
};

}  // namespace cvp
