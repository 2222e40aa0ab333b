// cuRAND's generator on the host. It keeps 4096 sequences, which take turns to give a number, or two normal ones.
#include "cuda_cpu/xorwow.h"
#include "curand.h"
#include "library.h"

enum { SEQUENCES = 4096 };

struct curandGenerator_st {
    bool is_on_host;
    cudaStream_t stream;
    unsigned long long seed, offset;
    bool must_restart;
    // The rest belongs to whoever runs the orders.
    struct cuda_cpu_xorwow sequences[SEQUENCES];
    size_t turn;
};

struct order {
    struct operation operation;
    enum { BITS, UNIFORM, NORMAL } kind;
    struct operand out;
    double mean, deviation;
    curandGenerator_t generator;
    bool restarts;
    unsigned long long seed, offset;
};

static void restart(curandGenerator_t generator, unsigned long long seed, unsigned long long offset) {
    generator->turn = offset % SEQUENCES;
    for (size_t i = 0; i < SEQUENCES; i++) {
        generator->sequences[i] = cuda_cpu_seeded(seed);
        cuda_cpu_skip_numbers(&generator->sequences[i], i, offset / SEQUENCES + (i < generator->turn));
    }
}

static void fill(const struct order *order) {
    curandGenerator_t generator = order->generator;
    bool is_double = order->out.type == CUDA_R_64F;
    float *floats = (float *)order->out.first, mean = (float)order->mean, deviation = (float)order->deviation;
    double *doubles = (double *)order->out.first;
    if (order->restarts) restart(generator, order->seed, order->offset);
    for (size_t i = 0; i < order->out.rows; i += order->kind == NORMAL ? 2 : 1) {
        struct cuda_cpu_xorwow *state = &generator->sequences[generator->turn++ % SEQUENCES];
        if (order->kind == BITS) {
            ((unsigned *)floats)[i] = cuda_cpu_random(state);
        } else if (order->kind == UNIFORM && is_double) {
            doubles[i] = cuda_cpu_uniform_double(state);
        } else if (order->kind == UNIFORM) {
            floats[i] = cuda_cpu_uniform(state);
        } else if (is_double) {
            doubles[i] = order->mean + order->deviation * cuda_cpu_normals_double(state, &doubles[i + 1]);
            doubles[i + 1] = order->mean + order->deviation * doubles[i + 1];
        } else {
            floats[i] = mean + deviation * cuda_cpu_normals(state, &floats[i + 1]);
            floats[i + 1] = mean + deviation * floats[i + 1];
        }
    }
}

static void run_order(struct operation *operation) {
    const struct order *order = (struct order *)operation;
    if (cpu_use_operand(operation, &order->out, WRITE)) fill(order);
}

static curandStatus_t generate(curandGenerator_t generator, struct order order) {
    if (cpu_sticky_error()) return CURAND_STATUS_PREEXISTING_FAILURE;
    if (cpu_validate(LIBRARY_STATE, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    if (order.kind == NORMAL && order.out.rows % 2) {
        cpu_break_rule(cudaSuccess, "odd count of normal numbers",
                       "cuRAND makes them in pairs.\nRound the count up, and the allocation too.");
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    }
    order.operation.stream = generator->stream;
    if (!generator->is_on_host && cpu_resolve_stream(&order.operation.stream)) return CURAND_STATUS_LAUNCH_FAILURE;
    order.operation.is_library_call = true;
    order.generator = generator;
    order.restarts = generator->must_restart;
    order.seed = generator->seed;
    order.offset = generator->offset;
    generator->must_restart = false;
    generator->offset += order.out.rows / (order.kind == NORMAL ? 2 : 1);
    if (generator->is_on_host) {
        fill(&order);
    } else {
        cpu_submit(&order.operation, sizeof order);
    }
    return CURAND_STATUS_SUCCESS;
}

#define ORDER(kind, type, ...)                                                                               \
    (struct order) {                                                                                         \
        {run_order, NULL, __func__, CALL_SITE}, kind, cpu_vector("the output", out, type, n, 1), __VA_ARGS__ \
    }

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t n) {
    return generate(generator, ORDER(BITS, CUDA_R_32F, 0));
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t n) {
    return generate(generator, ORDER(UNIFORM, CUDA_R_32F, 0));
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t n) {
    return generate(generator, ORDER(UNIFORM, CUDA_R_64F, 0));
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t n, float mean, float deviation) {
    return generate(generator, ORDER(NORMAL, CUDA_R_32F, mean, deviation));
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t n, double mean,
                                          double deviation) {
    return generate(generator, ORDER(NORMAL, CUDA_R_64F, mean, deviation));
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) return CURAND_STATUS_TYPE_ERROR;
    *generator = cpu_remember(LIBRARY_STATE, cpu_allocate(sizeof **generator));
    (*generator)->must_restart = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
    curandStatus_t status = curandCreateGenerator(generator, type);
    if (status == CURAND_STATUS_SUCCESS) (*generator)->is_on_host = true;
    return status;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    if (cpu_validate(LIBRARY_STATE, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    if (!generator->is_on_host) cpu_wait_for_device();
    cpu_forget(LIBRARY_STATE, generator);
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (cpu_validate(LIBRARY_STATE, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

// As in cuRAND, a new seed keeps the offset that has been reached, and the same seed again changes nothing.
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    if (cpu_validate(LIBRARY_STATE, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    generator->must_restart |= generator->seed != seed;
    generator->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    if (cpu_validate(LIBRARY_STATE, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    generator->must_restart = true;
    generator->offset = offset;
    return CURAND_STATUS_SUCCESS;
}
