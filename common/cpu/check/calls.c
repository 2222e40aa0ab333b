// Reports the host's mistakes in calling CUDA. Each also returns an error, which programs often ignore.
#include "check.h"

// A refused launch is no finding if the program goes on to ask for the error.
static struct {
    const char *site;
    pthread_t thread;
    char text[512];
} refused;

void cpu_report_ignored_launch(void) {
    cpu_lock_checker();
    if (refused.site) cpu_report(refused.site, "failed launch ignored", refused.text);
    refused.site = NULL;
    cpu_unlock_checker();
}

void cpu_check_launch_refused(const struct cuda_cpu_launch *launch, const char *site, cudaError_t error,
                              const char *rule) {
    cpu_lock_checker();
    if (!refused.site) {
        refused.site = site;
        refused.thread = pthread_self();
        snprintf(
            refused.text, sizeof refused.text,
            "%s<<<(%u,%u,%u), (%u,%u,%u), %zu>>> never ran (%s): %s.\n"
            "Mend the launch, and check cudaGetLastError() after each one: synchronising does not return this error.",
            launch->name, launch->grid.x, launch->grid.y, launch->grid.z, launch->block.x, launch->block.y,
            launch->block.z, launch->dynamic_shared, cudaGetErrorName(error), rule);
    }
    cpu_unlock_checker();
}

void cpu_check_error_was_read(void) {
    cpu_lock_checker();
    if (refused.site && pthread_equal(refused.thread, pthread_self())) refused.site = NULL;
    cpu_unlock_checker();
}

static struct finding error_here(const char *title) {
    return (struct finding){.key = {title, cpu_current_site(), NULL}, .severity = ERROR};
}

void cpu_check_bad_free(const void *pointer, const struct region *region) {
    if (!region) {
        cpu_add_finding(error_here("host pointer freed by CUDA"),
                        "CUDA did not allocate %p.\nMatch malloc with free, cudaMalloc with cudaFree, and "
                        "cudaMallocHost with cudaFreeHost.",
                        pointer);
    } else if (region->freed_at) {
        cpu_add_finding(error_here("double free"), "This frees %s, which was freed at %s.\nFree it once.",
                        cpu_describe(region), cpu_place(region->freed_at));
    } else {
        cpu_add_finding(error_here("bad free"),
                        "This frees byte %td of %s.\nPass the pointer as it was allocated: to cudaFreeHost if it is "
                        "pinned, else to cudaFree.",
                        (const char *)pointer - region->base, cpu_describe(region));
    }
}

void cpu_check_bad_direction(const void *to, const void *from, cudaMemcpyKind kind) {
    const char *const kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
    bool to_device = on_device(cpu_find_region(to));
    bool from_device = on_device(cpu_find_region(from));
    cpu_add_finding(error_here("copy in the wrong direction"),
                    "The copy says cudaMemcpy%s, but its source is on the %s and its destination on the %s.\n"
                    "The destination comes first. Correct the pointers, or say cudaMemcpy%s.",
                    kinds[kind], from_device ? "device" : "host", to_device ? "device" : "host",
                    kinds[2 * from_device + to_device]);
}

void cpu_check_bad_range(const char *call, const struct region *region, const char *start, size_t size) {
    if (region->freed_at) {
        cpu_add_finding(error_here("use after free"),
                        "%s uses %s, which was freed at %s.\nFree it only after its last use.", call,
                        cpu_describe(region), cpu_place(region->freed_at));
    } else {
        cpu_add_finding(
            error_here("out-of-bounds copy"),
            "%s covers %zu bytes from byte %td of %s.\nGive both sizes in bytes: the count times sizeof an element.",
            call, size, start - region->base, cpu_describe(region));
    }
}

void cpu_check_bad_memset(void) {
    cpu_add_finding(error_here("host pointer given to cudaMemset"),
                    "The pointer is not in GPU memory.\nPass the one that cudaMalloc gave, or use memset.");
}

void cpu_check_bad_symbol(void) {
    cpu_add_finding(
        error_here("not a device variable"),
        "The symbol is not a __device__ or __constant__ variable.\nPass the variable itself, with no & and no quotes.");
}

void cpu_check_pointer_argument(const struct operation *call, const void *pointer) {
    const struct region *region = cpu_find_region(pointer);
    if (!on_device(region) || region->origin != FROM_DECLARATION || region->address_given) return;
    cpu_add_finding((struct finding){.key = {"host address of a device variable", call->site, NULL}, .severity = ERROR},
                    "The host passes %s to %s, but on the host that name has an address which a GPU cannot use.\n%s, "
                    "or get its address from cudaGetSymbolAddress.",
                    cpu_describe(region), call->name,
                    in_kernel() ? "Use the variable by name inside the kernel"
                                : "Copy it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol");
}

void cpu_check_arguments(const struct launch *launch) {
    const void *const *words = (const void *const *)arguments_of(launch);
    for (size_t i = 0; i < launch->arguments_size / sizeof *words; i++)
        cpu_check_pointer_argument(&launch->operation, words[i]);
}
