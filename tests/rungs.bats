#!/usr/bin/env bats
# Every rung is right at awkward sizes: on the CPU, under the checker, and on a GPU. slow/rungs.bats goes further.
load helpers
load lessons
load rungs

@test "on the CPU, every rung is right at small awkward sizes" { small_sizes cpu; }

# With few SMs, loops come round and k is not cut into slices.
@test "the checker finds nothing in any rung at awkward sizes" {
    CUDA_CPU_SMS=2 small_sizes check 2>"$FINDINGS"
    run -1 grep -E 'warning:|error:' "$FINDINGS"
}

@test "on a GPU, every rung is right at awkward sizes" {
    need_gpu
    small_sizes gpu
    large_sizes gpu
    at_sizes gpu 08 '3001x2999x1025 2100000x3x2 2x2100000x3'
    at_sizes gpu 09 '3001x2999x1025 1100000x3x2'
    at_sizes gpu 13 '3001x2999x1025 2100000x3x2 300x500x70001 8400000x3x64'
    printf -- '--data %s\n' very-sparse cancelling heavy-tailed | in_parallel every_rung_is_right gpu 13 --size 2049x2050x515
}
