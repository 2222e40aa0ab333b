#include "estimate.h"
const char *const cpu_limit_names[LIMITS] = {"launching", "starting blocks", "instructions", "L1 and shared memory", "L2", "memory", "atomics", "latency"};
void cpu_print_profile(const struct kernel_total *t, size_t count) {
  for (; count--; t++) { printf("DEBUG"); for (int i = 1; i < LIMITS; i++) printf(" %7.1f", t->limits[i]); printf("  r%d%s w%d ipw %.0f\n", t->longest.registers, t->longest.is_guess ? "?" : "", t->longest.resident_warps, t->facts.instructions / ((double)t->grid.x * t->grid.y * t->grid.z * ((t->block.x * t->block.y * t->block.z + 31) / 32))); }
}
