#!/usr/bin/env bats
# Answers that do not compile, never end or end too soon, and machines that cannot grade.
load ../helpers
load ../lessons
load ../exercises

setup_file() { course_make grading; }
setup() { WORKBOOK=$BATS_TEST_TMPDIR/workbook; }

# rejected NAME PATTERN SED_SCRIPT: the solution fails, with that edit.
rejected() {
    answer_with "$1" solution "$3"
    fails_with "$1" "$2"
}

# solved_query [SED_SCRIPT]: the workbook holds an answer that is on record as solved.
solved_query() {
    answer_with query solution "$@"
    record_as_solved query
}

# is_not_graded PATTERN COMMAND...: grading stops with that message, blames nothing, and leaves the record alone.
is_not_graded() {
    run "${@:2}"
    [[ $status != 0 && $output =~ $1 && $output != *FAIL* && $output != *Stuck* ]] ||
        disappointed "grading should stop with /$1/"
    has_state query solved
}

# limited OPTION VALUE COMMAND...: under that ulimit. Call it in a subshell.
limited() {
    ulimit "$1" "$2"
    "${@:3}"
}

@test "an answer that does not compile is told why, at its own line" {
    typo() { rejected sequence 'FAIL  compiler.*sequence.cu:9:[0-9]+: error: .*stride' 's/i \* step/i * stride/'; }
    no_kernel() { rejected sequence 'FAIL  compiler.*sequence.cu:[0-9]+: error: .*__global__' 's/^__global__ //'; }
    renamed() { rejected sequence 'does not define sequence\(int\*, int, int, int\)' 's/^void sequence/void series/'; }
    own_main() { rejected query 'it has a main' '$ a int main(void) { return 0; }'; }
    each typo no_kernel renamed own_main
}

@test "where nvcc is installed, it has its say" {
    need_nvcc
    refused() { with_nvcc rejected query 'FAIL  compiler.*nvcc refuses' 's/^    return/#ifndef CUDA_ON_CPU\nreturn nothing;\n#endif\n&/'; }
    registers() {
        with_nvcc rejected sequence 'FAIL  checker.*sequence.cu:[0-9]+: error: launch that needs too many registers' \
            's/BLOCK = 256/BLOCK = 1024/
             s/^    if (i < n)/int kept[100];\
                 if (n < 0) {\
                     for (int j = 0; j < 100; j++) kept[j] = ((volatile int *)out)[j];\
                     for (int j = 0; j < 100; j++) ((volatile int *)out)[j] = kept[99 - j];\
                 }\n&/'
    }
    each refused registers
}

@test "an answer that never ends is reported, be it in a kernel, on the host, asleep or printing" {
    export CUDA_CPU_TIMEOUT=0.1
    in_kernel() { rejected sequence 'sequence.cu:(9|14): error: the kernel does not finish' 's/if (i < n)/while (i < n)/'; }
    on_host() { rejected sequence 'sequence.cu:1[23]: error: the host code does not finish' 's/int blocks =/while (n > 0) step++; &/'; }
    asleep() { rejected query 'query.cu:8: error: the host code does not' 's/^#include.*/&\n#include <unistd.h>/; s/return/sleep(99); &/'; }
    printing() { rejected query 'does not finish.*it printed:.    again' 's/return/for (;;) puts("again"); &/'; }
    when_checked() {
        rejected query 'FAIL  checker.*does not finish' 's/^    return/#ifdef CUDA_ON_CPU_CHECK\nfor (;;) device++;\n#endif\n&/'
    }
    each in_kernel on_host asleep printing when_checked
}

@test "ending the program is no way to pass, with any status, and only the last case's output is shown" {
    with_0() { rejected query 'it ends the program' 's/return/exit(0); &/'; }
    with_3() {
        rejected sequence 'n = 257:.*it ends the program.*it printed:.    n is 257..Edit' \
            's/write_term<<</printf("n is %d\\n", n); if (n == 257) exit(3); &/'
    }
    each with_0 with_3
}

@test "a file from Windows is graded with no TMPDIR and little room for addresses, while a wrong one is too" {
    export TMPDIR=$BATS_TEST_TMPDIR/missing
    right() {
        answer_with maximum solution '1s/^/\xef\xbb\xbf/; s/$/\r/'
        limited -v 6000000 is_solved maximum
    }
    wrong() { limited -v 6000000 rejected maximum 'FAIL  sizes' 's/i += stride/i += gridDim.x > 1 ? n : stride/'; }
    each right wrong
}

@test "a fault of the machine is not blamed on the answer, which stays solved" {
    no_memory() {
        solved_query
        is_not_graded 'Grading needs 256 MB' limited -v 1000000 learner exercise NAME=query
    }
    no_room() {
        solved_query
        is_not_graded 'free disk space' limited -f 100 learner exercise NAME=query
    }
    no_compiler() {
        solved_query
        is_not_graded 'was not found' learner exercise NAME=query CXX=/nonexistent
    }
    bad_setting() {
        solved_query
        CUDA_CPU_TIMEOUT=soon is_not_graded 'give a number' learner exercise NAME=query
    }
    killed() {
        solved_query 's/^#include.*/&\n#include <signal.h>/; s/return/raise(SIGKILL); &/'
        is_not_graded 'stopped from outside: Killed' learner exercise NAME=query
    }
    failing_compiler() { # as gcc fails on a full disk, with a reason that is beside the point
        solved_query
        mkdir "$WORKBOOK/bin"
        printf '%s\n' '#!/bin/sh' "case \$1 in -E) echo '<built-in>: fatal error: Invalid argument' >&2; exit 1; esac" \
            "exec $(command -v "${CXX:-c++}") \"\$@\"" >"$WORKBOOK/bin/${CXX:-c++}"
        chmod +x "$WORKBOOK/bin/${CXX:-c++}"
        PATH=$WORKBOOK/bin:$PATH is_not_graded 'Invalid argument' learner exercise NAME=query
    }
    each no_memory no_room no_compiler bad_setting killed failing_compiler
}

@test "running out of time takes away no record of the very same file" {
    solved_query 's/return/for (volatile int i = 0;; i = 0) {} &/'
    CUDA_CPU_TIMEOUT=0.05 fails_with query 'does not finish'
    has_state query solved
}

@test "a starter that cannot be written leaves no part of itself behind" {
    run ! limited -f 0 learner exercise NAME=query
    [[ $output == *"Cannot create $WORKBOOK/query.cu"* ]]
    run -0 ls -A "$WORKBOOK"
    [ -z "$output" ]
}
