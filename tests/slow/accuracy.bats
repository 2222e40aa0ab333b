#!/usr/bin/env bats
# More shapes for the hard inputs of tests/accuracy.bats.
# shellcheck disable=SC2030,SC2031 # each test sets its own SMs
load ../helpers
load ../lessons
load ../accuracy

@test "the split product holds up with k in slices" { "$GENERATE" | in_parallel holds_up cpu split-wmma 50 52 1030; }

@test "the float32 path holds up with a short k" { "$GENERATE" | in_parallel holds_up cpu fitted 70 67 10; }

@test "the largest tiles hold up as the fall-back, aligned or not" {
    export CUDA_CPU_SMS=1
    "$GENERATE" | in_parallel holds_up cpu split-wmma 68 52 1100
    "$GENERATE" | in_parallel holds_up cpu split-wmma 65 49 131
}

@test "every shape puts infinities and NaNs where a plain loop does, with k whole and in slices" {
    mkdir cpu
    cpu_compile fast "$(sgemm_with_chosen_shape)" cpu/13_sgemm
    for shape in $(sgemm_shapes); do
        for sms in 1 131; do
            printf '%s\n' not_finite overflowing near_largest largest_meets_zero |
                BUILD=$PWD SHAPE=$shape CUDA_CPU_SMS=$sms in_parallel holds_up cpu fitted 20 36 600
        done
    done
}

@test "ordinary data stays on the tensor cores" {
    # With the fall-back replaced by a NaN, a tile that needs it is wrong.
    source=$(altered_lesson 13 's/float32_tile<S>(plan.p.*/plan.p.c[corner.top * plan.p.n + corner.left] = NAN;/')
    cpu_compile fast "$source" no_fall_back
    ./no_fall_back --size 128x192x256 --rung split-wmma
    export CUDA_CPU_SMS=1 # more SMs would cut k into slices too short for wide data
    ./no_fall_back --size 128x128x1024 --rung split-wmma --data wide
    for kind in very-sparse cancelling; do run -1 ./no_fall_back --size 128 --rung split-wmma --data $kind; done
}

@test "no rung of lesson 08 is called wrong on a hard input" {
    within_own_bound() {
        "$GENERATE" "$1" 49 50 140 2 "$1.a" "$1.b" && every_rung_is_right cpu 08 --size 49x50x140 --a "$1.a" --b "$1.b"
    }
    "$GENERATE" | in_parallel within_own_bound
}
