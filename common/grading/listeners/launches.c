// Notes each launch, and counts the steps that its threads take.
#include <sched.h>
#include <unistd.h>

#include "listeners.h"

enum { LAUNCHES_LISTED = 4 };

static void print_shape(FILE *out, dim3 shape) {
    if (shape.z != 1) {
        fprintf(out, "dim3(%u, %u, %u)", shape.x, shape.y, shape.z);
    } else if (shape.y != 1) {
        fprintf(out, "dim3(%u, %u)", shape.x, shape.y);
    } else {
        fprintf(out, "%u", shape.x);
    }
}

const char *describe_launch(const struct launch *launch) {
    static char text[200];
    FILE *out = fmemopen(text, sizeof text, "w");
    if (!out) cpu_die("The grader ran out of memory.");
    fprintf(out, "%.60s<<<", launch->kernel->name);
    print_shape(out, launch->grid);
    fputs(", ", out);
    print_shape(out, launch->block);
    if (launch->dynamic_shared) fprintf(out, ", %zu", launch->dynamic_shared);
    fputs(">>>", out);
    fclose(out);
    return text;
}

static void note_launch(const struct launch *launch) {
    Watch *watch = &case_watch;
    if (watch->launch_count <= LAUNCHES_LISTED) {
        size_t used = strlen(watch->launches);
        snprintf(watch->launches + used, sizeof watch->launches - used, "%s%s", used ? ", " : "",
                 watch->launch_count < LAUNCHES_LISTED ? describe_launch(launch) : "and more");
    }
    watch->launch_count++;
    watch->threads += launch->blocks * launch->threads;
    if (launch->blocks > watch->most_blocks) {
        watch->most_blocks = launch->blocks;
        watch->block_threads = launch->threads;
    }
}

// Blocks run on several cores at once.
static size_t add(size_t *counter, size_t amount) { return __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED); }

static void count_block(void) {
    if (add(&case_watch.steps, cpu_block.launch->threads) <= case_watch.most_steps) return;
    static bool stopping;
    cpu_locks_held++;  // this block has done nothing for the watchdog to stop
    while (__atomic_exchange_n(&stopping, true, __ATOMIC_RELAXED)) pause();  // another core is ending the run
    report_out_of_steps(line_in_answer(cpu_block.launch->operation.site));
    _exit(EXIT_SUCCESS);  // exit would wait for this kernel
}

static void count_barrier(void) { add(&case_watch.steps, cpu_block.launch->threads); }

// The block that these threads wait for may need this core.
static void count_spin(void) {
    add(&case_watch.spins, 1);
    sched_yield();
}

static void count_warp_call(unsigned warp, unsigned group) {
    const struct thread *first = &cpu_block.threads[warp * WARP + __builtin_ctz(group)];
    add(&case_watch.steps, __builtin_popcount(group));
    if (first->call.function == CUDA_CPU_MATRIX_PRODUCT) add(&case_watch.matrix_products, 1);
}

static struct listener listener = {.launch_issued = note_launch,
                                   .block_begins = count_block,
                                   .barrier = count_barrier,
                                   .warp_call = count_warp_call,
                                   .spinners_released = count_spin};
CPU_LISTEN(listener, 150)
