#!/usr/bin/env bats
# The estimates beside an H100's recorded times, and traced programs beside their right results.
load ../helpers
load ../lessons
load ../cpu/helpers

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# score COMPILER SET...
score() { BUILD=$(build_for "$1") CXX=$1 "$ROOT/tests/estimates/score.sh" scores "${@:2}"; }

@test "every recorded kernel is estimated, and each set is within the floors" {
    score "${CXX:-c++}" textbook fields held_out
    diff <(cut -d , -f 1 scores/{textbook,fields,held_out}.csv | sort) <(cut -d , -f 1 "$ROOT/tests/estimates/h100.csv" | sort)
}

@test "so are the textbook's with the other compiler, and with nvcc's registers" {
    ASK_NVCC=1 score "$(compilers | tail -n 1)" textbook
}

@test "the scorer fails estimates that are too far off, or out of order" {
    c++ -x c "$ROOT/tests/estimates/score.c" -o scorer
    printf '%s\n' a/x,10 a/y,16 b/x,100 >measured.csv
    scored() { printf 'a/x,%s,\na/y,%s,\nb/x,%s,\n' "$@" >estimated.csv && ./scorer measured.csv estimated.csv both.csv; }
    run -0 scored 11 16 90
    [ "$output" = "median error 10.0%; 3 of 3 within 2x; 1 of 1 pairs in order" ]
    run -1 scored 13 21 100
    run -1 scored 10 16 201
    run -1 scored 17 16 100
}

@test "the conformance program, and programs with locks and flags, are right while they are traced" {
    local compiler
    export CUDA_CPU_ESTIMATES=estimates.csv
    for compiler in $(compilers); do
        "$CPU_TESTS/conformance/run.sh" "$(built "$compiler" profile conformance/main.cu)" >output.txt 2>/dev/null || true
        # A traced float4 may move a float at a time, which cannot be misaligned.
        diff <(sed '/^-- misaligned/,/^-- assert/d' "$CPU_TESTS/conformance/h100.txt") <(sed '/^-- misaligned/,/^-- assert/d' output.txt)
    done
    every_case_passes profile idioms.cu ""
}
