#!/usr/bin/env bats
# Every rung is right at larger awkward sizes, with many SMs or few, and under the checker with either compiler.
load ../helpers
load ../lessons
load ../rungs

# With one SM fewer than an H100 nothing is estimated, which at these sizes would take most of the time.
@test "on the CPU, every rung is right at larger sizes" { CUDA_CPU_SMS=131 large_sizes cpu; }

@test "so it is on a GPU with few SMs" { CUDA_CPU_SMS=2 large_sizes cpu; }

@test "a product that is taller than a grid is right" {
    export CUDA_CPU_SMS=131
    lesson cpu 08 --size 2100000x1x1 --rung coalesced
    lesson cpu 09 --size 524289x1x1 --rung shared-tiles
}

@test "the checker finds nothing with an H100's SMs, with clang as the compiler" {
    need_program clang++
    course_make BUILD="$MAKE_BUILD/clang" CXX=clang++ check 2>"$FINDINGS" >/dev/null
    BUILD=$BUILD/clang small_sizes check 2>>"$FINDINGS"
    run -1 grep -E 'warning:|error:' "$FINDINGS"
}

# shape_is_right PROGRAM SHAPE: with k whole and in slices. The first shape needs aligned rows.
shape_is_right() {
    local size sms
    for size in 132x136x300 $(($2 ? 131 : 4))x$(($2 ? 133 : 8))x$(($2 ? 299 : 600)); do
        for sms in 1 131; do SHAPE=$2 CUDA_CPU_SMS=$sms "$1" --size "$size" --rung fitted || return; done
    done
}

@test "each of lesson 13's shapes is right, and clean under the checker" {
    cpu_compile check "$(sgemm_with_chosen_shape)" "$BATS_TEST_TMPDIR/sgemm"
    sgemm_shapes | in_parallel shape_is_right "$BATS_TEST_TMPDIR/sgemm" >/dev/null 2>"$FINDINGS"
    run -1 grep -E 'warning:|error:' "$FINDINGS"
}
