// Printed by `make bench-h100`, on an NVIDIA H100 80GB HBM3. The programs in tests/bench/h100 say what each means.
#pragma once
#define LAUNCH_US 2.98
#define BLOCK_START_TICKS 157
#define BLOCK_CHANGE_TICKS 355
#define BARRIER_TICKS 14.6
#define BARRIER_TICKS_A_WARP 2
#define LOOP_TICKS 30
#define SHARED_WAIT 29
#define L1_WAIT 41.9
#define L2_WAIT 291
#define MEMORY_WAIT 732
#define L1_LINE_TICKS 0.262
#define CONSTANT_TICKS 2
#define L2_READ_SECTOR_TICKS 1.36
#define L2_READ_LINE_TICKS 1.93
#define L2_WRITE_SECTOR_TICKS 2.09
#define L2_WRITE_LINE_TICKS 4
#define L2_ATOMIC_TICKS 2.93
#define L2_ALONE 0.521
#define L2_HOLDS_MB 28.2
#define READ_BYTES_A_US 3.2e+06
#define WRITE_BYTES_A_US 2.92e+06
#define UNWRITTEN_MB 10.8
#define READ_LINES_A_US 3.27e+04
#define WRITE_LINES_A_US 2.69e+04
#define WORK_OVERLAP 3.35
#define WAIT_OVERLAP 2
#define LINK_BYTES_A_US 5.5e+04
#define ATOMIC_TICKS 1.45
#define REAL_ATOMIC_TICKS 3.48
#define SWAP_TICKS 484
#define SHARED_SWAP_TICKS 2.47
#define SHARED_RETRY_TICKS 11.5
#define H100_OPERATIONS(X) \
    X(float, FLOATS, 0.9, 2.1, 4) \
    X(compare, INTEGERS, 1.0, 2.3, 6) \
    X(convert, INTEGERS, 1.1, 2.3, 6) \
    X(round, SPECIAL, 2.1, 8.5, 19) \
    X(divide, SPECIAL, 14.9, 18.0, 57) \
    X(sqrtf, SPECIAL, 12.0, 12.9, 57) \
    X(rsqrtf, SPECIAL, 4.9, 8.3, 39) \
    X(expf, SPECIAL, 8.5, 10.9, 45) \
    X(exp2f, SPECIAL, 5.1, 8.1, 39) \
    X(logf, SPECIAL, 25.7, 29.5, 88) \
    X(powf, SPECIAL, 82.4, 83.3, 234) \
    X(sinf, SPECIAL, 28.2, 28.6, 110) \
    X(sinpif, SPECIAL, 26.6, 27.7, 73) \
    X(tanhf, SPECIAL, 16.9, 19.6, 65) \
    X(atan2f, SPECIAL, 39.5, 40.8, 136) \
    X(erff, SPECIAL, 27.2, 29.3, 70) \
    X(erfcf, SPECIAL, 50.0, 52.3, 123) \
    X(normcdff, SPECIAL, 66.4, 66.4, 163) \
    X(fmodf, SPECIAL, 31.0, 31.6, 176) \
    X(fast_function, SPECIAL, 5.2, 8.5, 43) \
    X(fast_sine, SPECIAL, 2.4, 8.3, 21) \
    X(fast_power, SPECIAL, 11.4, 16.6, 73) \
    X(double, DOUBLES, 1.0, 1.9, 8) \
    X(divide_doubles, DOUBLES, 30.4, 27.3, 123) \
    X(sqrt, DOUBLES, 32.4, 27.9, 91) \
    X(rsqrt, DOUBLES, 24.6, 19.3, 66) \
    X(exp, DOUBLES, 41.1, 38.2, 149) \
    X(log, DOUBLES, 97.1, 100.3, 289) \
    X(pow, DOUBLES, 255.2, 256.9, 806) \
    X(sin, DOUBLES, 63.1, 60.6, 232) \
    X(erfc, DOUBLES, 194.3, 192.6, 407) \
    X(half, FLOATS, 1.9, 3.0, 9) \
    X(integer, INTEGERS, 0.9, 2.2, 6) \
    X(multiply, FLOATS, 1.1, 2.8, 4) \
    X(count_bits, SPECIAL, 2.3, 8.3, 19) \
    X(divide_signed, SPECIAL, 38.4, 33.2, 136) \
    X(divide_signed_again, INTEGERS, 25.1, 18.7, 70) \
    X(divide_unsigned, SPECIAL, 22, 24, 136) \
    X(divide_unsigned_again, INTEGERS, 12, 12, 70) \
    X(divide_longs, INTEGERS, 31.1, 24.8, 130) \
    X(divide_large, INTEGERS, 110, 110, 400) \
    X(shuffle, NO_UNIT, 2.5, 4.2, 25) \
    X(multiply_longs, INTEGERS, 6.6, 8.0, 18) \
    X(mma_sync, TENSOR_CORES, 2.0, 13.3, 28)
