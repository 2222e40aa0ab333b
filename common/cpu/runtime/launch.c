// Checks a launch against the device's limits, and queues it.
#include "block.h"

uint64_t cpu_most_blocks_run = UINT64_MAX;
static __thread struct cuda_cpu_configuration *configured;  // a launch's arguments may hold other launches
static __thread cudaError_t outcome;                        // of the last one

void cuda_cpu_configure(struct cuda_cpu_configuration *configuration) {
    configuration->site = CALL_SITE;
    configuration->outer = configured;
    configured = configuration;
}

void cuda_cpu_unconfigure(struct cuda_cpu_configuration *configuration) {
    if (configured != configuration) return;
    configured = configuration->outer;
    cpu_report(configuration->site, "launch of a function that is not a kernel",
               "Only a function that is declared __global__ can be launched with <<< >>>.");
    cpu_fail(cudaErrorInvalidDeviceFunction);
}

static bool fits_in(dim3 shape, const int limits[3]) {
    return shape.x - 1 < (unsigned)limits[0] && shape.y - 1 < (unsigned)limits[1] && shape.z - 1 < (unsigned)limits[2];
}

static cudaError_t refuse(const struct launch *launch, cudaError_t error, const char *rule) {
    PUBLISH(launch_refused, launch, error, rule);
    return error;
}

static cudaError_t admit(struct launch *launch) {
    const cudaDeviceProp *device = cpu_properties();
    const struct cuda_cpu_kernel *kernel = launch->kernel;
    RETURN_IF_FAILED(cpu_resolve_stream(&launch->operation.stream));
    if (!kernel->code) {
        return refuse(launch, cudaErrorInvalidDeviceFunction,
                      "the kernel exists only where __CUDA_ARCH__ is not defined");
    }
    if (!fits_in(launch->block, device->maxThreadsDim) || launch->threads > MAX_THREADS) {
        return refuse(launch, cudaErrorInvalidValue, "a block has 1 to 1024 threads, and at most 64 in z");
    }
    if (!fits_in(launch->grid, device->maxGridSize)) {
        return refuse(launch, cudaErrorInvalidValue,
                      "a grid has at least 1 block each way, and at most 65535 in y and z");
    }
    if (kernel->most_threads && launch->threads > (unsigned)kernel->most_threads) {
        return refuse(launch, cudaErrorInvalidValue, "the kernel's __launch_bounds__ allow fewer threads");
    }
    if (launch->threads > (unsigned)cpu_threads_that_registers_allow(kernel)) {
        char rule[160];
        snprintf(rule, sizeof rule, "nvcc gives each thread %d registers, so a block's %d are enough for %d threads",
                 kernel->registers, device->regsPerBlock, cpu_threads_that_registers_allow(kernel));
        return refuse(launch, cudaErrorLaunchOutOfResources, rule);
    }
    if (launch->dynamic_shared > (size_t)cpu_kernel_limits(kernel).maxDynamicSharedSizeBytes) {
        char rule[160];
        snprintf(rule, sizeof rule,
                 "a block gets 48 KB of shared memory in all, unless cudaFuncSetAttribute allows more: on sm_%d, up to "
                 "%zu KB",
                 cuda_cpu_capability, device->sharedMemPerBlockOptin >> 10);
        return refuse(launch, cudaErrorInvalidValue, rule);
    }
    return cudaSuccess;
}

static bool device_can_reach(const char *address) {
    return !address || cpu_is_arena(address) || cpu_find_region(address) || cpu_find_region(address - 1) ||
           cpu_is_device_code(address) || cpu_is_device_constant(address);
}

// A GPU cannot use the host's ordinary memory or code. So that the CPU does not either, such a pointer is changed to
// one whose use faults. Where accesses are watched, that is needed only for code.
void cuda_cpu_pass_pointers(void *argument, size_t size, enum cuda_cpu_argument kind) {
    for (char **word = argument; word < (char **)argument + size / sizeof *word; word++) {
        if (device_can_reach(*word)) continue;
        if (kind == CUDA_CPU_FUNCTION_POINTER) {
            *word = (char *)cuda_cpu_host_code_reached;
        } else if (!cpu_accesses_are_watched) {
            // Which of a struct's words are pointers is a guess, but no ordinary number is a mapped address.
            bool points = kind == CUDA_CPU_DATA_POINTER || ((uintptr_t)*word >> 36 && cpu_is_mapped(*word));
            if (points) *word += FORBIDDEN_ADDRESSES;
        }
    }
}

void cuda_cpu_host_code_reached(void) {
    cpu_require_kernel(CALL_SITE);
    cpu_fault(cudaErrorIllegalInstruction, cpu_current_site(), "host function called from a kernel",
              "%s calls the host's copy of a function.\n"
              "A pointer to a function works on the device only if device code took it, and an object with virtual\n"
              "functions only if a kernel built it. Any other function that a kernel reaches needs __device__.",
              cpu_thread_name());
}

static void run_launch(struct operation *operation) {
    const struct launch *launch = (struct launch *)operation;
    if (cpu_device_failed() || cpu_most_blocks_run == 0) return;
    // What the arguments do not point to is opened when a thread first faults on it.
    for (size_t i = 0; i < launch->arguments_size / sizeof(void *); i++)
        cpu_open_pages(((void **)launch->arguments)[i], 1);
    cpu_run_grid(launch);
}

// The arguments follow the launch, wherever that is copied to.
enum { ARGUMENTS_OFFSET = (sizeof(struct launch) / WORK_ALIGNMENT + 1) * WORK_ALIGNMENT };

static void issue_launch(struct operation *operation) {
    struct launch *launch = (struct launch *)operation;
    launch->arguments = (char *)launch + ARGUMENTS_OFFSET;
    PUBLISH(launch_issued, launch);
}

void cuda_cpu_launch(cuda_cpu_thread *run_thread, const void *arguments, size_t size) {
    const struct cuda_cpu_configuration *asked = configured;
    if (!asked) {
        cpu_report(cpu_current_site(), "kernel called like a function",
                   "Launch it: kernel<<<blocks, threads>>>(arguments).");
        cpu_stop_program();
    }
    configured = asked->outer;
    const struct cuda_cpu_kernel *kernel = cpu_find_kernel(CALL_SITE);
    struct launch launch = {
        .operation = {.run = run_launch,
                      .stream = asked->stream,
                      .name = kernel->name,
                      .site = asked->site,
                      .issue = issue_launch},
        .kernel = kernel,
        .grid = asked->grid,
        .block = asked->block,
        .threads = asked->block.x * asked->block.y * asked->block.z,
        .blocks = (uint64_t)asked->grid.x * asked->grid.y * asked->grid.z,
        .dynamic_shared = asked->dynamic_shared,
        .run_thread = run_thread,
        .arguments_size = size,
    };
    outcome = cpu_sticky_error() ? cpu_sticky_error() : admit(&launch);
    if (cpu_fail(outcome)) return;

    struct operation *whole = memcpy(alloca(ARGUMENTS_OFFSET + size), &launch, sizeof launch);
    memcpy((char *)whole + ARGUMENTS_OFFSET, arguments, size);
    uint64_t ticket = cpu_submit(whole, ARGUMENTS_OFFSET + size);
    if (cpu_setting("CUDA_LAUNCH_BLOCKING", 0, 1, 0) != 0) cpu_synchronize(ticket);
}

cudaError_t cpu_launch_stub(const void *stub, struct cuda_cpu_configuration configuration, void **arguments) {
    const struct cuda_cpu_kernel *kernel = cpu_find_kernel(stub);
    if (!kernel) {
        return cpu_break_rule(cudaErrorInvalidDeviceFunction, "launch of a function that is not a kernel",
                              "Pass the name of a __global__ function.");
    }
    configuration.outer = configured;
    configured = &configuration;
    ((void (*)(const void *, void **))kernel->unpack)(stub, arguments);
    configured = configuration.outer;
    return outcome;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t dynamic_shared,
                             cudaStream_t stream) {
    return cpu_launch_stub(kernel, (struct cuda_cpu_configuration){grid, block, dynamic_shared, stream, CALL_SITE},
                           arguments);
}
