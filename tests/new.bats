#!/usr/bin/env bats
# make new, and the program that it writes.
# shellcheck disable=SC2154,SC2016 # run sets stderr; and dollar signs here are meant to stay text
load helpers

setup() {
    copy_course "$BATS_TEST_TMPDIR/course"
    cd "$BATS_TEST_TMPDIR/course" || return
    export BACKEND=cpu NVCC=/no/nvcc
}

RIGHT='All 1000000 sums are right. The kernel took '

# refused TEXT WORD...: make new fails, and says that.
refused() {
    run -2 --separate-stderr make -s new "${@:2}"
    [[ -z $output && $stderr == *"$1"* ]]
}

@test "the new program runs, is clean under the checker, and has an estimate" {
    make -s new FILE=mine.cu
    run -0 make -s run FILE=mine.cu
    [[ $output == *"$RIGHT"* ]]
    run -0 make -s check FILE=mine.cu
    [[ $output == *"$RIGHT"* && $output == *'0 errors, 0 warnings'* ]]
    run -0 make -s profile FILE=mine.cu
    [[ $output == *"$RIGHT"* && $output == *'add: an estimated '* ]]
}

@test "it fails on a wrong sum, and on a refused launch" {
    make -s new FILE=mine.cu
    sed 's/if (i < n)/if (i < n - 1)/' mine.cu >short.cu
    run -2 make -s run FILE=short.cu
    [[ $output == *'c[999999] is '* && $output != *"$RIGHT"* ]]
    sed 's/threads = 256/threads = 2048/' mine.cu >large.cu
    run -2 make -s run FILE=large.cu
    [[ $output == *'large.cu:'*'cudaGetLastError() failed: invalid'* ]]
}

# Leaves ./mine in a folder outside the checkout.
build_with_bare_nvcc() {
    unset NVCC
    need_nvcc
    # shellcheck source=common/toolchain.sh
    source "$ROOT/common/toolchain.sh"
    make -s new FILE=../mine.cu
    cd .. && rm -r course
    run -0 "$(find_nvcc)" -Wno-deprecated-gpu-targets mine.cu -o mine "$@"
}

@test "bare nvcc builds it without the course, and without a warning" {
    build_with_bare_nvcc
    [[ -z $output && -x mine ]]
}

@test "it is right on the GPU" {
    unset NVCC
    need_gpu
    build_with_bare_nvcc -arch=native
    run -0 ./mine
    [[ $output == "$RIGHT"* ]]
}

@test "the command that it prints works, for an odd name, at the top and inside a lesson's folder" {
    name='-it'\''s $(my) $HOME, 100%.cu'
    for folder in "$PWD" "$PWD/lessons/02_hello"; do
        cd "$folder"
        run -0 make -s new FILE="$name"
        cmp -- "$name" "$ROOT/common/new.cu"
        run -0 bash -c "${lines[-1]}"
        [[ $output == *"$RIGHT"* ]]
    done
}

@test "it overwrites nothing, and writes through no link" {
    echo mine >mine.cu
    mkdir folder.cu
    ln -s absent.cu dangling.cu
    for name in mine.cu folder.cu dangling.cu; do refused "'$name' exists already" FILE=$name; done
    [[ $(<mine.cu) == mine && -z $(ls folder.cu) && ! -e absent.cu ]]
}

@test "a missing name, a wrong ending and a missing folder are explained, and nothing is written" {
    before=$(find . | sort)
    refused 'make new FILE=mine.cu'
    refused 'make new FILE=mine.cu' FILE=
    refused 'make new FILE=other.cu' other.cu
    refused 'make new FILE=other.cu' NAME=other
    for name in mine mine.c .cu mine.cu/; do refused 'ends in .cu' FILE=$name; done
    refused "no folder 'my work'" FILE='my work/mine.cu'
    [ "$(find . | sort)" = "$before" ]
}

@test "a write that fails leaves no half of a program" {
    run -2 bash -c 'trap "" XFSZ; ulimit -f 1; make -s new FILE=mine.cu'
    [[ $output == *"Cannot write 'mine.cu'"* && ! -e mine.cu ]]
}
