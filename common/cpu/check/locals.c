// Watches the variables that ../frontend announces: a kernel's thread may not leave one, or read it before it is set.
// Of the host's, only the sizes are wanted, for its copies.
#include "check.h"

struct local {
    struct cuda_cpu_local declared;
    size_t first_flag;  // in `is_set`, if it began unset
};

struct stack {
    LIST(struct local) locals;
    LIST(bool) is_set;  // one for each byte
};

static struct stack stacks[MAX_THREADS];
static __thread struct stack host_stack;

// The running thread's latest read of an unset variable.
static struct site *unset_read;
static size_t unset_size;

static struct stack *current_stack(void) { return in_kernel() ? &stacks[cpu_block.current] : &host_stack; }

static char untouched_at(const char *address) { return (char)(UNTOUCHED >> 8 * ((uintptr_t)address % 4)); }

void cpu_locals_begin_block(void) {
    for (unsigned i = 0; i < cpu_block.launch->threads; i++) stacks[i].locals.count = stacks[i].is_set.count = 0;
}

void cpu_begin_local(const struct cuda_cpu_local *local) {
    struct stack *stack = current_stack();
    cpu_locks_held++;
    APPEND(stack->locals, (struct local){*local, stack->is_set.count});
    if (local->unset && !in_kernel()) mark_host_buffer(local->address, local->size);
    for (size_t i = 0; local->unset && in_kernel() && i < local->size; i++) {
        local->address[i] = untouched_at(local->address + i);
        APPEND(stack->is_set, false);
    }
    cpu_locks_held--;
}

// A member that was unset when its struct was copied is still known by its value.
bool cpu_garbage_was_copied;
static void note_copy(const char *address, size_t size) {
    for (size_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t))
        cpu_garbage_was_copied |= memcmp(address + i, &(uint32_t){UNTOUCHED}, sizeof(uint32_t)) == 0;
}

// A longjmp may have skipped the ends of later ones.
void cpu_end_local(const char *address) {
    struct stack *stack = current_stack();
    for (size_t i = stack->locals.count; i-- > 0;) {
        const struct cuda_cpu_local *local = &stack->locals.items[i].declared;
        if (local->address != address) continue;
        if (in_kernel() && local->unset && !local->margin)
            note_copy(address, local->size);  // it may be the function's result
        stack->is_set.count = stack->locals.items[i].first_flag;
        stack->locals.count = i;
        return;
    }
}

// The variable whose bytes or margins hold `address`.
static inline const struct local *find(const struct stack *stack, const char *address) {
    for (size_t i = stack->locals.count; i-- > 0;) {
        const struct cuda_cpu_local *local = &stack->locals.items[i].declared;
        if (within(address, local->address - local->margin, local->size + 2 * local->margin))
            return &stack->locals.items[i];
    }
    return NULL;
}

const struct cuda_cpu_local *cpu_find_local(const char *address) {
    const struct local *local = find(current_stack(), address);
    return local ? &local->declared : NULL;
}

// A struct may be copied while some of it is unset, and the runtime's own writes are not reported.
static void check_is_set(const struct access *access, const struct cuda_cpu_local *local, const bool *is_set) {
    for (size_t i = 0; i < access->size; i++) {
        if (is_set[i] || access->address[i] != untouched_at(access->address + i)) return;
    }
    unset_read = &cpu_sites[cpu_site_number(access->site)];
    unset_size = access->size;
    cpu_note_garbage_in(cpu_block.current / WARP);
    struct suspicion suspicion = error_at(access->site, "read of an uninitialised variable");
    suspicion.excused = &unset_read->feeds_shuffle;
    if (cpu_is_repeat(suspicion)) return;
    cpu_add_finding(
        suspicion,
        "%s reads byte %td of `%s`, which it has not set.\n"
        "A thread's variables start as garbage. Give it a value where it is declared, as in `float sum = 0;`.",
        cpu_thread_name(), access->address - local->address, local->name);
}

void cpu_check_for_garbage(const struct access *read) {
    struct suspicion suspicion = error_at(read->site, "read of an uninitialised variable");
    if (read->size != sizeof(uint32_t) || memcmp(read->address, &(uint32_t){UNTOUCHED}, read->size) != 0 ||
        cpu_is_repeat(suspicion))
        return;
    cpu_add_finding(suspicion,
                    "%s reads a member that had not been set when its struct was copied.\n"
                    "Give every member a value where the struct is declared, as in `float3 sum = {};`.",
                    cpu_thread_name());
}

// Every lane passes a value to a shuffle, even when all ask for one other lane's.
void cpu_locals_thread_stops(void) {
    if (!unset_read) return;
    const struct warp_call *call = &cpu_block.threads[cpu_block.current].call;
    bool calls = cpu_block.warps[cpu_block.current / WARP].calling & lane_bit(cpu_block.current);
    bool is_unused = calls && call->function == CUDA_CPU_SHUFFLE &&
                     cpu_source_lane(call, cpu_block.current % WARP) != cpu_block.current % WARP;
    if (is_unused && memcmp(&call->value, &(uint32_t){UNTOUCHED}, smaller(unset_size, 4)) == 0)
        unset_read->feeds_shuffle = true;
    unset_read = NULL;
}

void cpu_check_stack_access(const struct access *access) {
    if (cpu_write_is_unsettled) cpu_settle_write();
    if (access->kind == ATOMIC) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "atomic on local memory",
                  "%s passes an atomic function the address of its own variable.\nPass one in global or shared memory.",
                  cpu_thread_name());
    }
    // The stack grows downwards, and `access` itself lies below the thread's innermost frame.
    if (access->address < (const char *)(access + 1)) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "use of a local variable after its function has returned",
                  "%s %s a variable that no longer exists.\nLet the caller declare it and pass its address, or return "
                  "a struct by value.",
                  cpu_thread_name(), verb_for(access->kind));
    }
    struct stack *stack = &stacks[cpu_block.current];
    const struct local *found = find(stack, access->address);
    if (cpu_garbage_was_copied && access->kind == READ && !(found && found->declared.unset))
        cpu_check_for_garbage(access);
    if (!found) return;
    const struct cuda_cpu_local *local = &found->declared;
    size_t offset = access->address - local->address;
    if (offset > local->size || access->size > local->size - offset) {
        cpu_fault(cudaErrorIllegalAddress, access->site,
                  is_write(access->kind) ? "out-of-bounds write in local memory" : "out-of-bounds read in local memory",
                  "%s %s %zu bytes at byte %td of `%s` (%zu bytes).\nCheck the index against the variable's size.",
                  cpu_thread_name(), verb_for(access->kind), access->size, (ptrdiff_t)offset, local->name, local->size);
    }
    if (!local->unset) return;
    bool *is_set = stack->is_set.items + found->first_flag + offset;
    if (is_write(access->kind)) {
        memset(is_set, true, access->size);
        return;
    }
    if (!*is_set) check_is_set(access, local, is_set);
    if (access->size > sizeof(uint32_t)) note_copy(access->address, access->size);
}
