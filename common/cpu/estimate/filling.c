// Makes a lesson's small launch stand for a large one. Most kernels would have more blocks of the same kind. But in a
// grid-stride loop, or along a product's k, each thread would go on for longer, and so all that it does only once would
// count for less.
#include "model.h"

enum { FEW_LOADS = 32 };

// One warp's work in a loop that is inside no other.
struct loop {
    uint64_t key;
    double loads;
    bool multiplies;
};

static struct loop *loop_of(struct map *loops, const struct instruction *instruction) {
    return cpu_map_find(loops, (uintptr_t)instruction->block->outermost_loop);
}

// The loops that grow are those that load data or multiply it. Returns the most loads in one, or -1 if there is none.
static double stretch_warp(struct traced_warp *warp, double growth) {
    struct map loops = {sizeof(struct loop)};
    double most = -1;
    FOR_EACH(instruction, warp->instructions) {
        const struct step *step = instruction->step;
        bool loads = step && step->kind == READ && is_global(step), multiplies = instruction->flops > 1;
        if (!instruction->block->outermost_loop || !(loads || multiplies)) continue;
        struct loop *loop = loop_of(&loops, instruction);
        loop->loads += loads ? instruction->times : 0;
        loop->multiplies |= multiplies;
        most = fmax(most, loop->loads);
    }
    FOR_EACH(instruction, warp->instructions) {
        const struct loop *loop = instruction->block->outermost_loop ? loop_of(&loops, instruction) : NULL;
        if (!loop || !(loop->loads || loop->multiplies)) instruction->times /= (float)growth;
    }
    cpu_map_clear(&loops);
    return most;
}

// A grid-stride loop that already takes many turns has a grid that does not grow with the data, however small that is.
bool cpu_stretch_loops(struct model *model, const struct filling *filling) {
    bool strides = model->sample->launch->kernel->traits & CUDA_CPU_READS_GRID_SIZE;
    if (!strides && !filling->loops_grow) return false;
    double most = -1;
    FOR_EACH_BLOCK(block, model->sample) {
        FOR_EACH_WARP(warp, block, model->sample) most = fmax(most, stretch_warp(warp, filling->growth));
    }
    model->stretch = most < 0 ? 1 : filling->growth;
    // With no such loop anywhere, the kernel is as it was.
    FOR_EACH_BLOCK(block, model->sample) {
        FOR_EACH_INSTRUCTION(instruction, block, model->sample)
        instruction->times *= (float)(filling->growth / model->stretch);
    }
    return !filling->loops_grow && most > FEW_LOADS;
}
