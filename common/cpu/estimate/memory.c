// The limit of the GPU's memory. The sample shows what all the blocks ask of L2, but not how much of that they have in
// common. So in each allocation, no more is taken to come from memory than lies between the lowest address and the
// highest. What is asked for again is in L2 if there is room for it, and also if neighbouring blocks are the ones
// asking.
#include "model.h"

enum { BURST = 2 * SECTOR };  // the least that the memory reads

struct amount {
    double lines, bursts, sectors;
};

// One allocation's reads, or its writes.
struct flow {
    struct amount first, again;  // by a block, for the first time and after its share of L2 has lost them
    struct amount used;          // all the blocks' first, without what they have in common
    double bytes;                // that the lanes asked for
    uintptr_t lowest, highest;   // lines
    double roaming, requests;    // the first go far afield, and in no pattern
    const struct op *costliest;
    double its_cost;
};

struct traffic {
    uint64_t key;
    const struct region *region;
    struct flow flows[2];
    bool has_atomics;
    double missing;  // the share of it that L2 has no room for
};

static struct map traffic_by_region = {sizeof(struct traffic)};

void cpu_begin_traffic(void) { cpu_map_clear(&traffic_by_region); }

static struct flow *flow_of(const struct step *step) {
    struct traffic *traffic = cpu_map_find(&traffic_by_region, (uintptr_t)step->region);
    traffic->region = step->region;
    traffic->has_atomics |= step->kind == ATOMIC;
    return &traffic->flows[step->kind != READ];
}

// Lanes that go far apart, by distances that differ.
static bool roams(const struct step *step) {
    int32_t previous = 0, last_distance = 0, changes = 0, farthest = 0;
    FOR_EACH_LANE(lane, step->lanes) {
        changes += step->offsets[lane] - previous != last_distance;
        last_distance = step->offsets[lane] - previous;
        previous = step->offsets[lane];
        farthest = (int32_t)larger(farthest, llabs(previous) & INT32_MAX);
    }
    return 2 * changes > __builtin_popcount(step->lanes) && (size_t)farthest > step->region->size / 8;
}

void cpu_note_request(const struct instruction *access, double weight, int sectors) {
    const struct step *step = access->step;
    struct flow *flow = flow_of(step);
    flow->bytes += weight * access->lanes * access->size;
    flow->requests += weight * sectors;
    if (access->lines > 1 ? roams(step) : access->follows_load) flow->roaming += weight * sectors;
    if (weight * sectors > flow->its_cost) flow->costliest = access->op, flow->its_cost = weight * sectors;
    // A loop that was cut short went further than was seen.
    if (step->times > 1) flow->lowest = (uintptr_t)step->region->base / LINE;
    if (step->times > 1) flow->highest = ((uintptr_t)step->region->base + step->region->size - 1) / LINE;
}

static int bursts_in(unsigned sectors) { return ((sectors & 3) != 0) + ((sectors & 12) != 0); }

void cpu_note_sectors(const struct instruction *access, double weight, uintptr_t line, unsigned known, unsigned added,
                      bool is_again) {
    struct flow *flow = flow_of(access->step);
    struct amount *amount = is_again ? &flow->again : &flow->first;
    amount->lines += weight * !known;
    amount->bursts += weight * (bursts_in(known | added) - bursts_in(known));
    amount->sectors += weight * __builtin_popcount(added);
    flow->lowest = flow->lowest ? smaller(flow->lowest, line) : line;
    flow->highest = larger(flow->highest, line);
}

static void find_what_is_used(struct flow *flow) {
    double span = (double)(flow->highest - flow->lowest + 1);
    flow->used = (struct amount){fmin(flow->first.lines, span), fmin(flow->first.bursts, span * LINE / BURST),
                                 fmin(flow->first.sectors, span * LINE / SECTOR)};
}

static double bytes_used(const struct traffic *traffic) {
    return fmax(traffic->flows[0].used.sectors, traffic->flows[1].used.sectors) * SECTOR;
}

static bool is_used_again(const struct traffic *traffic) {
    const struct flow *reads = &traffic->flows[0], *writes = &traffic->flows[1];
    return reads->first.sectors + reads->again.sectors + writes->first.sectors + writes->again.sectors >
           1.5 * (reads->used.sectors + writes->used.sectors);
}

// The smaller an array that is used again, the more often each of its lines is, and the surer it is of a place.
static void share_out_l2(double growth) {
    FOR_EACH_RECORD(struct traffic, traffic, &traffic_by_region) {
        double rivals = bytes_used(traffic);
        FOR_EACH_RECORD(struct traffic, other, &traffic_by_region) {
            if (other != traffic && is_used_again(other)) rivals += fmin(bytes_used(other), bytes_used(traffic));
        }
        traffic->missing = fmax(0, 1 - L2_HOLDS_MB * 1e6 / (rivals * growth));
    }
}

static struct amount moved_by(const struct flow *flow, double missing) {
    double roaming = flow->roaming / fmax(flow->requests, 1);
    double repeated = flow->first.sectors ? roaming * (1 - flow->used.sectors / flow->first.sectors) : 0;
    return (struct amount){flow->used.lines + missing * (flow->again.lines + repeated * flow->first.lines),
                           flow->used.bursts + missing * (flow->again.bursts + repeated * flow->first.bursts),
                           flow->used.sectors + missing * (flow->again.sectors + repeated * flow->first.sectors)};
}

// Lines that lie apart cost more than their bytes, since the memory must open a row for each.
double cpu_reading_us(double bursts, double lines) {
    return fmax(bursts * BURST / READ_BYTES_A_US, lines / READ_LINES_A_US);
}
double cpu_writing_us(double sectors, double lines) {
    return fmax(sectors * SECTOR / WRITE_BYTES_A_US, lines / WRITE_LINES_A_US);
}

static void charge_flow(struct model *model, const struct flow *flow, double us, double bytes_a_us) {
    double useful = fmin(us, fmin(flow->bytes, flow->used.sectors * SECTOR) / bytes_a_us);
    model->us[MEMORY] += us;
    cpu_blame(model, MEMORY, PLAIN_WORK, flow->costliest, useful);
    cpu_blame(model, MEMORY, SCATTERED, flow->costliest, us - useful);
}

// A sector that is only partly written must be read first. What was written last is still in L2 when the launch ends.
void cpu_charge_memory(struct model *model) {
    double all_written = 0;
    FOR_EACH_RECORD(struct traffic, traffic, &traffic_by_region) {
        for (int writes = 0; writes < 2; writes++) find_what_is_used(&traffic->flows[writes]);
        all_written += traffic->flows[true].used.lines * LINE;
    }
    share_out_l2(model->growth);
    double leaving = model->fills_gpu ? 1 : fmax(0, 1 - UNWRITTEN_MB * 1e6 / fmax(all_written, 1));
    FOR_EACH_RECORD(struct traffic, traffic, &traffic_by_region) {
        const struct flow *reads = &traffic->flows[false], *writes = &traffic->flows[true];
        struct amount read = moved_by(reads, traffic->missing), written = moved_by(writes, traffic->missing);
        bool is_partial = traffic->has_atomics || writes->bytes < 0.9 * written.sectors * SECTOR;
        if (is_partial && read.sectors < written.sectors) read = written;
        charge_flow(model, reads->costliest ? reads : writes, cpu_reading_us(read.bursts, read.lines), READ_BYTES_A_US);
        charge_flow(model, writes, cpu_writing_us(written.sectors, written.lines) * leaving, WRITE_BYTES_A_US);
        model->facts.bytes_read += read.bursts * BURST;
        model->facts.bytes_written += written.sectors * SECTOR;
    }
}

double cpu_share_from_memory(const struct step *step) {
    const struct traffic *traffic = cpu_map_find(&traffic_by_region, (uintptr_t)step->region);
    const struct flow *flow = &traffic->flows[step->kind != READ];
    return moved_by(flow, traffic->missing).sectors / fmax(flow->first.sectors + flow->again.sectors, 1e-9);
}
