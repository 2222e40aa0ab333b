// Which basic blocks can follow which, and so in what order a warp runs them when its lanes have parted.
//
// The order is Bourdoncle's weak topological order (1993). It does not depend on where the compiler has put the code.
#include <limits.h>

#include "code.h"

static uint32_t *came_from, *reached_in, search;

static bool calls(uint32_t op, unsigned role) { return cpu_ops[op].action == CALL && cpu_ops[op].callee->role == role; }

// Goes through the code from `start`, as far as the next basic blocks' sites. came_from then leads back from each.
static void explore(uint32_t start, struct site *adding_to) {
    static LIST(uint32_t) waiting;
    if (!came_from) {
        came_from = cpu_allocate((cpu_op_count + 1) * sizeof *came_from);
        reached_in = cpu_allocate((cpu_op_count + 1) * sizeof *reached_in);
    }
    reached_in[start] = ++search;
    came_from[start] = 0;
    waiting.count = 0;
    APPEND(waiting, start);
    for (size_t i = 0; i < waiting.count; i++) {
        uint32_t at = waiting.items[i];
        if (at == cpu_op_count) continue;
        const struct op *op = &cpu_ops[at];
        if (calls(at, BLOCK_HOOK)) {
            if (adding_to && op->site && op->site->function == adding_to->function) APPEND(adding_to->next, op->site);
            continue;
        }
        uint32_t ways[] = {op->action == JUMP || op->action == RETURN ? 0 : at + 1,
                           op->action == JUMP || op->action == BRANCH ? op->target : 0};
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            if (!ways[way] || reached_in[ways[way]] == search) continue;
            reached_in[ways[way]] = search;
            came_from[ways[way]] = at;
            APPEND(waiting, ways[way]);
        }
    }
}

static int next_rank = INT_MAX, visits;
static LIST(struct site *) unplaced;
static struct site *innermost, *outermost;

// Ranks are handed out from the last to the first. Returns the earliest visit that can be reached from `site`.
static int visit(struct site *site) {
    APPEND(unplaced, site);
    int earliest = site->visit = ++visits;
    bool is_in_loop = false;
    FOR_EACH(next, site->next) {
        int reached = (*next)->visit ? (*next)->visit : visit(*next);
        is_in_loop |= reached <= earliest;
        earliest = reached < earliest ? reached : earliest;
    }
    if (earliest < site->visit) return earliest;
    site->visit = INT_MAX;
    while (unplaced.items[--unplaced.count] != site) unplaced.items[unplaced.count]->visit = 0;
    struct site *outer = innermost;
    if (is_in_loop) {
        innermost = site;
        if (!outermost) outermost = site;
        FOR_EACH(next, site->next) {
            if (!(*next)->visit) visit(*next);
        }
    }
    site->rank = next_rank -= 2;
    site->outermost_loop = outermost;
    site->head = innermost;
    innermost = outer;
    if (outermost == site) outermost = NULL;
    return earliest;
}

static void note_latch(struct site *site) {
    if (!site) return;
    FOR_EACH(next, site->next) {
        if ((*next)->rank <= site->rank) APPEND((*next)->latches, site);
    }
}

// An inner loop that comes first in an outer one shares its head, so a loop is known by its latch.
static void find_loop(struct site *site) {
    if (!site || !site->head) return;
    FOR_EACH(latch, site->head->latches) {
        if ((*latch)->rank >= site->rank && (!site->loop || (*latch)->rank < site->loop->rank)) site->loop = *latch;
    }
    FOR_EACH(next, site->next) {
        site->tests_loop |= site->loop && ((*next)->rank < site->head->rank || (*next)->rank > site->loop->rank);
    }
}

void cpu_order_blocks(uint32_t first_op, uint32_t end) {
    for (uint32_t op = first_op; op < end; op++) {
        if (calls(op, BLOCK_HOOK)) explore(op + 1, cpu_ops[op].site);
    }
    if (first_op == end) return;
    struct site entry = {.function = first_op};
    explore(first_op, &entry);
    visit(&entry);
    free(entry.next.items);
    for (uint32_t op = first_op; op < end; op++) note_latch(cpu_ops[op].site);
    for (uint32_t op = first_op; op < end; op++) find_loop(cpu_ops[op].site);
}

uint32_t cpu_end_of_block(uint32_t op) {
    while (op + 1 < cpu_op_count && cpu_ops[op].action != BRANCH && cpu_ops[op].action != JUMP &&
           cpu_ops[op].action != RETURN && !calls(op, BLOCK_HOOK) && !calls(op, OWN_FUNCTION))
        op++;
    return op;
}

// The shortest way, if there is one. After a call, it begins at the start of the function.
const struct bridge *cpu_find_bridge(uint32_t from, struct site *to) {
    FOR_EACH(known, to->bridges) {
        if (known->from == from) return known;
    }
    struct bridge bridge = {from};
    explore(!from || calls(from, OWN_FUNCTION) ? to->function : from, NULL);
    for (uint32_t op = reached_in[to->op] == search ? came_from[to->op] : 0; op && op != from; op = came_from[op])
        APPEND(bridge.ops, op);
    APPEND(to->bridges, bridge);
    return &to->bridges.items[to->bridges.count - 1];
}
