#!/usr/bin/env bats
# Lesson 13's products are as accurate as float32, on inputs chosen to break them. slow/accuracy.bats tries more shapes.
load helpers
load lessons
load accuracy

@test "the split product holds up on every hard input, on the CPU" { "$GENERATE" | in_parallel holds_up cpu split-wmma 70 67 130; }

@test "so does the float32 path" { "$GENERATE" | in_parallel holds_up cpu fitted 20 33 300; }

@test "the error of that path does not grow with k" {
    "$GENERATE" constant 32 32 100000 1 a b
    table=$(CUDA_CPU_SMS=1 lesson cpu 13 --size 32x32x100000 --rung fitted --a a --b b)
    # Adding 32 equal terms costs 2e-7. Without Kahan's method, the rest of k makes that over ten times as much.
    awk '/ error / { small = $NF < 5e-7 } END { exit !small }' <<<"$table"
}

@test "a tile in doubt is found, however many there are" {
    CUDA_CPU_SMS=1 holds_up cpu split-wmma 260 200 70 not_finite
}

@test "on a GPU every rung holds up, within twice cuBLAS's error" {
    need_gpu
    PEER=$BATS_TEST_TMPDIR/cublas_product
    source=$(altered_lesson 13 "s|^#include <mma.h>|&\n#include \"$ROOT/tests/bench/sgemm.h\"\n#undef main|; s|\"../../common|\"$ROOT/common|
        s/{\"fitted\", multiply_fitted}/{\"fitted\", [](Matrices p, Workspace) { multiply_with_cublas(p.c, p.a, p.b, p.m, p.n, p.k); }}/")
    "$BUILD/gpu/nvcc" "$source" -o "$PEER" -lcublas
    rungs=$(lesson gpu 13 --size 64 --csv | awk -F, '$2 != "best" && $10 == "ok" { print $2 }')
    [[ $rungs == *split* ]]
    "$GENERATE" | in_parallel holds_up gpu "$rungs" 769 771 130
    "$GENERATE" | in_parallel holds_up gpu "$rungs" 150 132 4100
    # Every rung takes the same path on these.
    "$GENERATE" | in_parallel holds_up gpu best 37 2100 917
    "$GENERATE" | in_parallel holds_up gpu best 700 3 500
    "$GENERATE" | in_parallel holds_up gpu best 20 33 300
}

@test "the judge can tell a product that has lost its low parts from float32" {
    "$GENERATE" uniform 20 33 300 1 a b
    lesson cpu 13 --size 20x33x300 --a a --b b --rung fitted --out c
    "$JUDGE" 20 33 300 a b c
    printf '\0\0' | dd of=c bs=1 conv=notrunc status=none # the first element's last 16 bits
    run -1 "$JUDGE" 20 33 300 a b c
}

@test "lesson 09 says that it works in half precision, and takes no matrices of the reader's" {
    run -0 lesson cpu 09 --size 16
    [[ $output == *'from half precision'* ]]
    [ "$(awk '$1 ~ /^(TF32|half|bfloat16)$/ { print $5 }' <<<"$output" | xargs)" = '0.33325195 0.33325195 0.33398438' ]
    for option in --a --b --out --data; do
        run -2 lesson cpu 09 --size 16 $option x
        [[ $output == *'lesson 13'* && ! -e x ]]
    done
}
