#include "models/rabbit/rabbit_timing.h"

namespace cvp {

RabbitTiming::RabbitTiming(const CoreConfig& config)
    : slot_{static_cast<uint32_t>(config.parameters.at("Streams")), config.stream},
      folded_(config.top == "rabbit_folded"),
      buffered_(!folded_ || config.parameters.at("Buffered") != 0),
      lap_(folded_ ? 8 / config.parameters.at("Lanes") : 1) {}

uint32_t RabbitTiming::turns(uint32_t opcode, uint32_t beat, bool last) const {
  const bool carry = beat * beat_bytes() >= 64;
  switch (opcode) {
    case reg::kOpcodeKey:
      return !last ? 1 : folded_ ? 6 * lap_ : 7;
    case reg::kOpcodeIv:
      return !last ? 1 : folded_ ? 5 * lap_ : 6;
    case reg::kOpcodeLoadState:
    case reg::kOpcodeSaveState:
      if (folded_) return carry ? lap_ : lap_ * beat_bytes() / 32;
      return carry && opcode == reg::kOpcodeLoadState ? 2 : 1;
    default:
      break;
  }
  if (buffered_) return lap_;
  // A block's beats are answered in steps 5, 6 and 7 of its lap, and step 0 of the next. A job's
  // last beat waits for the lap to end.
  const uint32_t place = beat % 4;
  const uint32_t waiting = place != 0 ? 1 : beat == 0 ? 6 : 5;
  return waiting + (last && place < 2 ? 2 - place : 0);
}

Cost RabbitTiming::cost(uint32_t turns) const {
  const uint32_t busy = turns * slot_.period;
  return {busy, folded_ ? busy : busy - slot_.period + 1};
}

void RabbitTiming::add(const Piece& piece, uint32_t beat, Costs& costs) const {
  const bool is_data = piece.opcode >= reg::kOpcodeEncrypt;
  if (is_data && piece.data.empty()) return costs.add(cost(1));
  if (is_data && buffered_) return costs.add(cost(lap_), piece.beats);
  for (uint32_t n = 0; n < piece.beats; ++n) {
    costs.add(cost(turns(piece.opcode, beat + n, piece.last && n + 1 == piece.beats)));
  }
}

}  // namespace cvp
