// Refuses what nvcc refuses about who may call and use what. Each relocation in the outline is one such use.
//
// A function with no mark is the compiler's own work, such as an implicit constructor, or a helper in one of the back
// end's headers. It may run on either side, so what it uses is charged to whoever calls it.
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

#include "join.h"

enum { MOST_ERRORS = 60 };
enum side { HOST, DEVICE };

int errors;

void report(struct place place, bool is_error, const char *title, const char *format, ...) {
    static LIST(char *) said;
    if (errors >= MOST_ERRORS) return;
    struct source_line line = {0};
    if (place.section) {
        int file = open(place.section->object->path, O_RDONLY);
        cpu_find_lines(file, place.section->name, &place.offset, 1, &line);
        close(file);
    }
    char *key = cpu_format("%s:%d: %s", line.file ? line.file : "", line.line, title);
    FOR_EACH(earlier, said) {
        if (strcmp(*earlier, key) == 0) return;
    }
    APPEND(said, key);
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cpu_print_message(stderr, line, is_error ? "error" : "warning", title, text);
    errors += is_error;
}

static bool is_function(const struct symbol *symbol) { return symbol->section && is_code(symbol->section); }

// nvcc looks less closely at an inline or static function that nothing calls.
static bool is_compiled(const struct symbol *function) { return binding_of(function) == STB_GLOBAL; }

static bool has_no_mark(const struct symbol *symbol) {
    return is_function(symbol) && symbol->section->header.sh_addralign < CUDA_CPU_MARK_HOST &&
           origin_of(symbol) == OF_PROGRAM;
}

static bool sets_up_variables(const struct symbol *function) {
    return strstr(function->name, "__static_initialization_and_destruction") ||
           strstr(function->name, "__cxx_global_var_init") || starts_with(function->name, "_GLOBAL__sub_I");
}

// A __host__ __device__ template is the host's concern only where the host calls it.
static bool is_audited_for_host(const struct symbol *function) {
    if (is_marked(function, CUDA_CPU_MARK_BOTH)) return !strchr(short_name(function->name), '>');
    return is_marked(function, CUDA_CPU_MARK_HOST) || sets_up_variables(function);
}

static bool is_host_variable(const struct symbol *symbol) {
    // Tables of virtual functions and guards are the compiler's. So is a thread-local that is defined elsewhere.
    if (starts_with(symbol->name, "_ZT") || starts_with(symbol->name, "_ZGV")) return false;
    if (!symbol->section) return !is_thread_local(symbol) && origin_of(symbol) != OF_DEVICE_LIBRARY;
    if (is_device_variable(symbol) || is_marked(symbol, CUDA_CPU_MARK_SHARED) || is_in_function(symbol)) return false;
    return is_marked(symbol, CUDA_CPU_MARK_HOST_CONSTANT) || !is_read_only(symbol->section);
}

static bool is_closed_to(enum side side, const struct symbol *target, bool called) {
    if (side == HOST)
        return called ? is_marked(target, CUDA_CPU_MARK_DEVICE) : !target->section && is_thread_local(target);
    if (!called && !is_function(target)) return is_host_variable(target);
    if (is_marked(target, CUDA_CPU_MARK_KERNEL)) return called;
    bool is_ours = is_marked(target, CUDA_CPU_MARK_BOTH) || is_marked(target, CUDA_CPU_MARK_DEVICE);
    return !is_ours && (is_marked(target, CUDA_CPU_MARK_HOST) || origin_of(target) >= OF_HOST_LIBRARY);
}

// What one use leads to that the side may not have, or null.
static const struct symbol *offence_in(enum side side, const struct section *section, const Elf64_Rela *use) {
    struct symbol *target = target_of(section, use);
    if (!target || target->section == section) return NULL;
    bool called = is_call(section, use);
    if (is_closed_to(side, target, called)) return target;
    // threadIdx in an inline __host__ __device__ function does no harm until the host calls that.
    bool is_shared_code = side == HOST && is_marked(target, CUDA_CPU_MARK_BOTH);
    // Thrust calls a __device__ functor on the host's thread, which plays the device for it.
    if (side == HOST && strstr(target->name, "6thrust")) return NULL;
    if (!called || !(has_no_mark(target) || is_shared_code)) return NULL;
    if (!target->judged[side]) {
        target->judged[side] = true;
        FOR_EACH_RELOCATION(inner, target->section) {
            const struct symbol *found = offence_in(side, target->section, inner);
            if (found && !target->offends[side] && !(is_function(found) && is_audited_for_host(target)))
                target->offends[side] = found;
        }
    }
    return target->offends[side];
}

static void report_unconfigured(struct place place, const struct symbol *kernel) {
    report(place, true, "kernel called like a function",
           "`%s` is __global__. The host launches it: %s<<<blocks, threads>>>(arguments).\n"
           "For a function that kernels call, write __device__ instead.",
           short_name(kernel->name), short_name(kernel->name));
}

// The host's side

static void audit_host_function(const struct symbol *function) {
    int configurations = 0;
    FOR_EACH_RELOCATION(use, function->section) {
        struct place place = {function->section, use->r_offset};
        const struct symbol *target = target_of(function->section, use),
                            *offence = offence_in(HOST, function->section, use);
        if (target && starts_with(target->name, "_ZN8cuda_cpu13ConfigurationC")) configurations++;
        if (target && is_marked(target, CUDA_CPU_MARK_KERNEL) && is_call(function->section, use) &&
            configurations-- <= 0)
            report_unconfigured(place, target);
        const char *local_type = target && is_marked(target, CUDA_CPU_MARK_KERNEL) ? local_type_in(target->name) : NULL;
        if (local_type) {
            report(place, true, "kernel that takes a type from inside a function",
                   "A kernel's template cannot be given `%s`.\nDeclare that outside every function.", local_type);
        }
        if (offence && is_function(offence)) {
            if (sets_up_variables(function) && is_constructor(offence)) continue;  // audit_initialisers judges that
            report(place, true, "device function called on the host",
                   "`%s` runs only on the GPU, and `%s` runs on the host.\n%s", short_name(offence->name),
                   short_name(function->name),
                   is_marked(function, CUDA_CPU_MARK_BOTH)
                       ? "Put the call under #ifdef __CUDA_ARCH__, or make the caller __device__ alone."
                       : "Mark the caller __global__ or __device__. If the callee is yours and both sides need it, "
                         "mark it __host__ __device__.");
        } else if (offence && (is_compiled(function) || is_marked(function, CUDA_CPU_MARK_HOST))) {
            report(place, true, "device variable used on the host",
                   "`%s` exists only in a kernel, and `%s` runs on the host.\n"
                   "Mark the function __global__ if it is a kernel, or __device__ if kernels call it.",
                   short_name(offence->name), short_name(function->name));
        }
    }
}

void audit_host(const struct object *outline) {
    FOR_EACH_DEFINITION(symbol, outline) {
        if (is_audited_for_host(symbol)) audit_host_function(symbol);
    }
}

// The device's side

static const char *cure_for_call(const struct symbol *callee) {
    if (is_marked(callee, CUDA_CPU_MARK_HOST)) {
        return strstr(demangled(callee->name), "{lambda") || strstr(callee->name, "$_")
                   ? "Write __device__ after the lambda's [=]."
                   : "Mark it __device__, or __host__ __device__ if the host calls it too.";
    }
    if (origin_of(callee) == MATHS_OF_OTHER_TYPES)
        return "Device code has it only for float and double. Give every argument the same one of those types.";
    if (starts_with(callee->name, "cuda")) return "Make CUDA's calls on the host, before or after the launch.";
    if (starts_with(callee->name, "_Z") && !callee->section && callee->name[2 + strspn(callee->name + 2, "NK")] != 'S')
        return "Define it, and mark it __device__. If another .cu file does, name both: FILE='a.cu b.cu'.";
    return "Of the C and C++ libraries, a kernel has the maths functions, printf, assert, malloc, free, memcpy and "
           "memset.\n"
           "Use CUDA's own min and max, plain arrays and pointers, and write the rest yourself.";
}

static void report_host_variable(struct place place, const struct symbol *variable) {
    report(place, true, "host variable used in device code", "`%s` lies in the host's memory.\n%s",
           short_name(variable->name),
           is_marked(variable, CUDA_CPU_MARK_HOST_CONSTANT)
               ? "Device code may use the value of a host constant, but not its address or its elements. Declare it "
                 "__constant__."
           : variable->section
               ? "Pass it to the kernel as an argument.\n"
                 "Or declare it __device__ or __constant__, and let the host set it with cudaMemcpyToSymbol."
               : "Pass what the kernel needs as an argument. To print, call printf.");
}

static void report_initialiser(struct place place, const struct symbol *variable) {
    report(place, true, "device variable whose first value must be worked out",
           "No code runs to set up `%s`, so it can have no constructor and no call in its initialiser.\n"
           "Write the value out in braces, or set it from the host with cudaMemcpyToSymbol.",
           short_name(variable->name));
}

static void report_missing_reduction(struct place place, const struct symbol *reduction) {
    report(place, true, "instruction that this GPU does not have",
           "`%s` needs sm_80 or later, and ARCH names an older GPU.\n"
           "Use a loop of __shfl_xor_sync, or cooperative_groups::reduce. The call may stay under "
           "#if __CUDA_ARCH__ >= 800.",
           reduction->name + strlen(CUDA_CPU_MISSING_REDUCTION));
}

// nvcc only warns when a __host__ __device__ function calls a host one, and then compiles the call to nonsense.
static void audit_device_function(const struct object *outline, const struct symbol *function, bool checking) {
    bool on_both = is_marked(function, CUDA_CPU_MARK_BOTH);
    FOR_EACH_RELOCATION(use, function->section) {
        struct place place = {function->section, use->r_offset};
        const struct symbol *target = target_of(function->section, use),
                            *offence = offence_in(DEVICE, function->section, use);
        if (target && starts_with(target->name, "_ZGV")) {
            const struct symbol *guarded = find_definition(outline, cpu_format("_Z%s", target->name + 4));
            if (guarded && is_device_variable(guarded)) report_initialiser(place, guarded);
        }
        if (target && starts_with(target->name, CUDA_CPU_MISSING_REDUCTION)) report_missing_reduction(place, target);
        if (!offence) continue;
        if (is_marked(offence, CUDA_CPU_MARK_KERNEL)) {
            report_unconfigured(place, offence);
        } else if (!is_function(offence) && (offence->section || !is_call(function->section, use))) {
            if (is_compiled(function) || function->used_by_kernel) report_host_variable(place, offence);
        } else if (!on_both || function->used_by_kernel) {
            report(place, !on_both || checking, "host function called from device code",
                   "`%s` runs on the GPU, and `%s` only on the host.\n%s", short_name(function->name),
                   short_name(offence->name), cure_for_call(offence));
        }
    }
}

// The front end follows each variable with a function that mentions it. Failing that, its first use will do.
struct place place_of_variable(const struct object *outline, const struct symbol *variable) {
    struct place found = {0};
    FOR_EACH_DEFINITION(function, outline) {
        FOR_EACH_RELOCATION(use, function->section) {
            if (!is_function(function) || target_of(function->section, use) != variable) continue;
            if (!found.section || strstr(function->name, "cuda_cpu_"))
                found = (struct place){function->section, use->r_offset};
        }
    }
    return found;
}

static void audit_initialisers(const struct object *outline, const struct symbol *symbol) {
    FOR_EACH_RELOCATION(use, symbol->section) {
        const struct symbol *target = target_of(symbol->section, use);
        if (!target) continue;
        if (is_device_variable(symbol) && is_closed_to(DEVICE, target, false)) {
            report(place_of_variable(outline, symbol), true, "host address in a device variable",
                   "`%s` starts out pointing at `%s`, which is only the host's.\nMark that __device__ too.",
                   short_name(symbol->name), short_name(target->name));
        } else if (is_function(symbol) && is_device_variable(target)) {
            struct place place = place_of_variable(outline, target);
            if (place.section && strstr(place.section->name, "cuda_cpu_initialises")) report_initialiser(place, target);
        }
    }
}

void audit_device(const struct object *outline, bool checking) {
    FOR_EACH_DEFINITION(symbol, outline) {
        if (is_marked(symbol, CUDA_CPU_MARK_KERNEL) || is_marked(symbol, CUDA_CPU_MARK_DEVICE) ||
            is_marked(symbol, CUDA_CPU_MARK_BOTH))
            audit_device_function(outline, symbol, checking);
        if (is_device_variable(symbol) || sets_up_variables(symbol)) audit_initialisers(outline, symbol);
    }
}
