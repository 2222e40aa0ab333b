// Reports the host's mistakes in calling CUDA. Each also returns an error, which programs often ignore.
#include <math.h>
#include <pthread.h>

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

void cpu_note_refused_launch(const struct launch *launch, cudaError_t error, const char *rule) {
    // No program tests this limit on purpose, and the error's text does not say what to do.
    if (error == cudaErrorLaunchOutOfResources) {
        cpu_add_finding(
            error_at(launch->operation.site, "launch that needs too many registers"),
            "%s cannot start with %u threads a block: %s.\n"
            "Use smaller blocks, or write __launch_bounds__(%u) after __global__ so that nvcc makes it fit.",
            launch->kernel->name, launch->threads, rule, launch->threads);
        return;
    }
    cpu_lock_checker();
    if (!refused.site) {
        refused.site = launch->operation.site;
        refused.thread = pthread_self();
        snprintf(
            refused.text, sizeof refused.text,
            "%s<<<(%u,%u,%u), (%u,%u,%u), %zu>>> never ran (%s): %s.\n"
            "Mend the launch, and check cudaGetLastError() after each one: synchronising does not return this error.",
            launch->kernel->name, launch->grid.x, launch->grid.y, launch->grid.z, launch->block.x, launch->block.y,
            launch->block.z, launch->dynamic_shared, cudaGetErrorName(error), rule);
    }
    cpu_unlock_checker();
}

void cpu_note_error_read(void) {
    cpu_lock_checker();
    if (refused.site && pthread_equal(refused.thread, pthread_self())) refused.site = NULL;
    cpu_unlock_checker();
}

static struct suspicion error_here(const char *title) { return error_at(cpu_current_site(), title); }

static void report_bad_free(const void *pointer, const struct region *region) {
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

static void report_bad_direction(const void *to, const void *from, cudaMemcpyKind kind) {
    const char *const kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
    bool to_device = on_device(cpu_find_region(to));
    bool from_device = on_device(cpu_find_region(from));
    cpu_add_finding(error_here("copy in the wrong direction"),
                    "The copy says cudaMemcpy%s, but its source is on the %s and its destination on the %s.\n"
                    "The destination comes first, and a device pointer is passed without &.\n"
                    "Correct the pointers, or say cudaMemcpy%s.",
                    kinds[kind], from_device ? "device" : "host", to_device ? "device" : "host",
                    kinds[2 * from_device + to_device]);
}

static void report_bad_range(const char *call, const char *start, size_t size, const struct region *region) {
    if (!start) {
        cpu_add_finding(
            error_here("null pointer in a copy"),
            "%s is given a null pointer.\nCheck that the allocation succeeded, and that it set this very pointer.",
            call);
    } else if (region && region->freed_at) {
        cpu_add_finding(error_here("use after free"),
                        "%s uses %s, which was freed at %s.\nFree it only after its last use.", call,
                        cpu_describe(region), cpu_place(region->freed_at));
    } else if (!region || !holds(region, start, 1)) {
        cpu_add_finding(error_here("out-of-bounds copy"),
                        "%s starts outside the memory, %s.\n"
                        "A number that is added to a pointer counts elements. To add bytes, such as a pitch, cast it "
                        "to char * first.",
                        call,
                        region ? cpu_format("at byte %td of %s", start - region->base, cpu_describe(region))
                               : "far from any allocation");
    } else {
        cpu_add_finding(error_here("out-of-bounds copy"), "%s covers %zu bytes from byte %td of %s.\n%s", call, size,
                        start - region->base, cpu_describe(region),
                        size <= region->size
                            ? "That many would fit, so check the start, and that a last piece is cut short.\n"
                              "A number that is added to a pointer counts elements, not bytes."
                            : "Give both sizes in bytes: the count times sizeof an element.");
    }
}

void cpu_report_misuse(const struct misuse *misuse) {
    const struct region *region = cpu_find_region(misuse->pointer);
    const struct cuda_cpu_variable *variable = cpu_find_host_copy(misuse->pointer);
    if (!variable) variable = cpu_find_host_copy(misuse->source);
    if (variable && misuse->call) {
        cpu_report_host_copy(cpu_current_site(), misuse->call, variable);
        return;
    }
    switch (misuse->kind) {
    case BAD_FREE: report_bad_free(misuse->pointer, region); break;
    case BAD_DIRECTION: report_bad_direction(misuse->pointer, misuse->source, misuse->direction); break;
    case BAD_RANGE: report_bad_range(misuse->call, misuse->pointer, misuse->size, region); break;
    case BAD_MEMSET:
        cpu_add_finding(error_here("host pointer given to cudaMemset"),
                        "The pointer is not in GPU memory.\nPass the one that cudaMalloc gave, or use memset.");
        break;
    case BAD_SYMBOL:
        cpu_add_finding(error_here("not a device variable"),
                        "The symbol is not a __device__ or __constant__ variable.\nPass the variable itself, with no & "
                        "and no quotes.");
        break;
    case BAD_PITCH:
        cpu_add_finding(
            error_here("pitch smaller than a row"),
            "A row is %zu bytes wide, which is more than a pitch.\nGive the width and both pitches in bytes.",
            misuse->size);
        break;
    case BROKEN_RULE: cpu_add_finding(error_here(misuse->title), "%s", misuse->rule); break;
    case BAD_KIND:
        cpu_add_finding(error_here("copy in no direction"),
                        "The last argument is no cudaMemcpyKind.\nThe order is destination, source, bytes, direction.");
    }
}

// A mark such as 0xcc or 0x55, or a number that only has to be large.
static bool is_meant_as_byte(int value) {
    return value == 0x3f || value >= 0x7f || (value >= 0x33 && value % 0x11 == 0);
}

// 0, -1 and 0x7f7f7f7f are one byte four times over, so in an int they give what they say.
void cpu_check_fill(double value, bool is_real, enum cuda_cpu_element element) {
    const char *cure =
        "cudaMemset sets each byte, not each element. For any value but 0, write a kernel that fills the array.";
    uint32_t bits = fabs(value) < 0x1p63 ? (uint32_t)(int64_t)value : UINT32_MAX;
    uint32_t result = (bits & 0xff) * 0x01010101U;
    struct suspicion too_wide = {"cudaMemset of elements wider than a byte", NULL, .severity = WARNING};
    bool is_negative_real = element == CUDA_CPU_REALS && value < 0;
    if (value == 0 || (!is_real && !is_negative_real && (bits == result || bits == UINT16_MAX))) return;
    if (is_real || value < INT8_MIN || value > UINT8_MAX) {
        cpu_add_finding(error_here("cudaMemset with a value that is no byte"), "No element will hold %.10g.\n%s", value,
                        cure);
    } else if (element != CUDA_CPU_BYTES && !is_meant_as_byte((int)value)) {
        float real;
        memcpy(&real, &result, sizeof real);
        too_wide.site = cpu_current_site();
        cpu_add_finding(too_wide, "%s will hold %.10g, not %g.\n%s", element == CUDA_CPU_REALS ? "A float" : "An int",
                        element == CUDA_CPU_REALS ? (double)real : (int)result, value, cure);
    }
}
