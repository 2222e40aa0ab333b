// Makes a lesson's small launch stand for a large one. Most kernels would have more blocks of the same kind. But in a
// grid-stride loop, or along a product's k, each thread would go on for longer, and so all that it does only once would
// count for less.
#include "model.h"

enum { FEW_LOADS = 32 };

static const struct site *loop_of(const struct instruction *instruction) { return instruction->block->outermost_loop; }

// Returns how many loads the warp made in the loop that has most.
static double stretch_warp(struct traced_warp *warp, double growth) {
    struct map loads_by_loop = {2 * sizeof(uint64_t)};
    double most = 0;
    FOR_EACH(instruction, warp->instructions) {
        const struct step *step = instruction->step;
        if (!step || step->kind != READ || !is_global(step) || !loop_of(instruction)) continue;
        most = fmax(most,
                    ((double *)cpu_map_find(&loads_by_loop, (uintptr_t)loop_of(instruction)))[1] += instruction->times);
    }
    FOR_EACH(instruction, warp->instructions) {
        bool goes_on =
            loop_of(instruction) && ((double *)cpu_map_find(&loads_by_loop, (uintptr_t)loop_of(instruction)))[1] > 0;
        if (!goes_on) instruction->times /= (float)growth;
    }
    cpu_map_clear(&loads_by_loop);
    return most;
}

// A grid-stride loop that already takes many turns has a grid that does not grow with the data, however small that is.
bool cpu_stretch_loops(struct model *model, const struct filling *filling) {
    bool strides = model->sample->launch->kernel->traits & CUDA_CPU_READS_GRID_SIZE;
    if (!strides && !filling->loops_grow) return false;
    double most = 0;
    model->stretch = filling->growth;
    FOR_EACH_BLOCK(block, model->sample) {
        FOR_EACH_WARP(warp, block, model->sample) most = fmax(most, stretch_warp(warp, filling->growth));
    }
    return !filling->loops_grow && most > FEW_LOADS;
}
