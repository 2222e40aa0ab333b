// How a library's call gets at the GPU's memory.
#include <fenv.h>

#include "library.h"

// With a negative step, BLAS starts at the far end.
struct operand cpu_vector(const char *name, const void *start, cudaDataType type, size_t count, int step) {
    struct operand vector = {name, (char *)start, type, count, 1, step, 0};
    if (step < 0 && count) vector.first -= (ptrdiff_t)((count - 1) * bytes_in(type)) * step;
    return vector;
}

static bool refuse(const struct operation *call, const char *title, char *text) {
    cpu_report(call->site, title, text);
    free(text);
    cpu_fail_device(cudaErrorIllegalAddress);
    return false;
}

bool cpu_use_operand(const struct operation *call, const struct operand *operand, enum access_kind kind) {
    if (cpu_device_failed()) return false;
    if (!operand->rows || !operand->columns) return true;
    size_t size = bytes_in(operand->type);
    char *start = operand->first, *last = element_of(operand, operand->rows - 1, operand->columns - 1);
    if (last < start) start = last, last = operand->first;
    size_t span = last - start + size;
    struct region *region = cpu_find_region(start);
    if (!region) {
        return refuse(call, "host pointer given to a library",
                      cpu_format("%s wants `%s` in GPU memory.\nPass the pointer that cudaMalloc gave.", call->name,
                                 operand->name));
    }
    if (region->released) {
        return refuse(call, "use after free",
                      cpu_format("%s uses `%s`, which was freed at %s.\nFree it only after its last use.", call->name,
                                 operand->name, cpu_place(region->freed_at)));
    }
    if (!holds(region, start, span)) {
        return refuse(call, "out-of-bounds access in a library",
                      cpu_format("%s needs %zu bytes for `%s`, from byte %td of an allocation of %zu.\n"
                                 "Check the sizes. To cuBLAS, a matrix lies column by column.",
                                 call->name, span, operand->name, start - region->base, region->size));
    }
    cpu_open_pages(start, span);

    // The listeners hear of each stretch of neighbouring elements.
    size_t down = operand->row_step == 1 ? operand->rows : 1;
    size_t across = down == 1 && operand->column_step == 1 ? operand->columns : 1;
    for (size_t column = 0; column < operand->columns && IS_HEARD(operand_used); column += across) {
        for (size_t row = 0; row < operand->rows; row += down) {
            struct access stretch = {
                element_of(operand, row, column), call->site, down * across * size, kind, AT_ONCE, region};
            PUBLISH(operand_used, call, &stretch);
        }
    }
    return true;
}

double cpu_load_number(const void *address, cudaDataType type) {
    if (type == CUDA_R_32F) return *(const float *)address;
    if (type == CUDA_R_64F) return *(const double *)address;
    if (type == CUDA_R_16F) return cuda_cpu_half_to_float(*(const uint16_t *)address);
    return cpu_load_number(&(uint32_t){(uint32_t) * (const uint16_t *)address << 16}, CUDA_R_32F);
}

void cpu_store_number(void *address, cudaDataType type, double value) {
    if (type == CUDA_R_32F) {
        *(float *)address = (float)value;
    } else if (type == CUDA_R_64F) {
        *(double *)address = value;
    } else {
        *(uint16_t *)address =
            cuda_cpu_half_from_double(value, type == CUDA_R_16F ? CUDA_CPU_HALF : CUDA_CPU_BFLOAT16, FE_TONEAREST);
    }
}
