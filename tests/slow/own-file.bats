#!/usr/bin/env bats
# FILE=: each command runs the program that it compiled, whatever other commands do meanwhile.
# shellcheck disable=SC2016 # single quotes hold code for other shells
load ../helpers

setup() {
    copy_course "$BATS_TEST_TMPDIR/course"
    cd "$BATS_TEST_TMPDIR/course" || return
    rm -rf build/*/file
    for name in first second; do printf '#include <stdio.h>\nint main() { puts("I am %s"); }\n' $name >$name.cu; done
}

# interleaved WORD...: between compiling first.cu and running it, the same command does all of second.cu.
# The shell expands ARGS at just that moment.
interleaved() {
    run -0 make -s "$@" FILE=first.cu ARGS="\$(env -u MAKEFLAGS -u ARGS make -s $* FILE=second.cu >second.txt)"
    [[ $output == *'I am first'* && $output != *'I am second'* ]]
    grep -x 'I am second' second.txt
}

@test "two commands at once each run their own file, on the CPU" {
    for goal in run check profile; do interleaved $goal BACKEND=cpu; done
}

@test "and so they do on a GPU" {
    need_nvcc
    interleaved run BACKEND=gpu LAUNCH=env
    [ "$(build/gpu/file/program)" = 'I am second' ]
}

@test "the last program stays for the debugger, after check as after all, and nothing else does" {
    make -s check FILE=first.cu
    [ "$(build/check/file/program)" = 'I am first' ]
    make -s all BACKEND=cpu FILE=second.cu
    [ "$(build/cpu/file/program)" = 'I am second' ]
    [ "$(echo build/*/file/*)" = 'build/check/file/program build/cpu/file/program' ]
}

@test "a file that does not compile runs no earlier program" {
    make -s check FILE=first.cu
    echo 'int main() { typo; }' >second.cu
    run -2 make -s check FILE=second.cu
    [[ $output == *typo* && $output != *'I am first'* ]]
    [ "$(ls build/check/file)" = program ]
}

@test "an interrupted command leaves no folder, and one that was killed long ago is cleared away" {
    mkdir -p build/cpu/file/run.{killed,queued}
    touch -d '8 days ago' build/cpu/file/run.killed
    run -2 make -s run BACKEND=cpu FILE=first.cu ARGS='$(kill -TERM $$)'
    [[ $output == *Terminated* ]]
    [ "$(cd build/cpu/file && echo *)" = 'program run.queued' ]
}
