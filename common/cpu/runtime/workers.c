// Shares out a launch's blocks among the cores. The device thread works too.
#include "block.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t launch_opened = PTHREAD_COND_INITIALIZER;
static pthread_cond_t helpers_left = PTHREAD_COND_INITIALIZER;
static const struct launch *open_launch;  // null once it has no blocks left to take
static uint64_t launches;
static int helpers_at_work;
static uint64_t next_block;
static __thread uint64_t blocks_done;

// Blocks are taken in rising order, so a block that waits for an earlier one does not wait for ever.
static void work_on(const struct launch *launch) {
    uint64_t blocks = smaller(launch->blocks, cpu_most_blocks_run), share = smaller(blocks / 256 + 1, 256);
    blocks_done = 0;
    cpu_enter_launch(launch);
    while (!cpu_device_failed()) {
        uint64_t first = __atomic_fetch_add(&next_block, share, __ATOMIC_RELAXED);
        if (first >= blocks) break;
        uint64_t end = smaller(first + share, blocks);
        for (uint64_t block = first; block < end && !cpu_device_failed(); block++, blocks_done++) cpu_run_block(block);
    }
    cpu_leave_launch();
}

static void *helper(void *unused) {
    cpu_watch_worker();
    pthread_mutex_lock(&lock);
    for (uint64_t joined = 0;;) {
        while (!open_launch || joined == launches) pthread_cond_wait(&launch_opened, &lock);
        const struct launch *launch = open_launch;
        joined = launches;
        helpers_at_work++;
        pthread_mutex_unlock(&lock);
        work_on(launch);
        pthread_mutex_lock(&lock);
        if (--helpers_at_work == 0) pthread_cond_signal(&helpers_left);
    }
    return unused;
}

static void call_helpers(const struct launch *launch) {
    pthread_mutex_lock(&lock);
    if (launches++ == 0) {
        for (int core = 1; core < cpu_cores(); core++) cpu_start_thread(helper);
    }
    open_launch = launch;
    pthread_cond_broadcast(&launch_opened);
    pthread_mutex_unlock(&lock);
}

// A helper that has not woken by now misses this launch, and is not waited for.
static void dismiss_helpers(void) {
    pthread_mutex_lock(&lock);
    open_launch = NULL;
    while (helpers_at_work) pthread_cond_wait(&helpers_left, &lock);
    pthread_mutex_unlock(&lock);
}

static void run_first_block(const struct launch *launch) {
    cpu_enter_launch(launch);
    cpu_run_block(next_block++);
    cpu_leave_launch();
}

void cpu_run_grid(const struct launch *launch) {
    next_block = 0;
    cpu_begin_progress();
    if (IS_HEARD(fate_asked)) run_first_block(launch);
    if (cpu_cores() > 1 && launch->blocks > next_block + 1) call_helpers(launch);
    work_on(launch);
    dismiss_helpers();
    cpu_end_progress();
}

// The other cores are taken to keep pace with this one.
double cpu_share_of_grid_done(void) {
    const struct launch *launch = cpu_block.launch;
    double own = (double)blocks_done + (double)cpu_threads_ended() / launch->threads;
    double share = own * (double)smaller(cpu_cores(), launch->blocks) / (double)launch->blocks;
    return share < 0.99 ? share : 0.99;
}
