// What the runtime tells those who listen: the checker, the profile, the estimate and the grader. It knows none of
// them.
//
// A listener is a C file that is linked into the program. It fills in the events that it wants, and signs up before
// the program starts:
//
//     static void count(const struct launch *launch) { ... }
//     static struct listener listener = {.launch_issued = count};
//     CPU_LISTEN(listener, 150)
//
// A *site* is an address inside the instruction that did something. cpu_source_line turns it into a line.
#pragma once
#include "../../base/linux.h"
#include "hooks.h"

enum { WARP = 32, MAX_THREADS = 1024, MAX_WARPS = MAX_THREADS / WARP };

// Memory

enum origin { FROM_MALLOC, FROM_POOL, FROM_KERNEL, FROM_REGISTER, FROM_DECLARATION };

// A stretch of memory that a kernel may use.
struct region {
    char *base;
    size_t size;
    enum cuda_cpu_space space;
    enum origin origin;
    const char *name;                // of a variable; a listener may name an allocation too
    const char *made_at, *freed_at;  // sites
    bool released;                   // a stream-ordered free is on record before it takes effect
    void *note;                      // for the listener that takes region_made
};
static inline bool on_device(const struct region *region) {
    return region && (region->space == CUDA_CPU_DEVICE || region->space == CUDA_CPU_CONSTANT);
}
static inline const char *space_name(enum cuda_cpu_space space) {
    return space == CUDA_CPU_SHARED ? "shared" : space == CUDA_CPU_CONSTANT ? "constant" : "global";
}
static inline bool holds(const struct region *region, const void *address, size_t size) {
    size_t offset = (uintptr_t)address - (uintptr_t)region->base;
    return offset <= region->size && size <= region->size - offset;
}

// Streams, and the work in them

enum { DEFAULT_STREAM };
struct CUstream_st {
    unsigned id, flags;
    uint64_t last_ticket;
    struct trail *trail;  // the runtime's, while the stream is being captured
};

struct CUevent_st {
    unsigned flags;
    uint64_t ticket;  // of its last record, or 0
    double seconds;
    struct trail *trail;  // the runtime's, if that record was captured
    void *note;           // for the listener that takes event_recorded. The runtime frees it
};

// The first member of each kind of work.
struct operation {
    void (*run)(struct operation *self);
    cudaStream_t stream;
    const char *name, *site;
    bool blocking;  // the host waits for it
    bool is_library_call;
    void (*issue)(struct operation *self);  // if set, it is called as the work joins the queue
    size_t size;                            // of the work that this begins
    struct operation *next;
};

// A rectangle of rows, most often of one row.
struct copy {
    struct operation operation;
    char *to;
    const char *from;  // null in a memset
    size_t to_pitch, from_pitch, width, height;
    int value;            // that a memset stores
    size_t element_size;  // in how many bytes; 0 stands for 1
};

struct launch {
    struct operation operation;
    const struct cuda_cpu_kernel *kernel;
    dim3 grid, block;
    unsigned threads;
    uint64_t blocks;
    size_t dynamic_shared;
    cuda_cpu_thread *run_thread;
    void *arguments;
    size_t arguments_size;
};

// A host call that was given something wrong. Most also return an error, which programs often ignore.
struct misuse {
    enum { BAD_FREE, BAD_DIRECTION, BAD_RANGE, BAD_MEMSET, BAD_SYMBOL, BAD_PITCH, BAD_KIND, BROKEN_RULE } kind;
    const char *call;
    const char *pointer, *source;  // the second only in a copy that goes the wrong way
    size_t size;
    cudaMemcpyKind direction;
    const char *title, *rule;  // the one that was broken, and what to do
};

// The block that this core is running

struct warp_call {
    enum cuda_cpu_warp_function function;
    unsigned mask, operand;
    int width;
    uint64_t value, result;
};
static inline bool is_shuffle(const struct warp_call *call) { return call->function <= CUDA_CPU_SHUFFLE_XOR; }

struct thread {
    void *stack_pointer;  // null until it first waits
    char *stack_top;
    const char *site;    // where it waits
    void *const *frame;  // at a barrier: the caller's frame pointer, and then the return address
    ptrdiff_t depth;     // of its stack, while it is paused
    uint3 index;
    unsigned polls;
    uint64_t uses;  // of the statements that it is inside, the innermost in the lowest bits: see uses.h
    struct warp_call call;
};

// Sets of lanes. A live lane in none of the other sets is running, or waits at a barrier.
struct warp {
    unsigned live, ready;
    unsigned calling;   // in a warp function
    unsigned paused;    // until the rest of the warp catches up
    unsigned spinning;  // until every other thread has had a turn
    unsigned yielding;  // until the rest of the warp has
};

enum block_fate { BLOCK_RUNS, BLOCK_IS_TRACED, BLOCK_IS_SKIPPED };

struct block {
    const struct launch *launch;  // null outside a kernel
    uint64_t index;
    enum block_fate fate;
    unsigned serial;  // counts this core's blocks
    unsigned current, current_warp, warp_count;
    char *stack_top;  // of the running thread
    struct warp warps[MAX_WARPS];
    struct thread *threads;
};
extern __thread struct block cpu_block;

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared
#define FOR_EACH_LANE(lane, mask)                                                                    \
    for (unsigned rest_##lane = (mask), lane; rest_##lane && (lane = __builtin_ctz(rest_##lane), 1); \
         rest_##lane &= rest_##lane - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool in_kernel(void) { return cpu_block.launch != NULL; }
static inline unsigned lane_bit(unsigned thread) { return 1U << thread % WARP; }
static inline unsigned lanes_in_warp(unsigned warp) {
    unsigned threads = cpu_block.launch->threads - warp * WARP;
    return threads >= WARP ? ~0U : (1U << threads) - 1;
}
static inline uint3 unflatten(uint64_t index, dim3 shape) {
    return (uint3){index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

// Accesses, which a checking build reports, and a profiling build in the blocks that it traces

enum access_kind { READ, VOLATILE_READ, WRITE, VOLATILE_WRITE, ATOMIC };
static inline bool is_write(enum access_kind kind) { return kind >= WRITE; }

enum access_shape { AT_ONCE, IN_PIECES, IN_MATRIX };  // the second is a struct that is not aligned to its size

// Told before it happens.
struct access {
    const char *address, *site;
    size_t size;
    enum access_kind kind;
    enum access_shape shape;
    struct region *region;  // which may be freed, or only near; null if there is none
};

// Told after it has happened.
struct atomic {
    struct access access;
    enum cuda_cpu_atomic_function function;
    bool one_block;  // as in atomicAdd_block
    bool is_real;    // known only in a traced block
    uint64_t before, after;
};

// Something that C leaves undefined.
struct undefined {
    enum { BAD_INDEX, BAD_ALIGNMENT, BAD_SHIFT, BAD_CAST, OVERFLOW, NO_RETURN, STACK_OVERRUN } kind;
    const char *site;
    const char *type;     // of the array, or of the result
    const char *address;  // that should be a multiple of `left`
    long long left, right;
    char symbol;  // between those two
    double real;  // that was cast
};

// What listeners work out, and hand to each other

enum severity { WARNING, ERROR };
struct finding {
    enum severity severity;
    const char *site;
    const char *title, *text;  // what is wrong; then how, and what to do
};

// One load, store or atomic by one warp, and what it costs: sectors of global memory, or passes of the others.
struct request {
    const struct cuda_cpu_kernel *kernel;
    const char *site;
    enum cuda_cpu_space space;  // device, shared or constant
    enum access_kind kind;      // read, write or atomic
    uint64_t block;
    unsigned warp, lanes;  // the second is a set
    unsigned cost, ideal;
    uint64_t fingerprint;  // of the addresses
    unsigned waste;        // the cost beyond what as many lanes would take if each had the next element
    bool in_a_row;         // the addresses leave no gaps
    double times;          // how many such requests it stands for, if it is from a sample
};

// Events

struct listener {
    // On the host's threads
    void (*region_made)(struct region *region);
    void (*region_released)(struct region *region);
    void (*launch_issued)(const struct launch *launch);
    void (*launch_refused)(const struct launch *launch, cudaError_t error, const char *rule);
    void (*copy_issued)(const struct copy *copy);
    void (*misuse)(const struct misuse *misuse);
    void (*error_read)(void);
    void (*host_waited)(cudaStream_t stream, cudaEvent_t event);  // for one of them, or for everything
    void (*timer_read)(cudaEvent_t stop);
    void (*filling)(double value, bool is_real, enum cuda_cpu_element element);
    void (*host_access)(const struct access *access);
    void (*program_ends)(int *status);

    // On the device's thread, which runs operations in the order that they were issued
    void (*operation_begins)(const struct operation *operation);
    void (*operation_ends)(const struct operation *operation);
    void (*row_copied)(const struct copy *copy, const char *to, const char *from);            // told before it happens
    void (*operand_used)(const struct operation *library_call, const struct access *access);  // likewise
    void (*event_recorded)(cudaEvent_t event);
    void (*event_awaited)(cudaEvent_t event);

    // In a kernel, and so on several cores at once unless accesses are watched. cpu_block says where.
    void (*launch_begins)(void);
    void (*fate_asked)(enum block_fate *fate);  // before each block. If anyone takes this, block 0 runs first and alone
    void (*block_begins)(void);
    void (*thread_stops)(void);  // to wait, or for good
    void (*warp_stops)(void);    // none of its lanes can go on yet
    void (*barrier)(void);
    void (*warp_call)(unsigned warp, unsigned group);
    void (*fence)(bool whole_device);
    void (*thread_spins)(const void *frame);
    void (*spinners_released)(void);
    void (*clock_read)(void);
    void (*fault_begins)(void);

    // The same, in a checking build only. A listener that takes `access` makes the runtime run one thread at a time.
    void (*access)(const struct access *access);        // to anything but the thread's own stack
    void (*stack_access)(const struct access *access);  // to that
    void (*atomic)(const struct atomic *atomic);
    void (*kernel_ends)(void);
    void (*loop_tested)(const char *site, bool goes_on);
    void (*dynamic_name)(const char *element, const char *name);

    // The same, in a traced block only
    void (*basic_block)(const char *site, const char *frame);  // a thread enters one
    void (*traced_access)(const struct access *access);        // to anything but its own stack. No region is given
    void (*traced_atomic)(const struct atomic *atomic);

    // Anywhere
    void (*local_begins)(const struct cuda_cpu_local *local);
    void (*local_ends)(const char *address);
    void (*printing)(const char *site, const char *format, const struct cuda_cpu_print_argument *arguments,
                     size_t count);
    void (*undefined)(const struct undefined *problem);
    void (*fault)(const struct finding *fault);      // from the runtime. If nobody takes it, it becomes a finding
    void (*finding)(const struct finding *finding);  // if nobody takes it, it is printed
    void (*request)(const struct request *request);  // if nobody takes it, none is worked out

    struct listener *next;
};
extern struct listener *cpu_listeners;

// Listeners hear of each event in the order of their numbers, which go from 110 to 190.
void cpu_listen(struct listener *listener);
#define CPU_LISTEN(listener, number) \
    __attribute__((constructor(number))) static void start_listening(void) { cpu_listen(&(listener)); }

#define PUBLISH(event, ...)                                                    \
    for (const struct listener *each = cpu_listeners; each; each = each->next) \
        if (each->event) each->event(__VA_ARGS__)
bool cpu_is_heard(size_t offset_of_event);
#define IS_HEARD(event) cpu_is_heard(offsetof(struct listener, event))

// What a listener may ask

cudaDeviceProp *cpu_properties(void);                 // change these before the first launch, to play another GPU
extern uint64_t cpu_most_blocks_run;                  // lower this, and a launch skips its later blocks
struct region *cpu_find_region(const void *address);  // it may be freed, or only near. In a kernel, it may be shared
const struct cuda_cpu_variable *cpu_find_host_copy(const void *address);  // see on_host in program.h
bool cpu_is_arena(const void *address);                                   // where allocations lie
bool cpu_is_stack(const void *address);                                   // of one of this block's threads
bool cpu_is_device_code(const void *address);
bool cpu_is_device_constant(const void *address);  // a string, a vtable or a table in device code
unsigned cpu_source_lane(const struct warp_call *shuffle, unsigned lane);
extern __thread unsigned cpu_in_algorithm;  // this host thread runs one of Thrust's, in the device's place
const char *cpu_running_site(void);         // of the operation that the device is busy with, or null

void cpu_look_up_sites(const char *const *sites, size_t count);  // ahead of time, since many at once is quicker
struct source_line cpu_source_line(const char *site);
const char *cpu_place(const char *site);  // "file:line"
const char *cpu_current_site(void);       // the innermost call on this stack that is the program's own
const char *cpu_thread_name(void);        // "In add, block (0,0,0) thread (5,0,0)"

// What a listener may do

void cpu_yield_to_warp(void);  // lets the other lanes run for a while, which the program cannot notice
void cpu_report(const char *site, const char *title, const char *text);  // a fault that the program survives
void cpu_publish_finding(const struct finding *finding);
// Ends the launch from inside it, says why, and makes `error` sticky.
__attribute__((noreturn, format(printf, 4, 5))) void cpu_fault(cudaError_t error, const char *site, const char *title,
                                                               const char *format, ...);
__attribute__((noreturn)) void cpu_stop_program(void);  // after a report
// Device memory is closed. This opens some until the device is next idle, or returns false if it has none there.
bool cpu_open_pages(const void *start, size_t size);
// The watchdog does not stop a thread while this is above 0, as it must be while the thread holds a lock.
extern __thread volatile int cpu_locks_held;
