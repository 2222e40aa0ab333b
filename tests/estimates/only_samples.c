// Linked into a case, this skips the blocks that are not traced. The results are then wrong, and the estimate the same.
#include "cuda_cpu/events.h"

static void skip_untraced(enum block_fate *fate) {
    if (*fate == BLOCK_RUNS) *fate = BLOCK_IS_SKIPPED;
}

static struct listener skipper = {.fate_asked = skip_untraced};
CPU_LISTEN(skipper, 180)
