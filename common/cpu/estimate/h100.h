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
#define NEXT_LOAD_TICKS 8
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
#define WRITE_BYTES_A_US 2.88e+06
#define UNWRITTEN_MB 13
#define READ_LINES_A_US 3.27e+04
#define WRITE_LINES_A_US 2.66e+04
#define WORK_OVERLAP 3.37
#define WAIT_OVERLAP 2
#define LINK_BYTES_A_US 5.4e+04
#define ATOMIC_TICKS 1.45
#define REAL_ATOMIC_TICKS 3.48
#define SWAP_TICKS 484
#define SHARED_SWAP_TICKS 2.47
#define SHARED_RETRY_TICKS 11.5
#define H100_OPERATIONS(X) \
    X(float, FLOATS, 0.9, 2.0, 4) \
    X(compare, INTEGERS, 0.8, 2.3, 6) \
    X(convert, INTEGERS, 1.1, 2.4, 6) \
    X(round, SPECIAL, 2.0, 8.3, 19) \
    X(divide, SPECIAL, 14.6, 17.9, 57) \
    X(sqrtf, SPECIAL, 12.0, 12.8, 57) \
    X(rsqrtf, SPECIAL, 4.7, 8.0, 39) \
    X(expf, SPECIAL, 8.5, 11.0, 45) \
    X(exp2f, SPECIAL, 4.7, 8.1, 39) \
    X(logf, SPECIAL, 25.7, 29.5, 88) \
    X(powf, SPECIAL, 82.5, 83.2, 234) \
    X(sinf, SPECIAL, 28.5, 28.5, 110) \
    X(sinpif, SPECIAL, 26.3, 27.8, 73) \
    X(tanhf, SPECIAL, 17.0, 19.6, 65) \
    X(atan2f, SPECIAL, 39.1, 40.8, 136) \
    X(erff, SPECIAL, 27.3, 29.2, 70) \
    X(erfcf, SPECIAL, 50.1, 52.2, 123) \
    X(normcdff, SPECIAL, 66.5, 66.4, 163) \
    X(fmodf, SPECIAL, 30.8, 31.8, 176) \
    X(fast_function, SPECIAL, 5.5, 8.6, 43) \
    X(fast_sine, SPECIAL, 2.3, 8.0, 21) \
    X(fast_power, SPECIAL, 11.4, 16.4, 73) \
    X(double, DOUBLES, 1.0, 2.1, 8) \
    X(divide_doubles, DOUBLES, 30.4, 27.8, 123) \
    X(sqrt, DOUBLES, 32.3, 28.0, 91) \
    X(rsqrt, DOUBLES, 24.5, 19.4, 66) \
    X(exp, DOUBLES, 41.2, 38.3, 150) \
    X(log, DOUBLES, 97.0, 100.4, 290) \
    X(pow, DOUBLES, 255.0, 257.2, 806) \
    X(sin, DOUBLES, 62.5, 60.3, 232) \
    X(erfc, DOUBLES, 193.7, 192.3, 407) \
    X(half, FLOATS, 1.8, 2.7, 9) \
    X(integer, INTEGERS, 0.8, 2.4, 6) \
    X(multiply, FLOATS, 1.0, 3.0, 4) \
    X(count_bits, SPECIAL, 2.0, 8.2, 19) \
    X(divide_signed, SPECIAL, 37.9, 33.2, 136) \
    X(divide_signed_again, INTEGERS, 25.0, 18.6, 70) \
    X(divide_unsigned, SPECIAL, 26.8, 29.0, 127) \
    X(divide_unsigned_again, INTEGERS, 12.6, 14.4, 61) \
    X(divide_longs, INTEGERS, 31.0, 24.6, 130) \
    X(divide_large, INTEGERS, 133.4, 123.6, 358) \
    X(shuffle, NO_UNIT, 2.4, 4.1, 25) \
    X(multiply_longs, INTEGERS, 6.6, 7.8, 18) \
    X(mma_sync, TENSOR_CORES, 2.0, 13.3, 28)
