// The device's side of the program: its variables, its constants and its code.
//
// As under nvcc, a __device__ variable exists twice. Host code sees a copy that kernels never use, whose address serves
// as the variable's name in cudaMemcpyToSymbol.
#include "runtime.h"

// ../join gathers the device's code and constants in two sections, whose ends the linker marks.
extern const char code_start[] __asm__("__start_cuda_cpu_code") __attribute__((weak));
extern const char code_end[] __asm__("__stop_cuda_cpu_code") __attribute__((weak));
extern const char constants_start[] __asm__("__start_cuda_cpu_constants") __attribute__((weak));
extern const char constants_end[] __asm__("__stop_cuda_cpu_constants") __attribute__((weak));

static LIST(void *) first_values;  // of each variable, for cudaDeviceReset

bool cpu_is_device_code(const void *address) { return within(address, code_start, code_end - code_start); }

bool cpu_is_device_constant(const void *address) {
    return within(address, constants_start, constants_end - constants_start);
}

// After the listeners have signed up, and before the program's own constructors.
__attribute__((constructor(195))) static void adopt_variables(void) {
    for (const struct cuda_cpu_variable *variable = cuda_cpu_variables; variable->name; variable++) {
        void *value = variable->starts_as_zero ? NULL : cpu_allocate(variable->size);
        APPEND(first_values, value ? memcpy(value, variable->address, variable->size) : NULL);
        cpu_adopt_region((struct region){.base = variable->address,
                                         .size = variable->size,
                                         .space = variable->space,
                                         .origin = FROM_DECLARATION,
                                         .name = variable->name});
    }
}

void cpu_reset_variables(void) {
    for (size_t i = 0; i < first_values.count; i++) {
        const struct cuda_cpu_variable *variable = &cuda_cpu_variables[i];
        if (variable->space == CUDA_CPU_MANAGED) continue;  // as on an H100
        if (variable->starts_as_zero) {
            memset(variable->address, 0, variable->size);
        } else {
            memcpy(variable->address, first_values.items[i], variable->size);
        }
    }
}

void cpu_swap_variables(void) {
    for (const struct cuda_cpu_variable *variable = cuda_cpu_variables; variable->name; variable++) {
        if (variable->read_only || !variable->on_host || variable->on_host == variable->address) continue;
        char *on_host = (char *)variable->on_host;
        for (size_t i = 0; i < variable->size; i++) {
            char byte = on_host[i];
            on_host[i] = variable->address[i];
            variable->address[i] = byte;
        }
    }
}

const struct cuda_cpu_variable *cpu_find_host_copy(const void *address) {
    for (const struct cuda_cpu_variable *variable = cuda_cpu_variables; variable->name; variable++) {
        if (variable->on_host && within(address, variable->on_host, variable->size)) return variable;
    }
    return NULL;
}

const struct cuda_cpu_variable *cpu_find_symbol(const void *symbol) {
    const struct cuda_cpu_variable *variable = cpu_find_host_copy(symbol);
    if (variable && variable->on_host == symbol) return variable;
    cpu_refuse(cudaErrorInvalidSymbol, (struct misuse){.kind = BAD_SYMBOL});
    return NULL;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    RETURN_IF_FAILED(cpu_sticky_error());
    const struct cuda_cpu_variable *variable = cpu_find_symbol(symbol);
    if (!variable) return cudaErrorInvalidSymbol;
    if (!size) return cpu_fail(cudaErrorInvalidValue);
    *size = variable->size;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    size_t size;
    RETURN_IF_FAILED(cudaGetSymbolSize(&size, symbol));
    if (!pointer) return cpu_fail(cudaErrorInvalidValue);
    *pointer = cpu_find_symbol(symbol)->address;
    return cudaSuccess;
}
