/* Context switches as an RTOS makes them: ecall, save every register, load another task's, mret. */
#include <stdlib.h>

#include "firmware/bsp/board.h"
#include "workload.h"

enum { TASKS = 4, SWITCHES = 3000000, STACK_WORDS = 1024 };

/* A context is the pc, x1 to x31, and the next context. mscratch points to the running one. */
typedef struct context {
  uint32_t pc, x[31];
  struct context* next;
} context_t;

__asm__(
    ".macro each_register op\n"
    "  .irp n,1,2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
    "    \\op x\\n, 4*\\n(t6)\n"
    "  .endr\n"
    ".endm\n"
    ".pushsection .text; .balign 4; switch_task:\n"
    "  csrrw t6, mscratch, t6; each_register sw; csrr t0, mscratch; sw t0, 124(t6)\n"
    "  csrr t0, mepc; addi t0, t0, 4; sw t0, 0(t6)\n"
    "  lw t6, 128(t6); csrw mscratch, t6; lw t0, 0(t6); csrw mepc, t0\n"
    "  each_register lw; lw t6, 124(t6); mret\n"
    ".popsection");
void switch_task(void);

static uint32_t turn, checksum;

static void task(uint32_t number) {
  for (uint32_t state = number + 1; turn < SWITCHES;) {
    assert(turn % TASKS == number);
    ++turn;
    checksum += next_random(&state);
    __asm__ volatile("ecall" ::: "memory");
  }
  exit(report(checksum));
}

int main(void) {
  static context_t contexts[TASKS];
  static _Alignas(16) uint32_t stacks[TASKS][STACK_WORDS];
  for (uint32_t n = 0; n < TASKS; ++n) {
    contexts[n] = (context_t){(uint32_t)task,
                              {[1] = (uint32_t)&stacks[n][STACK_WORDS], [9] = n},
                              &contexts[(n + 1) % TASKS]};
  }
  CSR_WRITE(mscratch, contexts);
  CSR_WRITE(mtvec, switch_task);
  task(0);
}
