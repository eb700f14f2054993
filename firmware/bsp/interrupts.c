/* The trap vector, and the handlers that it calls. */
#include <stddef.h>

#include "firmware/bsp/board.h"

#define CAUSE_INTERRUPT 0x80000000U
#define CAUSE_TIMER (CAUSE_INTERRUPT | 7)
#define CAUSE_EXTERNAL (CAUSE_INTERRUPT | 11)

typedef struct {
  board_handler_t* handler;
  void* context;
} callback_t;

static callback_t sources[PLIC_SOURCES];
static callback_t timer;
static board_exception_handler_t* exception_handler;

void board_sleep_until(const volatile bool* flag) {
  const bool enabled = board_disable_interrupts();
  while (!*flag) {
    board_wfi();
    board_enable_interrupts();
    board_disable_interrupts();
  }
  board_restore_interrupts(enabled);
}

void board_attach_interrupt(unsigned source, board_handler_t* handler, void* context) {
  if (source == 0 || source >= PLIC_SOURCES) __builtin_trap();
  const bool enabled = board_disable_interrupts();
  sources[source] = (callback_t){handler, context};
  PLIC_PRIORITY(source) = 1;
  PLIC_ENABLE(source / 32) |= 1U << source % 32;
  CSR_SET(mie, INTERRUPT_EXTERNAL);
  board_restore_interrupts(enabled);
}

/* Priority 0 silences the source. Clearing its enable bit instead would make the PLIC ignore the
 * completion, if a handler detaches itself. */
void board_detach_interrupt(unsigned source) { PLIC_PRIORITY(source) = 0; }

void board_set_timer(uint64_t deadline, board_handler_t* handler, void* context) {
  board_cancel_timer();
  timer = (callback_t){handler, context};
  CLINT_MTIMECMP_HIGH = (uint32_t)(deadline >> 32);
  CLINT_MTIMECMP_LOW = (uint32_t)deadline;
  CSR_SET(mie, INTERRUPT_TIMER);
}

void board_cancel_timer(void) { CSR_CLEAR(mie, INTERRUPT_TIMER); }

void board_on_exception(board_exception_handler_t* handler) { exception_handler = handler; }

static bool handle_external(void) {
  const uint32_t source = PLIC_CLAIM;
  if (source == 0) return true;
  const callback_t callback = sources[source];
  if (callback.handler != NULL) callback.handler(callback.context);
  PLIC_CLAIM = source;
  return callback.handler != NULL;
}

static bool handle(uint32_t cause) {
  if (cause == CAUSE_EXTERNAL) return handle_external();
  if (cause == CAUSE_TIMER && timer.handler != NULL) {
    board_cancel_timer();
    timer.handler(timer.context);
    return true;
  }
  if ((cause & CAUSE_INTERRUPT) == 0 && exception_handler != NULL) {
    CSR_WRITE(mepc, exception_handler(cause, CSR_READ(mepc), CSR_READ(mtval)));
    return true;
  }
  return false;
}

/* After a trap that nothing handles, this removes the vector and returns. The same trap comes
 * again, with every register as it was, and the simulator reports it. */
__attribute__((interrupt("machine"), aligned(4))) void board_trap(void) {
  if (!handle(CSR_READ(mcause))) CSR_WRITE(mtvec, 0);
}
