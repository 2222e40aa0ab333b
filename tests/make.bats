#!/usr/bin/env bats
# The make commands, and their variables.
# shellcheck disable=SC2154,SC2016 # run sets stderr; and dollar signs here are meant to stay text
load helpers
load lessons

setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "LESSON takes a number, a name or both, and make -s adds nothing to stdout" {
    for name in 05 5 vecadd 05_vecadd; do
        run -0 --separate-stderr course_make run BACKEND=cpu LESSON=$name ARGS=--list
        [[ $output == *float4* && $output == "$(lesson cpu 05 --list)" ]]
    done
}

@test "a FROM in the environment is none of make's business" {
    FROM=/nowhere run -0 course_make run BACKEND=cpu LESSON=05 ARGS=--list
}

@test "bad variables are named" {
    run -2 course_make run LESSON=42
    [[ $output == *"no lesson '42'"*05_vecadd* ]]
    run -2 course_make run BACKEND=tpu
    [[ $output == *BACKEND=tpu* ]]
    run -2 course_make ARCH=8.6
    [[ $output == *ARCH=sm_86* ]]
    run -2 course_make run FILE=missing.cu
    [[ $output == *missing.cu* ]]
}

@test "with no usable GPU, make run says why once and runs every lesson in order on the CPU" {
    CUDA_VISIBLE_DEVICES='' run -0 --separate-stderr course_make run LAUNCH=
    [ "$(sed -n 's/^== \([^:]*\):.*/\1/p' <<<"$output")" = "$(cd "$ROOT/lessons" && printf '%s\n' [0-9]*)" ]
    [ "$(grep -c 'Running on the CPU' <<<"$stderr")" -eq 1 ]
}

@test "with no card the notice is two lines, and promises estimates only where there are some" {
    copy_course .
    export COURSE_SYSROOT=$PWD/machine CUDA_VISIBLE_DEVICES='' LAUNCH=
    says() {
        run -0 --separate-stderr make -s run NVCC=/no/nvcc "${@:2}"
        [[ ${#stderr_lines[@]} == 2 && ${stderr_lines[0]} == 'No usable GPU: '*'make doctor'* ]]
        [[ ${stderr_lines[1]} == 'Running on the CPU: '*"$1"* ]]
    }
    says 'are estimates for an H100' LESSON=02
    says 'are estimates for an H100' LESSON=02 NVCC=
    echo 'int main() {}' >mine.cu
    says "'make profile'" FILE=mine.cu
    [[ $stderr != *'are estimates'* ]]
    says 'estimated only for an H100' LESSON=05 ARCH=sm_75 ARGS='--size 1K'
    [[ $output != *GB/s* && $output == *'lessons/05_vecadd/README.md has the table'* ]]
}

@test "a card that cannot be used keeps its banner above the notice" {
    install -D /dev/null machine/usr/lib/wsl/lib/nvidia-smi
    COURSE_SYSROOT=$PWD/machine run -0 --separate-stderr course_make run LESSON=02 NVCC=/no/nvcc
    [[ $stderr == *'HAS AN NVIDIA GPU'*/no/nvcc*$'=\nRunning on the CPU'*'estimates for an H100.' ]]
}

@test "BACKEND=gpu never falls back" {
    run -2 --separate-stderr course_make run BACKEND=gpu LESSON=02 NVCC=/no/nvcc
    [[ -z $output && $stderr == */no/nvcc* ]]
}

@test "make bench without a GPU says so" {
    run -2 course_make bench NVCC=/no/nvcc
    [[ $output == *"needs a GPU"* ]]
}

@test "LAUNCH starts the GPU's program" {
    need_nvcc
    run -0 course_make run BUILD="$PWD/build" LESSON=02 LAUNCH='echo srun -N 1' ARGS=--csv
    [ "$output" = "srun -N 1 $PWD/build/gpu/02_hello --csv" ]
}

@test "a FILE's path and ARGS stay text, and its failure fails make" {
    name="$PWD/it's \$(my) \"file\", 100%.cu"
    printf '%s\n' '#include <stdio.h>' 'int main(int argc, char **argv) { puts(argv[1]); return argc != 2; }' >"$name"
    run -0 course_make run BACKEND=cpu FILE="$name" ARGS="'a \$b'"
    [ "$output" = 'a $b' ]
    run -2 course_make run BACKEND=cpu FILE="$name" ARGS='one two'
}

@test "inside a lesson's folder, make runs that lesson, with paths starting there" {
    run -0 make -s -C "$ROOT/lessons/07_histogram" run BUILD="$MAKE_BUILD" BACKEND=cpu ARGS='--csv --rung cpu --file main.cu'
    [ "$(field size <<<"$output")" = "$(wc -c <"$ROOT/lessons/07_histogram/main.cu")" ]
}

@test "inside a lesson's folder, the user's words stay text" {
    for name in FILE ARGS DATA NAME; do
        run make -s -C "$ROOT/lessons/02_hello" help "$name=\$(shell touch $PWD/ran)"
        [[ $output == *'make doctor'* || $output == *'no file $(shell touch'* ]]
        [ ! -e ran ]
    done
}

@test "inside a lesson's folder, the doctor runs, and a command that belongs at the top says so" {
    COURSE_SYSROOT=$PWD run -2 make -s -C "$ROOT/lessons/02_hello" doctor NVCC=/no/nvcc LAUNCH=
    [[ $output == *'FAIL  toolkits'* ]]
    run -2 make -s -C "$ROOT/lessons/02_hello" exercises
    [[ $output == *"'make exercises'"*'cd ../..'* ]]
}

@test "a changed header rebuilds, nothing else does, and clean removes all that was built" {
    mkdir -p 'a copy/workbook'
    cp -a "$ROOT"/{Makefile,common,lessons,tests,docs} 'a copy'
    cd 'a copy'
    echo 'BACKEND = cpu' >config.mk
    echo mine >workbook/mine.cu
    make -s LESSON=02
    before=$(stat -c %y build/cpu/02_hello)
    make -s LESSON=02
    [ "$(stat -c %y build/cpu/02_hello)" = "$before" ]
    sed -i 's/"== %s/"** %s/' common/report.h
    [[ $(make -s run LESSON=02) == '** 02_hello'* ]]
    make -s clean
    [[ ! -e build && -s config.mk && -s workbook/mine.cu ]]
}

@test "the CPU build asks for c++, so clang alone will do, and names a compiler that is missing" {
    unset CXX
    run -0 make -n -C "$ROOT" BUILD="$PWD/build" cpu-runtime
    [[ $output == *$'\nc++ '* && $output != *$'\ng++ '* ]]
    run -2 course_make BUILD="$PWD/build" CXX=no-such++ cpu-runtime
    [[ $output == *"no-such++ was not found"* ]]
}

@test "running, checking, profiling, grading and drawing need nothing in docs/" {
    copy_course .
    rm -r docs
    export BACKEND=cpu NVCC=/no/nvcc
    [[ $(make -s run LESSON=05 ARGS='--size 1K') == *float4* ]]
    [[ $(make -s check LESSON=05 ARGS='--size 1K --rung float4' 2>&1) == *'0 errors'* ]]
    [[ $(make -s profile LESSON=05 ARGS='--size 1K --rung float4' 2>&1) == *'Estimates for an H100'* ]]
    [[ $(make -s hint NAME=query) == 'Hint 1 of'* ]]
    make -s solution NAME=query >workbook/query.cu
    [[ $(make -s exercise NAME=query) == *Solved.* ]]
    need_program gnuplot
    make -s report LESSON=05 ARGS='--size 1K'
    grep -q float4 build/report/05_vecadd.svg
}

@test "each lesson holds exactly its three files" {
    for folder in "$ROOT"/lessons/[0-9]*; do [ "$(cd "$folder" && printf '%s\n' * | LC_ALL=C sort | xargs)" = 'Makefile README.md main.cu' ]; done
}

run_tests() { env -i PATH="${PATH#"$BATS_LIBEXEC:"}" "$ROOT/tests/run.sh" "$BATS_ROOT/bin/bats" "$@"; }

@test "the test runner counts, and fails when a test does" {
    printf '@%s\n' 'test a { true; }' 'test b { false; }' 'test c { skip; }' 'test d { true; }' >some.bats
    run -1 run_tests some.bats
    [ "${lines[-1]}" = '2 passed, 1 failed, 1 skipped' ]
}

@test "it runs two groups at once and then the GPU's file, and lists their tests in order" {
    # A pipe opens only when both of its ends do.
    mkfifo meeting
    printf '@%s\n' 'test a { timeout 30 cat meeting; }' 'test b { sleep 0.5; touch ended; }' >some.bats
    printf '@%s\n' 'test c { timeout 30 tee meeting; }' >timer.bats
    printf '@%s\n' 'test d { [ -e ended ]; }' >gpu.bats
    run -0 run_tests gpu.bats timer.bats some.bats
    [ "$(cut -d ' ' -f 1-3 <<<"$output" | xargs)" = 'ok 1 a ok 2 b ok 3 c ok 4 d 1..4 4 passed, 0' ]
}

@test "a failure in any group fails the run, and keeps its output" {
    for failing in some timer gpu; do
        for name in some timer gpu; do echo "@test $name { echo said $name; [ $name != $failing ]; }" >$name.bats; done
        run -1 run_tests {some,timer,gpu}.bats
        [[ $output == *'not ok '?" $failing "*"# said $failing"* && ${lines[-1]} == '2 passed, 1 failed, 0 skipped' ]]
    done
    run -1 run_tests some.bats missing/timer.bats
}

@test "where apt has no bats, a release is cloned" {
    need_program git
    mkdir bin release
    printf '#!/bin/sh\nexit 100\n' >bin/apt-get
    printf '#!/bin/sh\nmkdir -p "$1/bin" && echo stand-in >"$1/bin/bats"\n' >release/install.sh
    chmod +x bin/apt-get release/install.sh
    git -C release init -q
    git -C release add .
    git -C release -c user.name=test -c user.email=test@example.invalid commit -qm release
    git -C release tag "$(sed -n 's/.*RELEASE=//p' "$ROOT/tests/get-bats.sh")"
    PATH=$PWD/bin:$PATH BATS_REPOSITORY=file://$PWD/release "$ROOT/tests/get-bats.sh" fetched
    [ "$(<fetched/bin/bats)" = stand-in ]
}
