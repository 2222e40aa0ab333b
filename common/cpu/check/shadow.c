// The checker's record of each region: which bytes have been written, by kernels or by copies.
#include "check.h"

// Holes smaller than this in a copy to the host are taken for padding.
enum { SMALLEST_HOLE = 16 };

void cpu_mark_written(struct region *region, size_t offset, size_t size) {
    uint8_t *written = shadow_of(region)->written;
    size_t end = offset + size;
    size_t first = offset / 4;
    size_t last = (end - 1) / 4;
    written[first] |= bytes_of_word(first, offset, end);
    written[last] |= bytes_of_word(last, offset, end);
    if (last > first + 1) memset(written + first + 1, 0xf, last - first - 1);
}

// The host can write pinned and managed memory unseen, with fread for one. So such memory starts out UNTOUCHED, and
// counts as written wherever it has changed.
static bool starts_untouched(const struct region *region) {
    return region->origin == FROM_MALLOC && (region->space == CUDA_CPU_PINNED || region->space == CUDA_CPU_MANAGED);
}

bool cpu_host_wrote(const struct region *region, size_t offset) {
    return starts_untouched(region) && ((const uint32_t *)region->base)[offset / 4] != UNTOUCHED;
}

void cpu_make_shadow(struct region *region) {
    struct shadow *shadow = region->note = cpu_allocate(sizeof *shadow);
    shadow->words = words_in(region);
    shadow->written = cpu_allocate(shadow->words);
    if (starts_untouched(region)) {
        for (size_t i = 0; i < round_up(region->size, 4) / 4; i++) ((uint32_t *)region->base)[i] = UNTOUCHED;
    } else if (region->space != CUDA_CPU_SHARED && region->size &&
               (region->origin == FROM_DECLARATION || region->origin == FROM_REGISTER)) {
        cpu_mark_written(region, 0, region->size);
    }
}

void cpu_drop_shadow(struct region *region) {
    struct shadow *shadow = shadow_of(region);
    if (shadow->cells) cpu_unreserve(shadow->cells, shadow->words * sizeof *shadow->cells);
    if (shadow->asides) cpu_unreserve(shadow->asides, shadow->words * sizeof *shadow->asides);
    FOR_EACH(spill, shadow->spills) free(*spill);
    free(shadow->spills.items);
    free(shadow->written);
    free(shadow);
    region->note = NULL;
}

// A copy within the device carries unwritten bytes along, to be reported if they are ever used.
static void copy_written(struct region *to, size_t to_offset, const struct region *from, size_t from_offset,
                         size_t size) {
    size_t words = (to_offset | from_offset) % 4 == 0 ? size / 4 : 0;
    memmove(shadow_of(to)->written + to_offset / 4, shadow_of(from)->written + from_offset / 4, words);
    for (size_t i = words * 4; i < size; i++) {
        if (is_written(from, from_offset + i)) cpu_mark_written(to, to_offset + i, 1);
    }
}

static void check_copy_to_host(const struct operation *copy, const struct region *from, size_t offset, size_t size) {
    size_t first = offset / 4;
    size_t words = (offset + size - 1) / 4 + 1 - first;
    const uint8_t *written = shadow_of(from)->written + first;
    static const uint8_t hole[SMALLEST_HOLE / 4];
    const uint8_t *found = memmem(written, words, hole, smaller(words, sizeof hole));
    if (!found) return;
    size_t missing = 0;
    for (size_t word = 0; word < words; word++) missing += written[word] == 0;
    bool all = missing == words;
    struct suspicion finding = {all ? "copy of unwritten memory" : "copy of partly unwritten memory", copy->site,
                                .severity = all ? ERROR : WARNING};
    if (cpu_is_repeat(finding)) return;
    cpu_add_finding(
        finding,
        "%s brings back %zu bytes that nothing has written, the first at byte %zu of %s.\n"
        "If they were meant to hold results, check that the launch succeeded and that its grid covers every element.",
        copy->name, smaller(missing * 4, size), larger(offset, (size_t)(found - shadow_of(from)->written) * 4),
        cpu_describe(from));
}

static struct region *live_region(const char *address) {
    struct region *region = address ? cpu_find_region(address) : NULL;
    return region && shadow_of(region) ? region : NULL;
}

void cpu_check_row(const struct copy *whole, const char *to, const char *from) {
    const struct operation *copy = &whole->operation;
    size_t size = whole->width;
    struct region *source = live_region(from);
    struct region *target = live_region(to);
    if (source) cpu_record_copy(source, from - source->base, size, PLAIN_READ, copy);
    if (target) cpu_record_copy(target, to - target->base, size, PLAIN_WRITE, copy);
    if (on_device(source) && on_device(target)) {
        copy_written(target, to - target->base, source, from - source->base, size);
        return;
    }
    if (on_device(source)) check_copy_to_host(copy, source, from - source->base, size);
    if (!target) return;
    cpu_mark_written(target, to - target->base, size);
    if (on_device(target) && from && size >= 4 && memcmp(from, &(uint32_t){UNTOUCHED_ON_HOST}, 4) == 0 &&
        (uintptr_t)to % 4 == 0) {
        shadow_of(target)->written[(to - target->base) / 4] = 0;
        shadow_of(target)->garbage_from = copy->site;
    }
}
