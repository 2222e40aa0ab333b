#!/usr/bin/env bats
# The learner's own files, as lesson 07 counts them.
# shellcheck disable=SC2016 # a dollar sign in a name is meant to stay text
load helpers
load lessons

setup() {
    set -o pipefail # right counts from a lesson that then fails must not pass
    cd "$BATS_TEST_TMPDIR" || return
}

counts_of() { od -An -v -tu1 -w1 | awk '{ n[$1]++ } END { for (v = 0; v < 256; v++) print v, n[v] + 0 }'; }

counts_match() {
    local name='a "file", with $pace'
    seq 700000 >"$name" # more than one piece, on the CPU
    printf '\0\377' >>"$name"
    counts_of <"$name" >want
    lesson "$1" 07 --counts --file "$name" | diff want -
    lesson "$1" 07 --counts --file - <"$name" | diff want -
    lesson "$1" 07 --counts --file <(cat "$name") | diff want -
    { read -r && lesson "$1" 07 --counts --file -; } <"$name" | diff <(awk '$1 == 10 || $1 == 49 { $2-- } 1' want) -
    lesson "$1" 07 --counts --file /proc/version | diff <(counts_of </proc/version) -
    lesson "$1" 07 --counts --file /dev/null | diff <(counts_of </dev/null) -

    run -0 lesson "$1" 07 --file "$name" --csv
    [ "$(field size <<<"$output" | sort -u)" = "$(wc -c <"$name")" ]
    [ "$(field result <<<"$output" | sort -u)" = "$(awk '{ sum += $1 * $2 } END { print sum }' want)" ]
    : >empty
    every_rung_is_right "$1" 07 --file empty
}

@test "the histogram of a file, stdin, a pipe and an empty file matches od's" { counts_match cpu; }

@test "so they are on a GPU" {
    need_gpu
    counts_match gpu
    counts_past_4_gib gpu
}

@test "the histogram draws its result" {
    printf 'aaab\n' >text
    run -0 lesson cpu 07 --file text
    grep -x ' 96-111 #\{40\} 4' <<<"$output"
    grep -x '  0-15  #\{10\}\.\{30\} 1' <<<"$output"
}

@test "a missing file or a directory is refused" {
    run -2 lesson cpu 07 --file missing
    [[ $output == *"'missing': No such file"* ]]
    run -2 lesson cpu 07 --file .
    [[ $output == *directory* ]]
}
