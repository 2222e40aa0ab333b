// Stacks for CUDA threads, and the switch from one to another.
// The switch is in assembly because swapcontext makes a system call, which would be most of a barrier's cost.
#include "block.h"

enum { CACHE_LINE = 64 };

static __thread char *stacks;
static __thread unsigned stacks_opened;

char *cpu_fiber_stack(unsigned number) {
    if (!stacks) stacks = cpu_reserve_closed((size_t)(MAX_THREADS + 1) * STACK_SPACING);
    char *end = stacks + (size_t)(number + 1) * STACK_SPACING;
    if (number == stacks_opened) {
        cpu_protect(end - STACK_BYTES, STACK_BYTES, true);
        stacks_opened++;
    }
    return end - (size_t)(number * 5 % 512) * CACHE_LINE;  // staggered, or all the tops would compete for one cache set
}

bool cpu_is_stack(const void *address) {
    return stacks && within(address, stacks, (size_t)(MAX_THREADS + 1) * STACK_SPACING);
}

// cpu_switch_fiber pushes the registers that a call must preserve, changes stacks, pops them, and returns.
// A new fiber's stack is laid out as if it had been switched from. A null return address ends backtraces.
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, ENTRY_WORD = 6 };
__asm__(
    ".pushsection .text\n"
    ".globl cpu_switch_fiber\n"
    ".type cpu_switch_fiber, @function\n"
    "cpu_switch_fiber:\n"
    "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "    mov %rsp, (%rdi)\n"
    "    mov %rsi, %rsp\n"
    "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "    ret\n"
    ".popsection");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 22, ENTRY_WORD = 20 };
__asm__(
    ".pushsection .text\n"
    ".balign 4\n"
    ".globl cpu_switch_fiber\n"
    ".type cpu_switch_fiber, %function\n"
    "cpu_switch_fiber:\n"
    "    sub sp, sp, 176\n"
    "    stp x19, x20, [sp, 0]; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]\n"
    "    stp x27, x28, [sp, 64]; stp d8, d9, [sp, 80]; stp d10, d11, [sp, 96]; stp d12, d13, [sp, 112]\n"
    "    stp d14, d15, [sp, 128]; stp x29, x30, [sp, 144]; str x30, [sp, 160]\n"
    "    mov x9, sp; str x9, [x0]\n"
    "    mov sp, x1\n"
    "    ldp x19, x20, [sp, 0]; ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x25, x26, [sp, 48]\n"
    "    ldp x27, x28, [sp, 64]; ldp d8, d9, [sp, 80]; ldp d10, d11, [sp, 96]; ldp d12, d13, [sp, 112]\n"
    "    ldp d14, d15, [sp, 128]; ldp x29, x30, [sp, 144]; ldr x9, [sp, 160]\n"
    "    add sp, sp, 176\n"
    "    ret x9\n"
    ".popsection");
#else
#error "The CPU back end runs on x86-64 and 64-bit Arm."
#endif

void *cpu_new_fiber(char *stack_top, void (*main)(void)) {
    uintptr_t *frame = (uintptr_t *)stack_top - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[ENTRY_WORD] = (uintptr_t)main;
    return frame;
}
