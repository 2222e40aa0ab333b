// Counts what each instruction of an answer asks of memory. Only a checking build has these events.
#include "listeners.h"

// A block does some things whether or not it has any data: it clears its bins, runs its tree, and hands in the result.
// This much, for each whole warp, counts against no budget. So a fixed grid is not charged for its spare blocks.
static const size_t OVERHEAD[MEASURES] = {
    [GLOBAL_ATOMICS] = 4, [ACCESSES] = 48 * WARP, [LONE_ACCESSES] = 8, [REPEATED_LOADS] = 4 * WARP};

// One thread may go through a result for each lane or each warp, and a tree ends with one lane in each warp.
enum { LONGEST_LONE_RUN = 40, THREADS_FOR_EACH_LONE_ACCESS = 12 };

struct instruction {
    const char *site;
    size_t counts[MEASURES];
    size_t lone_run, lone_since;  // its lone accesses since that moment of teamwork
};
static LIST(struct instruction) instructions;
static Tally tallies[MEASURES];
static size_t in_this_block[MEASURES];
static size_t teamwork;  // counts the blocks, and the requests that several lanes make together

static struct instruction *instruction_at(const char *site) {
    FOR_EACH(instruction, instructions) {
        if (instruction->site == site) return instruction;
    }
    APPEND(instructions, (struct instruction){.site = site});
    return &instructions.items[instructions.count - 1];
}

static void count(struct instruction *instruction, Measure measure, size_t amount) {
    Tally *tally = &tallies[measure];
    size_t overhead = OVERHEAD[measure] * (cpu_block.launch->threads / WARP);
    tally->overhead += smaller(amount, overhead - smaller(in_this_block[measure], overhead));
    tally->total += amount;
    in_this_block[measure] += amount;
    tally->in_busiest_block = larger(tally->in_busiest_block, in_this_block[measure]);
    instruction->counts[measure] += amount;
}

static void begin_block(void) {
    memset(in_this_block, 0, sizeof in_this_block);
    teamwork++;
}

static void count_lone_access(struct instruction *instruction) {
    if (instruction->lone_since != teamwork) instruction->lone_run = 0;
    instruction->lone_since = teamwork;
    size_t longest = larger(LONGEST_LONE_RUN, cpu_block.launch->threads / THREADS_FOR_EACH_LONE_ACCESS);
    count(instruction, LONE_ACCESSES, 1);
    count(instruction, LONE_RUNS, ++instruction->lone_run > longest);
}

static void count_request(const struct request *request) {
    if (request->space == CUDA_CPU_CONSTANT) return;
    struct instruction *instruction = instruction_at(request->site);
    int lanes = __builtin_popcount(request->lanes);
    if (request->space == CUDA_CPU_SHARED) {
        count(instruction, BANK_CONFLICTS, request->cost - request->ideal);
    } else {
        if (request->kind != WRITE) count(instruction, SECTORS_READ, request->cost);
        if (request->kind != READ) count(instruction, SECTORS_WRITTEN, request->cost);
        if (request->kind == READ && lanes == WARP && request->cost == 1) count(instruction, REPEATED_LOADS, lanes);
    }
    count(instruction, ACCESSES, lanes);
    if (lanes == 1) {
        count_lone_access(instruction);
    } else {
        teamwork++;
    }
}

static void count_atomic(const struct atomic *atomic) {
    bool adds_zero = atomic->function == CUDA_CPU_ACCUMULATE && atomic->after == atomic->before;
    if (atomic->access.region->space != CUDA_CPU_SHARED && !adds_zero)
        count(instruction_at(atomic->access.site), GLOBAL_ATOMICS, 1);
}

static size_t count_on_line(Measure measure, int line) {
    size_t sum = 0;
    FOR_EACH(instruction, instructions)
    sum += line_in_answer(instruction->site) == line ? instruction->counts[measure] : 0;
    return sum;
}

Tally tally_of(Measure measure) { return tallies[measure]; }

Blame blame_for(Measure measure) {
    LIST(const char *) sites = {0};
    FOR_EACH(instruction, instructions) APPEND(sites, instruction->site);
    cpu_look_up_sites(sites.items, sites.count);
    free(sites.items);

    Blame worst = {0};
    FOR_EACH(instruction, instructions) {
        int line = line_in_answer(instruction->site);
        size_t count = count_on_line(measure, line);
        if (count > worst.count) worst = (Blame){line, count};
    }
    return worst;
}

static struct listener listener = {.block_begins = begin_block, .request = count_request, .atomic = count_atomic};

// Working out requests slows the checker down, and the back end does it only if somebody listens from the start.
__attribute__((constructor(150))) static void listen_if_wanted(void) {
    if (getenv("GRADER_COUNTS")) cpu_listen(&listener);
}
