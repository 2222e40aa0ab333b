#!/usr/bin/env bats
# The docs match the code. Each check runs on the course, and on a small one whose faults it must find.
# shellcheck disable=SC2016 # the backquotes are Markdown's
load helpers
load docs/checks

# is_clean CHECK [ARG...]: on the real course.
is_clean() {
    cd "$ROOT" || return
    run -0 "$@"
    [ -z "$output" ]
}

# walkthrough LINE...: makes a course of one lesson, with this as its walkthrough.
PAGE=lessons/05_vecadd/README.md
walkthrough() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p "${PAGE%/*}" common docs/figures
    printf '%s\n' 'int one;' '    int two;' '' 'int three;' 'int four;' >"${PAGE%/*}/main.cu"
    echo 'int shared;' >common/lesson.h
    printf '%s\n' "$@" >"$PAGE"
}

# faults_are_on LINE...: the last run found faults on exactly these lines of the walkthrough.
faults_are_on() { [ "$(cut -d: -f1,2 <<<"$output")" = "$(printf "$PAGE:%s\n" "$@")" ]; }

@test "every link, anchor and image resolves" { is_clean broken_links; }
@test "every listing matches its source" { is_clean stale_listings; }
@test "every walkthrough's table is the recorded one" { is_clean stale_tables; }
@test "so is every time and rate that it quotes" { is_clean stale_figures; }
@test "the README's ratios are the recorded ones" { is_clean stale_ratios; }
@test "every walkthrough embeds a figure" { is_clean missing_figures; }
@test "every walkthrough links its exercises" { is_clean unlinked_exercises; }
@test "every make command exists" { is_clean unknown_targets; }
@test "every --rung is one that its lesson lists" { is_clean unknown_rungs "$BUILD/cpu"; }

@test "a broken link, anchor or image is found, and a good one is left alone" {
    walkthrough '[a](main.cu) [b](gone.md)' '[a](#gone)' '[a](../../docs/page.md#gone)' '![a](gone.svg)' \
        '<img src="gone.svg">' '[a]: gone.md' '[a](/etc)' '[a](../../..)' '[a](#comment)' \
        '# Top' '[`a`](#top) [b](../../docs/page.md#why-ptxas--v-1 "title") [c](../../docs) [d](main.cu#L2)' \
        '[a](https://example.invalid/#x) `b[i](j)`' '```sh' '# comment' 'b[i](j)' '```'
    printf '%s\n' '## Why `ptxas -v`?' '## Why `ptxas -v`?' >docs/page.md
    run -0 broken_links
    faults_are_on 1 2 3 4 5 6 7 8 9
}

@test "a listing may skip lines with ... and change their indentation, and nothing else" {
    walkthrough '```cuda' '  int one;' 'int two;' '' 'int three;' '    ...' 'int shared;' '```' \
        '```cuda' 'int one;' 'int three;' '```' \
        '  ```cuda' '...' 'int fou' '  ```' \
        '```cuda' 'int four;' 'int shared;' '```' \
        '```c' 'int unchecked;' '```'
    run -0 stale_listings
    faults_are_on 11 15 19
}

@test "a link to a figure does not count as embedding it" {
    walkthrough '[a](../../docs/figures/a.svg)'
    [ "$(missing_figures)" = "$PAGE embeds no figure" ]
    walkthrough '![a](../../docs/figures/a.svg)'
    run -0 missing_figures
    [ -z "$output" ]
}

@test "an unknown make target is found in code, and prose is left alone" {
    walkthrough '`make gone`' '```sh' '$ cd x && A=1 make -s LESSON=05 run gone' \
        "make run ARGS='--rung one' >out # make it so" 'make run   then some words' 'cmake gone' '```' 'We make things.'
    printf '%s\n' '.PHONY: help run' 'help run:' >Makefile
    run -0 unknown_targets
    faults_are_on 1 3
}

@test "an unknown rung is found, in the lesson that the command names" {
    walkthrough '`--rung float`' '`--rung float4 --rung naive`' '`make run LESSON=08 ARGS="--rung float4"`' \
        '`--rung float4` `--rung NAME` `make run LESSON=08 ARGS="--rung naive"`'
    run -0 unknown_rungs "$BUILD/cpu"
    faults_are_on 1 2 3
}

@test "a rung is looked up in lesson 10, not in lesson 01" {
    walkthrough '`make run LESSON=10 ARGS="--rung radix"`'
    mkdir built
    printf '#!/bin/sh\necho radix\n' >built/10_sort
    chmod +x built/10_sort
    run -0 unknown_rungs built
    [ -z "$output" ]
}

@test "an exercise that its walkthrough only mentions is found" {
    walkthrough '[`sum_rows`](../exercises/sum_rows/starter.cu) `make exercise NAME=sum`'
    mkdir lessons/exercises
    printf '%s\n' '# a comment' 'sum_rows 05 write a task' 'sum 05 bug a task' >lessons/exercises/list.txt
    [ "$(unlinked_exercises)" = "$PAGE does not link the exercise sum" ]
}

@test "a table's row, a figure or a ratio that was not recorded is found" {
    walkthrough '```text' 'fast   286.4 us' '...' 'slow   1.00 ms' '```' '' 'It takes 286 µs, or 0.29 ms, at 2,819 GB/s.' '' \
        'It takes 287 µs.' '' 'An estimated 1 ms. The race took 4.0 ms.' '' 'Or 286 ms.' '' '## The limit' '240 µs.'
    mkdir docs/results
    echo 'fast   286.4 us   2819 GB/s' >docs/results/05_vecadd.txt
    echo '05_vecadd,case,peer,fast,4.01,5,1.247' >docs/results/bench.csv
    run -0 stale_tables
    faults_are_on 4
    run -0 stale_figures
    faults_are_on 10 14
    printf '%s\n' '| [05 Add](x) | 1.2× or 1.25× |' '| [05 Add](x) | 1.3× |' '| [06 Dot](x) | 1.2× |' >README.md
    [ "$(stale_ratios | cut -d: -f2 | xargs)" = '2 3' ]
}
