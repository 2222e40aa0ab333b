// Measured on an NVIDIA H100 80GB HBM3 with CUDA 13.0, by `make bench-h100`. A tick is one of its 1980 MHz clock's.
// The programs in tests/bench/h100 show what each number means.
// clang-format off
#pragma once
#define LAUNCH_US 3.07
#define BLOCK_START_TICKS 157
#define BLOCK_CHANGE_TICKS 359
#define BARRIER_TICKS 14.6
#define BARRIER_TICKS_A_WARP 2
#define LOOP_TICKS 30
#define SHARED_WAIT 29
#define L1_WAIT 42
#define L2_WAIT 293
#define MEMORY_WAIT 723
#define NEXT_LOAD_TICKS 20.2
#define L1_LINE_TICKS 0.262
#define CONSTANT_TICKS 2
#define L2_READ_SECTOR_TICKS 1.35
#define L2_READ_LINE_TICKS 1.93
#define L2_WRITE_SECTOR_TICKS 2.09
#define L2_WRITE_LINE_TICKS 4
#define L2_ATOMIC_TICKS 2.93
#define L2_ALONE 0.522
#define L2_HOLDS_MB 28.2
#define READ_BYTES_A_US 3.21e+06
#define WRITE_BYTES_A_US 2.87e+06
#define UNWRITTEN_MB 11.6
#define READ_LINES_A_US 3.26e+04
#define WRITE_LINES_A_US 2.68e+04
#define WORK_OVERLAP 3.38
#define WAIT_OVERLAP 2.03
#define LINK_BYTES_A_US 4.74e+04
#define ROUND_TRIP_US 13.8
#define ATOMIC_TICKS 1.45
#define REAL_ATOMIC_TICKS 3.48
#define SWAP_TICKS 485
#define SHARED_SWAP_TICKS 3.34
#define SHARED_RETRY_TICKS 10.5
#define H100_OPERATIONS(X) \
    X(float, FLOATS, 1.0, 2.1, 4) \
    X(compare, INTEGERS, 1.0, 2.3, 6) \
    X(convert, INTEGERS, 1.0, 2.4, 6) \
    X(round, SPECIAL, 1.9, 8.4, 19) \
    X(divide, SPECIAL, 14.6, 17.9, 57) \
    X(sqrtf, SPECIAL, 12.0, 12.7, 56) \
    X(rsqrtf, SPECIAL, 4.8, 8.2, 39) \
    X(expf, SPECIAL, 8.6, 10.9, 45) \
    X(exp2f, SPECIAL, 4.8, 8.2, 39) \
    X(logf, SPECIAL, 25.6, 29.6, 88) \
    X(powf, SPECIAL, 82.3, 83.1, 234) \
    X(sinf, SPECIAL, 28.2, 28.5, 109) \
    X(sinpif, SPECIAL, 26.2, 27.8, 73) \
    X(tanhf, SPECIAL, 17.0, 19.6, 65) \
    X(atan2f, SPECIAL, 39.2, 40.9, 136) \
    X(erff, SPECIAL, 27.2, 29.3, 70) \
    X(erfcf, SPECIAL, 49.9, 52.3, 123) \
    X(normcdff, SPECIAL, 66.4, 66.3, 163) \
    X(fmodf, SPECIAL, 30.7, 31.7, 176) \
    X(fast_function, SPECIAL, 5.5, 8.6, 43) \
    X(fast_sine, SPECIAL, 2.4, 8.1, 21) \
    X(fast_power, SPECIAL, 11.4, 16.5, 73) \
    X(double, DOUBLES, 1.1, 2.0, 8) \
    X(divide_doubles, DOUBLES, 30.5, 27.8, 123) \
    X(sqrt, DOUBLES, 32.3, 27.6, 91) \
    X(rsqrt, DOUBLES, 24.5, 19.4, 66) \
    X(exp, DOUBLES, 40.9, 38.2, 150) \
    X(log, DOUBLES, 97.1, 100.6, 290) \
    X(pow, DOUBLES, 254.7, 256.9, 806) \
    X(sin, DOUBLES, 62.4, 60.3, 232) \
    X(erfc, DOUBLES, 193.8, 192.9, 407) \
    X(half, FLOATS, 1.9, 2.8, 9) \
    X(integer, INTEGERS, 1.0, 2.2, 6) \
    X(multiply, FLOATS, 1.1, 2.8, 4) \
    X(count_bits, SPECIAL, 2.1, 8.3, 19) \
    X(divide_signed, SPECIAL, 37.9, 34.0, 136) \
    X(divide_signed_again, INTEGERS, 25.1, 18.6, 70) \
    X(divide_unsigned, SPECIAL, 26.7, 28.9, 127) \
    X(divide_unsigned_again, INTEGERS, 12.6, 14.3, 61) \
    X(divide_longs, INTEGERS, 30.8, 24.6, 129) \
    X(divide_large, INTEGERS, 133.2, 123.5, 356) \
    X(shuffle, NO_UNIT, 2.4, 4.0, 25) \
    X(multiply_longs, INTEGERS, 6.2, 7.9, 18) \
    X(mma_sync, TENSOR_CORES, 2.0, 13.3, 28)
