// What nvcc refuses, where a name or a keyword is enough to tell. Calls and variables in general are for ../join, which
// sees the overloads that the compiler chose. The rules here cover what the compiler would fold away before that:
// a constexpr call, a constant table's element, a branch that is never taken.
#include "frontend.h"

// Names whose meaning depends on all that the program declares, so they are judged at the end.
struct mention {
    int token;
    bool only_on_device, in_template;
    const struct symbol *symbol;
};
static LIST(struct mention) mentions;

static const struct {
    const char *names, *cure;
} removed[] = {
    {"cudaThreadSynchronize", "Call cudaDeviceSynchronize."},
    {"cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaBindSurfaceToArray cudaUnbindTexture",
     "So is texture<>. Make an object with cudaCreateTextureObject, and pass that to the kernel."},
    {"cudaThreadExit", "Call cudaDeviceReset."},
    {"__shfl __shfl_up __shfl_down __shfl_xor __any __all __ballot",
     "Add _sync to its name, and a mask as its first argument: 0xffffffff for a whole warp."},
    {"clockRate memoryClockRate deviceOverlap kernelExecTimeoutEnabled computeMode maxTexture1DLinear "
     "singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch",
     "Ask cudaDeviceGetAttribute instead, as in cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, device)."},
};

// An empty asm statement only restrains the compiler, and means the same everywhere.
static void check_assembly(int i) {
    i += !!(word_at(i + 1) & (VOLATILE | INLINE));
    if (is(i + 1, "(") && (!is(i + 2, "\"\"") || tokens[i + 3].kind == LITERAL))
        unsupported(i, "inline PTX", "Put it under #ifndef CUDA_ON_CPU. ");
}

static void refuse_call(int i, const char *cure) {
    complain(i, "host function called from device code", "This code runs on the GPU, and `%s` only on the host.\n%s",
             text_at(i), cure);
}

static void check_standard_call(int i) {
    int class = tokens[i - 2].angle ? tokens[i - 2].angle - 1 : i - 2;
    if (!is(i - 1, "::") || !is_any(i + 1, "( <")) return;
    if (is(class, "numeric_limits") && is(i + 1, "("))
        refuse_call(i,
                    "Use FLT_MAX, INFINITY, INT_MAX and the like, or keep the value in a constexpr variable "
                    "outside the function.");
    if (is(class, "std") && is_any(i, "min max")) refuse_call(i, "Leave out std::, for CUDA's own min and max.");
}

static void check_on_device(int i, bool is_evaluated) {
    const struct symbol *symbol = tokens[i].name->symbol;
    if (is_any(i, "asm __asm __asm__")) check_assembly(i);
    if (is_any(i, "throw try typeid dynamic_cast thread_local")) {
        complain(i, cpu_format("%s in device code", text_at(i)),
                 "A GPU has no exceptions, run-time types or thread_local. Report a failure through a flag in memory, "
                 "or with assert.");
    }
    if (starts_with(text_at(i), "__sync_") && is(i + 1, "("))
        complain(i, "host function called from device code",
                 "This is one of the host compiler's atomics. Use atomicAdd and its kin.");
    if (is_any(i, "threadIdx blockIdx blockDim gridDim") && !symbol && is(i - 1, "&") && is_any(i - 2, "= ( ,")) {
        complain(i, "address of a built-in variable", "Copy `%s` into a variable of your own first.", text_at(i));
    }
    if (is_evaluated && context.function->space != ON_BOTH) check_standard_call(i);
}

static void check_constant(int i) {
    const struct symbol *symbol = tokens[i].name->symbol;
    if (!symbol || !(symbol->words & CONSTANT) || symbol->is_array || symbol->being_initialised ||
        is_any(i - 1, ". -> *"))
        return;
    if (is_any(i + 1, "= += -= *= /= ++ --") || is_any(i - 1, "++ --")) {
        complain(i, "write to constant memory",
                 "Set it from the host, with cudaMemcpyToSymbol. Use __device__ for a variable that kernels change.");
    }
}

void check_token(int i, bool is_evaluated) {
    if (!options.outline) return;
    bool on_device = options.device && in_device_code();
    if (context.function) check_constant(i);
    if (on_device) check_on_device(i, is_evaluated);
    if (is_name(i) && is_evaluated)
        APPEND(mentions, (struct mention){i, on_device && context.function->space != ON_BOTH, context.in_template,
                                          tokens[i].name->symbol});
}

static void check_mention(const struct mention *mention) {
    int i = mention->token;
    const struct name *name = tokens[i].name;
    for (size_t j = 0; j < COUNT_OF(removed) && !name->declarations && !name->in_library; j++) {
        if (is_any(i, removed[j].names) && (is(i + 1, "(") || is_any(i - 1, ". ->")))
            complain(i, cpu_format("`%s` is gone from CUDA 13", name->text), "%s", removed[j].cure);
    }
    const struct symbol *symbol = mention->symbol;
    if (!mention->only_on_device || !symbol || is_any(i - 1, ". ->")) return;
    bool is_host_call = symbol->kind == FUNCTION && name->host_functions &&
                        name->host_functions == name->outer_declarations && !name->in_library && is(i + 1, "(");
    // A template's call may never be made at all.
    if (is_host_call && (symbol->words & CONSTEXPR || !mention->in_template))
        refuse_call(i, "Mark it __device__, or __host__ __device__ if the host calls it too.");
    if (symbol->is_host_table && name->host_tables == name->outer_declarations && is(i + 1, "["))
        complain(i, "host variable used in device code",
                 "`%s` lies in the host's memory, although it is constant.\nDeclare it __constant__ or __device__.",
                 name->text);
}

void check_names(void) { FOR_EACH(mention, mentions) check_mention(mention); }
