#pragma once

#include "models/shell/lane.h"

namespace cvp {

struct DmaOutcome {
  uint64_t end;  // the first cycle in which the stream is idle
  uint32_t bytes_written;
};

// Times a DMA job that is busy from cycle `start`, and that is aborted in cycle `abort` if given.
// The core takes no beat in the first `stall` cycles.
DmaOutcome schedule_dma(const Lane& lane, const Job& job, const Costs& costs, uint64_t start,
                        uint32_t stall, uint64_t abort = kNoCycle);

}  // namespace cvp
