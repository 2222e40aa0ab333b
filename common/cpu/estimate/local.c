// Local memory lies in the GPU's memory, like global memory, with a warp's copies of each word side by side in one
// line. So an index that all lanes share costs one line, and lanes that have different indices cost a line each.
// Indices are not traced: one that depends on a thread's own data is taken to be random, and the caches are judged by
// their sizes.
#include "model.h"

// How many of so many places are hit by so many random tries.
static double places_hit(double places, double tries) { return places * (1 - pow(1 - 1 / places, tries)); }

static double bytes_a_thread(const struct model *model) {
    const struct cuda_cpu_kernel *kernel = model->sample->launch->kernel;
    return fmax(kernel->registers ? kernel->local_bytes : model->sample->local_bytes, sizeof(int));
}

static double share_beyond(double capacity, double bytes) { return fmax(0, 1 - capacity / bytes); }

// Every store goes through to L2.
void cpu_charge_local_memory(struct model *model) {
    double words = bytes_a_thread(model) / sizeof(int),
           bytes_an_sm = bytes_a_thread(model) * model->resident * model->sample->warps * WARP;
    double past_l1 = share_beyond(cpu_l1_bytes(model), bytes_an_sm),
           past_l2 = share_beyond(L2_HOLDS_MB * 1e6, bytes_an_sm * model->sms);
    model->local_wait = L1_WAIT + past_l1 * (L2_WAIT - L1_WAIT) + past_l2 * (MEMORY_WAIT - L2_WAIT);
    FOR_EACH_BLOCK(block, model->sample) {
        double passes = 0, l2_ticks = 0;
        FOR_EACH_INSTRUCTION(access, block, model->sample) {
            bool stores = access->operation == OP_local_store;
            if (!stores && access->operation != OP_local_load) continue;
            double lines = access->follows_load ? places_hit(words, access->lanes) : 1;
            double sectors = access->follows_load ? 4 * places_hit(words, access->lanes / 4.0) : 4;
            double ticks = cpu_l2_ticks(model, stores ? WRITE : READ, sectors, lines) * (stores ? 1 : past_l1);
            double times = block->weight * access->times, missing = times * past_l2;
            double us =
                missing * (stores ? cpu_writing_us(sectors, lines) : cpu_reading_us(fmax(lines, sectors / 2), lines));
            access->passes = fmax(1, lines * L1_LINE_TICKS);
            passes += access->times * access->passes;
            l2_ticks += access->times * ticks;
            model->us[MEMORY] += us;

            model->facts.local_requests += times;
            model->facts.l2_bytes += times * sectors * SECTOR * (stores ? 1 : past_l1);
            *(stores ? &model->facts.bytes_written : &model->facts.bytes_read) += missing * sectors * SECTOR;
            cpu_blame(model, L1_AND_SHARED, LOCAL_MEMORY, access->op, cpu_us_of(model, times * access->passes));
            cpu_blame(model, L2, LOCAL_MEMORY, access->op, cpu_us_of(model, times * ticks));
            cpu_blame(model, MEMORY, LOCAL_MEMORY, access->op, us);
        }
        cpu_charge_sm(model, L1_AND_SHARED, block, passes);
        cpu_charge_sm(model, L2, block, l2_ticks);
    }
}
