#!/usr/bin/env bats
# Lesson 09's split products are as accurate as float32, on inputs chosen to break them.
load helpers
load lessons

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    GENERATE=$(c_program hard_matrices)
    JUDGE=$(c_program judge_product)
}

# holds_up BACKEND 'RUNG...' M N K KIND. PEER, if set, computes the answer to compare with.
holds_up() {
    local backend=$1 rungs=$2 sides=("$3" "$4" "$5") name=$6-$3x$4x$5 rung verdict
    local inputs=(--size "$3x$4x$5" --a "$name.a" --b "$name.b")
    "$GENERATE" "$6" "${sides[@]}" "$5" "$name.a" "$name.b" || return
    if [[ -n ${PEER:-} ]]; then "$PEER" "${inputs[@]}" --out "$name.peer" >/dev/null || return; fi
    for rung in $rungs; do
        lesson "$backend" 09 "${inputs[@]}" --rung "$rung" --out "$name.c" >/dev/null || { echo "$name $rung failed" && return 1; }
        verdict=$("$JUDGE" "${sides[@]}" "$name".{a,b,c} ${PEER:+"$name.peer"}) || { echo "FAILED $name $rung: $verdict" && return 1; }
        echo "$name $rung: $verdict"
    done
}

@test "the split product holds up on every hard input, on the CPU" {
    "$GENERATE" | in_parallel holds_up cpu split-wmma 70 67 130
    "$GENERATE" | in_parallel holds_up cpu split-wmma 50 52 1030
}

@test "so does the path for shapes that do not suit tensor cores" {
    "$GENERATE" | in_parallel holds_up cpu split-wmma 20 33 300
    "$GENERATE" | in_parallel holds_up cpu split-wmma 70 67 10
}

@test "the error of that path does not grow with k" {
    "$GENERATE" constant 2 2 400000 1 a b
    table=$(CUDA_CPU_SMS=1 lesson cpu 09 --size 2x2x400000 --rung split-wmma --a a --b b)
    # Adding 32 equal terms costs 2e-7. Without Kahan's method, the rest of k makes that over ten times as much.
    awk '/ error / { small = $NF < 5e-7 } END { exit !small }' <<<"$table"
}

@test "a tile in doubt is found, however many there are" {
    CUDA_CPU_SMS=1 holds_up cpu split-wmma 260 200 70 not_finite
}

@test "on a GPU both split rungs hold up, within twice cuBLAS's error" {
    need_gpu
    PEER=$BATS_TEST_TMPDIR/cublas_product
    "$BUILD/gpu/nvcc" "$ROOT/tests/programs/cublas_product.cu" -o "$PEER" -lcublas
    rungs=$(lesson gpu 09 --size 64 --csv | awk -F, '$2 ~ /^split/ && $10 == "ok" { print $2 }')
    [ -n "$rungs" ]
    "$GENERATE" | in_parallel holds_up gpu "$rungs" 769 771 130
    "$GENERATE" | in_parallel holds_up gpu "$rungs" 150 132 4100
    # Every rung takes the same path on these.
    "$GENERATE" | in_parallel holds_up gpu split-wmma 37 2100 917
    "$GENERATE" | in_parallel holds_up gpu split-wmma 700 3 500
    "$GENERATE" | in_parallel holds_up gpu split-wmma 20 33 300
}

@test "plain half precision is labelled, and the judge can tell it from float32" {
    run -0 lesson cpu 09 --size 64 --rung half
    [[ $output == *"NOT float32-accurate"* ]]
    run -1 holds_up cpu half 70 67 130 uniform
    [[ $output == *FAILED* ]]
}

@test "ordinary data stays on the tensor cores" {
    # With the fall-back replaced by a NaN, a tile that needs it is wrong.
    source=$(altered_lesson 09 's/plain_tile<SIDE.*/plan.p.c[corner.row * plan.p.n + corner.column] = NAN;/')
    cpu_compile fast "$source" no_fall_back
    ./no_fall_back --size 128x192x256 --rung split-wmma
    export CUDA_CPU_SMS=1 # more SMs would cut k into shares too short for wide data
    ./no_fall_back --size 128x128x1024 --rung split-wmma --data wide
    "$GENERATE" identity 64 64 64 1 a b
    run -1 ./no_fall_back --size 64 --rung split-wmma --a a --b b
}

@test "no rung of lesson 08, nor plain half precision, is called wrong on a hard input" {
    within_own_bound() {
        local inputs=(--size 49x50x140 --a "$1.a" --b "$1.b")
        "$GENERATE" "$1" 49 50 140 2 "$1.a" "$1.b" && every_rung_is_right cpu 08 "${inputs[@]}" &&
            lesson cpu 09 "${inputs[@]}" --rung half >/dev/null
    }
    "$GENERATE" | in_parallel within_own_bound
}
