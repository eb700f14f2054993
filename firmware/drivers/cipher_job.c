/* The driver's lower half: finds the device, and runs jobs on it. */
#include "firmware/bsp/board.h"
#include "firmware/drivers/cipher.h"

#define FIELD(word, name) (((word)&name##_bm) >> name##_bp)

typedef volatile accel__stream__stride40_t stream_regs_t;
typedef uint32_t __attribute__((may_alias)) word_t;

cipher_status_t cipher_open(cipher_t* dev, unsigned slot) {
  if (slot >= ACCELERATOR_SLOTS) return CIPHER_NOT_FOUND;
  volatile accel_t* regs = (volatile accel_t*)ACCELERATOR_BASE(slot);
  const uint32_t id = regs->id;
  if (FIELD(id, ACCEL__ID__MAGIC) != ACCEL__ID__MAGIC_reset) return CIPHER_NOT_FOUND;
  const uint32_t caps = regs->caps;
  *dev = (cipher_t){.regs = regs,
                    .slot = slot,
                    .cipher = FIELD(id, ACCEL__ID__CIPHER),
                    .variant = FIELD(id, ACCEL__ID__VARIANT),
                    .streams = FIELD(caps, ACCEL__CAPS__STREAMS),
                    .block_bytes = FIELD(caps, ACCEL__CAPS__BLOCK_BYTES),
                    .state_bytes = FIELD(caps, ACCEL__CAPS__STATE_BYTES),
                    .caps = caps};
  const bool fits =
      dev->block_bytes <= CIPHER_MAX_BLOCK_BYTES && dev->state_bytes <= 4 * CIPHER_MAX_STATE_WORDS;
  return fits ? CIPHER_OK : CIPHER_UNSUPPORTED;
}

cipher_status_t cipher_find(cipher_t* dev, unsigned cipher) {
  for (unsigned slot = 0; slot < ACCELERATOR_SLOTS; ++slot) {
    if (cipher_open(dev, slot) != CIPHER_OK) continue;
    if (cipher == CIPHER_ANY || cipher == dev->cipher) return CIPHER_OK;
  }
  return CIPHER_NOT_FOUND;
}

/* The interrupt is enabled only while cipher_wait() sleeps, and only for the stream it awaits. */
static void on_interrupt(void* context) {
  cipher_t* dev = context;
  dev->regs->irq_enable = 0;
  dev->interrupted = true;
}

void cipher_use_interrupt(cipher_t* dev, bool use) {
  dev->use_interrupt = use;
  if (use) {
    board_attach_interrupt(ACCELERATOR_SOURCE(dev->slot), on_interrupt, dev);
  } else {
    board_detach_interrupt(ACCELERATOR_SOURCE(dev->slot));
  }
}

bool cipher_busy(const cipher_t* dev, uint32_t streams) { return (dev->regs->busy & streams) != 0; }

/* Keeps the compiler from moving a buffer's accesses across the start or end of DMA. */
static inline void order_memory(void) { __asm__ volatile("" ::: "memory"); }

static cipher_status_t launch(cipher_t* dev, const cipher_job_t* jobs, unsigned count,
                              uint32_t flags, uint32_t* streams) {
  uint32_t mask = 0;
  for (const cipher_job_t* job = jobs; job != jobs + count; ++job) {
    if (job->stream >= dev->streams || (mask >> job->stream & 1) != 0 ||
        job->opcode > ACCEL__STREAM__COMMAND__OPCODE_bm ||
        (job->in_bytes | job->out_bytes) > CIPHER_MAX_JOB_BYTES) {
      return CIPHER_BAD_ARGUMENT;
    }
    mask |= 1U << job->stream;
  }
  if (cipher_busy(dev, mask)) return CIPHER_BUSY;

  for (const cipher_job_t* job = jobs; job != jobs + count; ++job) {
    stream_regs_t* regs = &dev->regs->stream[job->stream];
    regs->command = job->opcode | flags;
    regs->param = job->param;
    regs->source = (uintptr_t)job->in;
    regs->in_length = job->in_bytes;
    regs->destination = (uintptr_t)job->out;
    regs->out_length = job->out_bytes;
  }
  order_memory();
  dev->regs->start = mask;
  *streams = mask;
  return CIPHER_OK;
}

cipher_status_t cipher_start(cipher_t* dev, const cipher_job_t* jobs, unsigned count) {
  uint32_t streams;
  return launch(dev, jobs, count, 0, &streams);
}

static cipher_status_t status_of(uint32_t errors) {
  if (errors == 0) return CIPHER_OK;
  if (errors & ACCEL__STREAM__ERRORS__BAD_COMMAND_bm) return CIPHER_UNSUPPORTED;
  if (errors & ACCEL__STREAM__ERRORS__NO_KEY_bm) return CIPHER_NO_KEY;
  if (errors & ACCEL__STREAM__ERRORS__TIMEOUT_bm) return CIPHER_TIMEOUT;
  if (errors & ACCEL__STREAM__ERRORS__ABORTED_bm) return CIPHER_ABORTED;
  if (errors & (ACCEL__STREAM__ERRORS__BUS_READ_bm | ACCEL__STREAM__ERRORS__BUS_WRITE_bm)) {
    return CIPHER_BUS_ERROR;
  }
  return errors & ACCEL__STREAM__ERRORS__REFUSED_bm ? CIPHER_REFUSED : CIPHER_BAD_ARGUMENT;
}

static cipher_status_t collect(cipher_t* dev, uint32_t streams, bool sleep) {
  for (uint32_t busy; (busy = dev->regs->busy & streams) != 0;) {
    if (!sleep) continue;
    dev->interrupted = false;
    /* Streams started together end in order, so waiting for the last takes one interrupt. */
    dev->regs->irq_enable = 0x80000000U >> __builtin_clz(busy);
    board_sleep_until(&dev->interrupted);
  }
  order_memory();
  dev->regs->done = streams;

  for (; streams != 0; streams &= streams - 1) {
    const cipher_status_t status = status_of(dev->regs->stream[__builtin_ctz(streams)].errors);
    if (status != CIPHER_OK) return status;
  }
  return CIPHER_OK;
}

cipher_status_t cipher_wait(cipher_t* dev, uint32_t streams) {
  if (streams >> dev->streams != 0) return CIPHER_BAD_ARGUMENT;
  return collect(dev, streams, dev->use_interrupt);
}

void cipher_abort(cipher_t* dev, uint32_t streams) {
  dev->regs->abort = streams;
  collect(dev, streams & ((1U << dev->streams) - 1), false);
}

/* Each moves up to `words` words at `offset` of a buffer, and returns the new offset. */
static size_t push_words(stream_regs_t* regs, const cipher_job_t* job, size_t offset,
                         size_t words) {
  const uint8_t* next = (const uint8_t*)job->in + offset;
  const uint8_t* end =
      next + (4 * words < job->in_bytes - offset ? 4 * words : job->in_bytes - offset);
  if ((uintptr_t)next % 4 == 0) {
    for (; end - next >= 4; next += 4) regs->data_in = *(const word_t*)next;
  }
  while (next != end) {
    uint32_t word = 0;
    for (unsigned shift = 0; shift < 32 && next != end; shift += 8)
      word |= (uint32_t)*next++ << shift;
    regs->data_in = word;
  }
  return end - (const uint8_t*)job->in;
}

static size_t pop_words(stream_regs_t* regs, const cipher_job_t* job, size_t offset, size_t words) {
  uint8_t* next = (uint8_t*)job->out + offset;
  uint8_t* end = next + (4 * words < job->out_bytes - offset ? 4 * words : job->out_bytes - offset);
  if ((uintptr_t)next % 4 == 0) {
    for (; end - next >= 4; next += 4) *(word_t*)next = regs->data_out;
  }
  while (next != end) {
    const uint32_t word = regs->data_out;
    for (unsigned shift = 0; shift < 32 && next != end; shift += 8) *next++ = word >> shift;
  }
  return end - (uint8_t*)job->out;
}

static void move_words(cipher_t* dev, const cipher_job_t* jobs, unsigned count) {
  size_t pushed[CIPHER_MAX_STREAMS] = {0};
  size_t popped[CIPHER_MAX_STREAMS] = {0};
  for (bool pending = true; pending;) {
    pending = false;
    for (unsigned n = 0; n < count; ++n) {
      stream_regs_t* regs = &dev->regs->stream[jobs[n].stream];
      const uint32_t status = regs->status;
      if ((status & ACCEL__STREAM__STATUS__PENDING_bm) == 0) continue;
      pending = true;
      pushed[n] =
          push_words(regs, &jobs[n], pushed[n], FIELD(status, ACCEL__STREAM__STATUS__IN_ROOM));
      popped[n] =
          pop_words(regs, &jobs[n], popped[n], FIELD(status, ACCEL__STREAM__STATUS__OUT_LEVEL));
    }
  }
}

cipher_status_t cipher_run(cipher_t* dev, const cipher_job_t* jobs, unsigned count) {
  uint32_t streams;
  const cipher_status_t status =
      launch(dev, jobs, count, dev->use_pio ? ACCEL__STREAM__COMMAND__PIO_bm : 0, &streams);
  if (status != CIPHER_OK) return status;
  if (dev->use_pio) move_words(dev, jobs, count);
  return collect(dev, streams, dev->use_interrupt && !dev->use_pio);
}
