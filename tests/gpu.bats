#!/usr/bin/env bats
# What only a real GPU can show.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons

setup() { need_gpu; }

# Skips the test if the lesson refuses the size for want of memory.
right_if_it_fits() {
    run every_rung_is_right gpu "$@"
    [[ $output != *"This size needs"* ]] || skip "not enough memory"
    [ "$status" -eq 0 ]
}

@test "vecadd is right past 2^31 elements" { right_if_it_fits 05 --size $((2 ** 31 + 1027)); }

@test "the histogram is right past 2^32 bytes, all in one bin" { right_if_it_fits 07 --size $((2 ** 32 + 21)) --data constant; }

@test "the dot product is right past 2^31 elements" { right_if_it_fits 06 --size $((2 ** 31 + 3)); }

@test "a matrix product is right when A, or B, is past 2^31 elements" {
    right_if_it_fits 08 --size 46400x65x46400
    right_if_it_fits 08 --size 65x46400x46400
    right_if_it_fits 09 --size 46400x65x46400
    right_if_it_fits 09 --size 65x46400x46400
    right_if_it_fits 13 --size 46400x65x46400
    right_if_it_fits 13 --size 65x46400x46400
}

@test "compute-sanitizer finds nothing in any lesson" {
    need_program compute-sanitizer
    course_make BACKEND=gpu all
    sanitize() { "$ROOT/common/inspect.sh" check lesson "$BUILD/gpu/$1"_* "${@:2}"; }
    in_parallel sanitize <<'END'
01
02
03 --size 4097
04 --size 4194309
05 --size 262147
06 --size 20001
07 --size 40001
08 --size 65x129x70
08 --size 68x132x600
09 --size 131x130x177
13 --size 1030x41x1700
13 --size 131x130x577
13 --size 131x130x577 --data heavy-tailed
13 --size 1539x1540x260
13 --size 1540x1540x68 --data cancelling --rung best
13 --size 770x771x130 --data very-sparse
13 --size 7x5x300
13 --size 1x1x70001
13 --size 5x1031x2200
13 --size 1030x8x200
13 --size 31x2051x1301
13 --size 130x131x19
END
}

@test "dot's default data gives the published sum, and its top rung repeats to the last bit" {
    run -0 lesson gpu 06 --size 128M
    [ "$(grep -c '2\.154769e+05' <<<"$output")" -eq "$(lesson gpu 06 --list | wc -l)" ]
    answer() { lesson gpu 06 --size 10M --data random --rung one-launch --csv | field result; }
    set -o pipefail
    answers=$(seq 6 | in_parallel answer)
    [ "$(sort <<<"$answers" | uniq -c | awk '{ print $1 }')" = 6 ]
}

@test "a GPU row names the GPU and its share of the limit, and data that fits in L2 is marked" {
    run -0 lesson gpu 05 --size 64M --rung float4 --csv
    [ "$(field device <<<"$output")" != cpu ]
    [[ $(field percent_of_limit <<<"$output") =~ ^[0-9]+\.[0-9]$ ]]
    [ -z "$(field h100_rate <<<"$output")" ]
    run -0 lesson gpu 05 --size 1K --rung float4
    [[ $output == *"fits in L2"* ]]
}

@test "with every GPU hidden, a lesson exits 3 and names the variable" {
    CUDA_VISIBLE_DEVICES='' run -3 --separate-stderr lesson gpu 05
    [[ $stderr == *CUDA_VISIBLE_DEVICES* ]]
}

@test "every lesson builds and runs with bare nvcc" {
    need_program nvcc
    bare() {
        local name=${1##*/} said
        said=$(nvcc "$1/main.cu" -o "$BATS_TEST_TMPDIR/$name" 2>&1) || return
        [[ $said != *"warning #"* ]] && "$BATS_TEST_TMPDIR/$name" --size 200
    }
    cd "$ROOT"
    printf '%s\n' lessons/[0-9]* | in_parallel bare
}

@test "code for the wrong GPU ends with the flag that cures it" {
    need_program nvcc
    mine=$(lesson gpu 01 --csv | sed -n 's/^0,compute capability,//p' | tr -d .)
    other=$((mine / 10 == 8 ? 75 : 80))
    nvcc -gencode="arch=compute_$other,code=sm_$other" "$ROOT/lessons/02_hello/main.cu" -o "$BATS_TEST_TMPDIR/hello"
    run -1 --separate-stderr "$BATS_TEST_TMPDIR/hello"
    [[ $stderr == *"-arch=sm_$mine "* ]]
}

@test "make run passes with all but 1.5 GiB of the GPU's memory held by another process" {
    "$BUILD/gpu/nvcc" "$ROOT/tests/programs/hold_memory.cu" -o "$BATS_TEST_TMPDIR/hold_memory"
    run -0 "$BATS_TEST_TMPDIR/hold_memory" make -s -C "$ROOT" BUILD="$MAKE_BUILD" run BACKEND=gpu ARGS=--csv
    [ "$(grep -c '^lesson,rung' <<<"$output")" -eq 9 ]
    run -1 grep -v 'wgmma' <(grep -E 'skipped|wrong' <<<"$output")
}
