// Measured on an NVIDIA H100 80GB HBM3 with CUDA 13.0, by `make bench-h100`. A tick is one of its 1980 MHz clock's.
// The programs in tests/bench/h100 show what each number means.
// clang-format off
#pragma once
#define LAUNCH_US 3.01
#define BLOCK_START_TICKS 158
#define BLOCK_CHANGE_TICKS 357
#define BARRIER_TICKS 14.6
#define BARRIER_TICKS_A_WARP 2.01
#define LOOP_TICKS 30.1
#define SHARED_WAIT 29.1
#define L1_WAIT 42.2
#define L2_WAIT 293
#define MEMORY_WAIT 728
#define NEXT_LOAD_TICKS 22.5
#define L1_LINE_TICKS 0.262
#define CONSTANT_TICKS 2
#define L2_READ_SECTOR_TICKS 1.35
#define L2_READ_LINE_TICKS 1.93
#define L2_WRITE_SECTOR_TICKS 2.09
#define L2_WRITE_LINE_TICKS 3.99
#define L2_ATOMIC_TICKS 2.92
#define L2_ALONE 0.521
#define L2_HOLDS_MB 28.3
#define READ_BYTES_A_US 3.2e+06
#define WRITE_BYTES_A_US 2.89e+06
#define UNWRITTEN_MB 12.7
#define READ_LINES_A_US 3.27e+04
#define WRITE_LINES_A_US 2.66e+04
#define WORK_OVERLAP 3.38
#define WAIT_OVERLAP 2.05
#define LINK_BYTES_A_US 5.4e+04
#define ATOMIC_TICKS 1.45
#define REAL_ATOMIC_TICKS 3.48
#define SWAP_TICKS 485
#define SHARED_SWAP_TICKS 2.6
#define SHARED_RETRY_TICKS 11.5
#define H100_OPERATIONS(X) \
    X(float, FLOATS, 1.0, 2.0, 4) \
    X(compare, INTEGERS, 1.1, 2.4, 6) \
    X(convert, INTEGERS, 0.9, 2.5, 6) \
    X(round, SPECIAL, 2.0, 8.3, 19) \
    X(divide, SPECIAL, 14.6, 18.0, 57) \
    X(sqrtf, SPECIAL, 12.1, 12.7, 57) \
    X(rsqrtf, SPECIAL, 4.9, 8.2, 39) \
    X(expf, SPECIAL, 8.4, 10.8, 45) \
    X(exp2f, SPECIAL, 4.9, 8.2, 39) \
    X(logf, SPECIAL, 25.5, 29.5, 89) \
    X(powf, SPECIAL, 82.4, 83.1, 234) \
    X(sinf, SPECIAL, 28.3, 28.5, 110) \
    X(sinpif, SPECIAL, 26.4, 27.8, 73) \
    X(tanhf, SPECIAL, 16.8, 19.7, 65) \
    X(atan2f, SPECIAL, 39.3, 41.0, 136) \
    X(erff, SPECIAL, 27.2, 29.4, 70) \
    X(erfcf, SPECIAL, 50.2, 52.3, 123) \
    X(normcdff, SPECIAL, 66.5, 66.5, 163) \
    X(fmodf, SPECIAL, 30.8, 31.6, 176) \
    X(fast_function, SPECIAL, 5.3, 8.4, 43) \
    X(fast_sine, SPECIAL, 2.4, 8.1, 21) \
    X(fast_power, SPECIAL, 11.3, 16.5, 73) \
    X(double, DOUBLES, 1.0, 1.9, 8) \
    X(divide_doubles, DOUBLES, 30.4, 27.9, 123) \
    X(sqrt, DOUBLES, 32.4, 27.6, 91) \
    X(rsqrt, DOUBLES, 24.5, 19.5, 66) \
    X(exp, DOUBLES, 41.1, 38.3, 149) \
    X(log, DOUBLES, 97.2, 100.5, 289) \
    X(pow, DOUBLES, 254.9, 257.0, 806) \
    X(sin, DOUBLES, 62.4, 60.1, 232) \
    X(erfc, DOUBLES, 193.9, 192.4, 407) \
    X(half, FLOATS, 1.9, 2.7, 9) \
    X(integer, INTEGERS, 1.0, 2.2, 6) \
    X(multiply, FLOATS, 1.2, 2.8, 4) \
    X(count_bits, SPECIAL, 2.1, 8.3, 19) \
    X(divide_signed, SPECIAL, 37.9, 33.0, 136) \
    X(divide_signed_again, INTEGERS, 24.9, 18.6, 70) \
    X(divide_unsigned, SPECIAL, 26.8, 28.8, 127) \
    X(divide_unsigned_again, INTEGERS, 12.5, 14.2, 61) \
    X(divide_longs, INTEGERS, 31.0, 24.8, 129) \
    X(divide_large, INTEGERS, 133.5, 123.7, 356) \
    X(shuffle, NO_UNIT, 2.5, 4.1, 25) \
    X(multiply_longs, INTEGERS, 6.4, 7.8, 18) \
    X(mma_sync, TENSOR_CORES, 2.0, 13.4, 28)
