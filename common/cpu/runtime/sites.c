// Turns sites into source lines, and remembers the answers. Only reports need this.
#include <search.h>

#include "runtime.h"

struct answer {
    const char *site;
    struct source_line source;
    char *place;
};

static void *answers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct answer *known_answer(const char *site) {
    struct answer **known = tfind(&(struct answer){.site = site}, &answers, cpu_compare_addresses);
    return known ? *known : NULL;
}

void cpu_look_up_sites(const char *const *sites, size_t count) {
    static int program = -1;
    static uintptr_t load_address;
    LIST(struct answer *) asked = {0};
    LIST(uintptr_t) addresses = {0};
    cpu_lock(&lock);
    if (program < 0) program = cpu_open_program(&load_address);
    for (size_t i = 0; i < count; i++) {
        if (known_answer(sites[i])) continue;
        struct answer *answer = cpu_allocate(sizeof *answer);
        *answer = (struct answer){.site = sites[i], .place = "a line outside this program's source"};
        tsearch(answer, &answers, cpu_compare_addresses);
        if (!is_program_code(sites[i])) continue;
        APPEND(asked, answer);
        APPEND(addresses, (uintptr_t)sites[i] - load_address);
    }
    struct source_line *lines = cpu_allocate(asked.count * sizeof *lines);
    cpu_find_lines(program, NULL, addresses.items, asked.count, lines);
    for (size_t i = 0; i < asked.count; i++) {
        asked.items[i]->source = lines[i];
        if (lines[i].file) asked.items[i]->place = cpu_format("%s:%d", lines[i].file, lines[i].line);
    }
    cpu_unlock(&lock);
    free(lines);
    free(asked.items);
    free(addresses.items);
}

static const struct answer *look_up(const char *site) {
    cpu_look_up_sites(&site, 1);
    cpu_lock(&lock);
    const struct answer *answer = known_answer(site);
    cpu_unlock(&lock);
    return answer;
}

struct source_line cpu_source_line(const char *site) {
    return look_up(site)->source;
}
const char *cpu_place(const char *site) { return look_up(site)->place; }

// The innermost call on this stack that lies in the program's own source, and passes the test.
static const char *find_site(bool (*test)(const void *site)) {
    const char *sites[64];
    int count = cpu_backtrace(sites, COUNT_OF(sites));
    cpu_look_up_sites(sites, count);
    for (int i = 0; i < count; i++) {
        if (cpu_source_line(sites[i]).file && test(sites[i])) return sites[i];
    }
    return in_kernel() ? cpu_block.launch->operation.site : NULL;
}

static bool is_outside_stubs(const void *site) { return !cpu_find_kernel(site); }

const char *cpu_current_site(void) { return find_site(in_kernel() ? cpu_is_device_code : is_outside_stubs); }
