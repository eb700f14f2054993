// The shell's timing as a recurrence over beats. For beat k, with FIFOs of D beats:
//
//   read asked    its turn, once beat k - D has left the input FIFO
//   accepted      its slot, once it has arrived, the core is free, and beat k - D has left the
//                 output FIFO
//   write asked   its turn, once the core has answered
//
// Under a constant cost, all these times soon move on by the same amount in each window of beats.
// From then on whole windows are skipped, so a long job costs little more than a short one.
#include "models/shell/dma_schedule.h"

#include <array>

namespace cvp {
namespace {

constexpr uint32_t kMaxFifoBeats = 16;
constexpr uint32_t kWindowBeats = 3 * kMaxFifoBeats;  // a multiple of any depth and stream count
constexpr uint64_t kRoundTripCycles = 2;  // through the shell's address register, and back

// The earliest cycles for what happens next in one direction.
struct Channel {
  uint64_t request = 0;
  uint64_t reply = 0;
  std::array<uint64_t, kMaxFifoBeats> place{};  // when each place in the FIFO is free

  Channel later(uint64_t cycles, uint32_t depth) const {
    Channel moved{request + cycles, reply + cycles, place};
    for (uint32_t n = 0; n < depth; ++n) moved.place[n] += cycles;
    return moved;
  }
  bool operator==(const Channel&) const = default;
};

class Recurrence {
 public:
  Recurrence(const Lane& lane, const Job& job, uint64_t start, uint32_t stall, uint64_t abort)
      : lane_(lane), job_(job), abort_(abort), core_free_(start + stall) {
    reads_.request = start;
  }

  DmaOutcome solve(const Costs& costs) {
    if (in_beats_ != 0 && job_.source % lane_.beat_bytes != 0) ask(reads_, 0);
    for (const Costs::Run& run : costs.runs()) {
      const uint32_t stop = beat_ + run.beats;
      // Within a stretch, every beat uses the same channels.
      for (const uint32_t limit : {std::min(in_beats_, out_beats_), stop}) {
        stretch(run.cost, std::min(limit, stop));
      }
    }
    const uint32_t offset = job_.destination % lane_.beat_bytes;
    if (out_beats_ != 0 && offset != 0) write(0);

    const uint64_t last = std::max(last_reply_, abort_ == kNoCycle ? answered_ : abort_);
    const uint32_t reached = std::max(beats_written_ * lane_.beat_bytes, offset) - offset;
    return {last + kWindDownCycles, std::min(reached, job_.out_length)};
  }

 private:
  struct Transfer {
    uint64_t asked;
    uint64_t replied;
  };

  Transfer ask(Channel& channel, uint64_t ready) {
    const uint64_t asked = next_in(lane_.turn, std::max(channel.request, ready));
    const uint64_t replied = std::max(asked + kRoundTripCycles + lane_.latency, channel.reply);
    channel.request = asked + 1;
    channel.reply = replied + lane_.interval;
    if (asked <= abort_) last_reply_ = std::max(last_reply_, replied);
    return {asked, replied};
  }

  uint64_t write(uint64_t ready) {
    const uint64_t asked = ask(writes_, ready).asked;
    if (asked <= abort_) ++beats_written_;
    return asked;
  }

  void step(Cost cost) {
    const uint32_t place = beat_ & (lane_.fifo_beats - 1);
    uint64_t offered = core_free_;
    if (beat_ < in_beats_)
      offered = std::max(offered, ask(reads_, reads_.place[place]).replied + 1);
    if (beat_ < out_beats_) offered = std::max(offered, writes_.place[place]);
    const uint64_t accepted = next_in(lane_.slot, offered);
    core_free_ = accepted + cost.busy;
    answered_ = accepted + cost.latency;
    reads_.place[place] = accepted + 1;
    if (beat_ < out_beats_) writes_.place[place] = write(answered_ + 1) + 1;
    ++beat_;
  }

  void stretch(Cost cost, uint32_t stop) {
    while (abort_ == kNoCycle && beat_ + 3 * kWindowBeats < stop) skip_if_steady(cost, stop);
    while (beat_ < stop) step(cost);
  }

  // Runs one window. If that only moved every time on, skips all but the last of the rest.
  void skip_if_steady(Cost cost, uint32_t stop) {
    const Channel reads = reads_;
    const Channel writes = writes_;
    const uint64_t core_free = core_free_;
    for (uint32_t n = 0; n < kWindowBeats; ++n) step(cost);

    const bool reading = beat_ < in_beats_;
    const bool writing = beat_ < out_beats_;
    const uint64_t period = core_free_ - core_free;
    if (reading && reads.later(period, lane_.fifo_beats) != reads_) return;
    if (writing && writes.later(period, lane_.fifo_beats) != writes_) return;

    const uint32_t windows = (stop - beat_) / kWindowBeats - 1;
    beat_ += windows * kWindowBeats;
    core_free_ += windows * period;
    if (reading) reads_ = reads_.later(windows * period, lane_.fifo_beats);
    if (writing) {
      writes_ = writes_.later(windows * period, lane_.fifo_beats);
      beats_written_ += windows * kWindowBeats;
    }
  }

  const Lane& lane_;
  const Job& job_;
  const uint64_t abort_;
  const uint32_t in_beats_ = divide_up(job_.in_length, lane_.beat_bytes);
  const uint32_t out_beats_ = divide_up(job_.out_length, lane_.beat_bytes);

  Channel reads_;
  Channel writes_;
  uint64_t core_free_;
  uint64_t answered_ = 0;
  uint64_t last_reply_ = 0;
  uint32_t beat_ = 0;
  uint32_t beats_written_ = 0;
};

}  // namespace

DmaOutcome schedule_dma(const Lane& lane, const Job& job, const Costs& costs, uint64_t start,
                        uint32_t stall, uint64_t abort) {
  return Recurrence(lane, job, start, stall, abort).solve(costs);
}

}  // namespace cvp
