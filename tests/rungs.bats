#!/usr/bin/env bats
# Every rung is right at awkward sizes: on the CPU, under the checker with gcc and with clang, and on a GPU.
load helpers
load lessons

# Shapes that reach each of lesson 08's tiles, aligned or not, with k shared or not; and each path of lesson 09.
SMALL_SHAPES='1 2x3x5 31x33x17 65x129x15 64x128x16 1030x8x72 5x1028x68 9x7x2200 6x1x4133'
TENSOR_SHAPES='1 7x5x300 33x65x63 48x50x64 49x130x131 50x52x577'
LARGE_SHAPES='127x129x257 1025x3x300 3x1025x300 1028x8x520 16x1028x520 257x260x4100 1031x1x1 1x1x70001 771x769x33 769x771x65'
LARGE_SHAPES+=' 31x2051x4301 2051x60x2200 1031x1x131'

small_sizes() {
    every_rung_is_right "$1" 02
    at_sizes "$1" 03 '1 4097'
    at_sizes "$1" 04 '1 16385'
    at_sizes "$1" 05 '1 3 255 1025 8193'
    at_sizes "$1" 06 '1 511 4096 4097' --data random
    at_sizes "$1" 07 '1 15 16401' --data skewed
    at_sizes "$1" 08 "$SMALL_SHAPES"
    at_sizes "$1" 09 "$TENSOR_SHAPES"
}

large_sizes() {
    at_sizes "$1" 04 '4194303 4194305 30000001'
    at_sizes "$1" 05 '262143 262145 1000003'
    at_sizes "$1" 06 '65537 3000017' --data random
    printf -- '--data %s\n' uniform constant skewed one-bank | in_parallel every_rung_is_right "$1" 07 --size 1000003
    at_sizes "$1" 08 "$LARGE_SHAPES"
    at_sizes "$1" 09 "$LARGE_SHAPES"
    for number in 08 09; do every_rung_is_right "$1" "$number" --size 130x131x515 --data wide; done
}

setup() { FINDINGS=$BATS_TEST_TMPDIR/findings; }

# Bats shows this if the test has failed. With `small_sizes || cat`, bash would ignore every failure in it but the last.
teardown() { [[ ! -e $FINDINGS ]] || cat "$FINDINGS"; }

@test "on the CPU, every rung is right at small awkward sizes" { small_sizes cpu; }

# With one SM fewer than an H100 nothing is estimated, which at these sizes would take most of the time.
@test "on the CPU, every rung is right at larger ones" { CUDA_CPU_SMS=131 large_sizes cpu; }

# An H100 has room for a thread for each element of these. With few SMs, loops come round and k is not shared.
@test "so it is on a GPU with few SMs" {
    export CUDA_CPU_SMS=2
    small_sizes cpu
    large_sizes cpu
}

@test "the checker finds nothing in any rung at awkward sizes, with many SMs or few" {
    CUDA_CPU_SMS=2 small_sizes check 2>"$FINDINGS"
    small_sizes check 2>>"$FINDINGS"
    run -1 grep -E 'warning:|error:' "$FINDINGS"
}

@test "nor does it when clang is the compiler" {
    need_program clang++
    course_make BUILD="$MAKE_BUILD/clang" CXX=clang++ check 2>"$FINDINGS" >/dev/null
    BUILD=$BUILD/clang small_sizes check 2>>"$FINDINGS"
    run -1 grep -E 'warning:|error:' "$FINDINGS"
}

@test "on a GPU, every rung is right at awkward sizes" {
    need_gpu
    small_sizes gpu
    large_sizes gpu
    at_sizes gpu 08 '3001x2999x1025 2100000x3x2 2x2100000x3'
    at_sizes gpu 09 '3001x2999x1025 2100000x3x2 300x500x70001 8400000x3x64'
}
