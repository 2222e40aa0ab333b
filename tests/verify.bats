#!/usr/bin/env bats
# The result checkers, and what a lesson does about a wrong rung.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons

@test "each checker accepts a right answer, and rejects one wrong, unwritten or non-finite element" {
    cpu_compile fast "$ROOT/tests/programs/checkers.cu" "$BATS_TEST_TMPDIR/checkers"
    run -0 "$BATS_TEST_TMPDIR/checkers"
    [ "${#lines[@]}" -eq 24 ]
    [ "$(grep accepted <<<"$output")" = "$(printf '%s right: accepted\n' floats number product counts bytes)" ]
    [[ $output == *"floats wrong: element 999 is"* && $output == *"product unwritten: row 6, column 4 is"*"ever written"* ]]
}

@test "a rung that skips one element gets no time, and fails the run" {
    source=$(altered_lesson 05 's/for (; i < n; i++) c/for (; i + 1 < n; i++) c/')
    cpu_compile fast "$source" "$BATS_TEST_TMPDIR/vecadd"
    run -1 --separate-stderr "$BATS_TEST_TMPDIR/vecadd" --size 1001 --csv
    grep -x '05_vecadd,float4,cpu,1001,,,,,,wrong,' <<<"$output"
    grep '^05_vecadd,grid-stride,.*,ok,$' <<<"$output"
    [[ $stderr == *"element 1000"*"ever written"* ]]
}
