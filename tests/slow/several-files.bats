#!/usr/bin/env bats
# Programs of several files, and the flags that they come with.
# shellcheck disable=SC2154 # run sets stderr and stderr_lines
load ../helpers
load ../cpu/helpers

WANT='207 12 3 5 42'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$CPU_TESTS/several" "my folder"
    cp -R "$CPU_TESTS/several" plain
    HERE=$PWD
}

on_cpu() { course_make BACKEND=cpu "$@"; }

@test "a folder's CUDA, C++ and C files make one program, in every mode and with both compilers" {
    local compiler goal
    for compiler in $(compilers); do
        for goal in run check profile; do
            run -0 --separate-stderr on_cpu $goal FILE="$HERE/my folder" CXX="$compiler" BUILD="$(build_for "$compiler")"
            [[ ${lines[0]} == "$WANT" ]]
            [[ $goal != check || $stderr == 'check: 0 errors, 0 warnings' ]]
        done
    done
}

@test "so do files that are named, also from a lesson's folder" {
    local up
    up=$(realpath --relative-to="$ROOT/lessons/02_hello" plain)
    run -0 --separate-stderr make -s -C "$ROOT/lessons/02_hello" BUILD="$MAKE_BUILD" run BACKEND=cpu \
        FILE="$up/main.cu $HERE/plain/maths.cu $up/report.cpp $up/answer.c"
    [[ $output == "$WANT" ]]
}

@test "nvcc builds the same folder, and one whose files each keep a variable of the same name" {
    need_nvcc
    course_make all BACKEND=gpu FILE="$HERE/my folder"
    mkdir twins
    for name in a b; do
        echo "__constant__ int c = '$name'; static __global__ void k() { printf(\"%c\", c); } void $name() { k<<<1, 1>>>(); }" |
            sed '1i #include <stdio.h>' >twins/$name.cu
    done
    echo 'void a(), b(); int main() { a(); b(); cudaDeviceSynchronize(); }' >twins/main.cu
    run -0 course_make all BACKEND=gpu FILE="$HERE/twins"
    [[ $output != *error* ]]
    for goal in run profile; do
        run -0 --separate-stderr on_cpu $goal FILE="$HERE/twins"
        [[ ${lines[0]} == ab* ]]
    done
    need_gpu
    [[ $(course_make run BACKEND=gpu FILE="$HERE/my folder") == "$WANT" ]]
}

@test "a bug is found at its line in whichever file, and a call across host and device is refused across files" {
    sed -i 's/threadIdx.x < 2/threadIdx.x < 9/' plain/maths.cu
    run -2 on_cpu check FILE="$HERE/plain"
    [[ $output == *plain/maths.cu:*'out-of-bounds'* ]]
    echo 'int on_host() { return cube(2); }' >>plain/main.cu
    run -2 on_cpu run FILE="$HERE/plain"
    [[ $output == *plain/main.cu:*'device function called on the host'* ]]
}

@test "a missing file, a header, an empty folder, two programs and a forgotten file each get their cure" {
    run -2 on_cpu run FILE="$HERE/plain/main.cu $HERE/plain/absent.c"
    [[ $output == *"there is no file $HERE/plain/absent.c"* ]]
    run -2 on_cpu run FILE="$HERE/plain/main.cu $HERE/plain/shared.h"
    [[ $output == *'shared.h is no .cu, .cpp or .c file'* ]]
    mkdir empty
    run -2 on_cpu run FILE="$HERE/empty"
    [[ $output == *'holds no .cu'* ]]
    run -2 on_cpu run FILE="$HERE/plain/main.cu"
    [[ $output == *main.cu:*"FILE='a.cu b.cu'"* ]]
    echo 'int main(void) { return 0; }' >plain/second.c
    run -2 on_cpu run FILE="$HERE/plain"
    [[ $output == *'more than one program'* ]]
}

@test "a .cu file that another includes is not compiled twice" {
    echo '#include "maths.cu"' >plain/all.cu
    run -0 --separate-stderr on_cpu run FILE="$HERE/plain"
    [[ $output == "$WANT" ]]
}

@test "NVCCFLAGS' macros, folders, standard, libraries and OpenMP hold on the CPU, however they are written" {
    mkdir 'in c'
    echo '#define FROM_HEADER 7' >'in c/mine.h'
    echo 'int from_library(void) { return 9; }' | cc -x c -c - -o library.o
    ar rc libmine.a library.o
    printf '#include <mine.h>\n#include <stdio.h>\nextern "C" int from_library();\nint main() { printf("%%d %%d %%d %%ld %%d %%d", N, M, FROM_HEADER, __cplusplus / 100, from_library(), _OPENMP > 0); }' >mine.cu
    local flags
    for flags in "-O3 -lineinfo -DN=5 -D M=6 -I'$HERE/in c' -std=c++20 -L$HERE -lcublas,mine -Xcompiler -fopenmp" \
        "--define-macro=N=5,M=6 --include-path '$HERE/in c' --std c++20 -Xptxas -DN=0 -L $HERE -l mine -Xcompiler=-Wall,-fopenmp"; do
        run -0 --separate-stderr on_cpu check FILE="$HERE/mine.cu" NVCCFLAGS="$flags"
        [[ $output == '5 6 7 2020 9 1' ]]
    done
}

@test "a file that is saved as UTF-16 gets one line, be it a source or a header" {
    iconv -t UTF-16 plain/shared.h >shared.h
    echo '#include "shared.h"' >mine.cu
    iconv -t UTF-16 plain/main.cu >wide.cu
    local compiler
    for compiler in $(compilers); do
        for pair in mine.cu:shared.h wide.cu:wide.cu; do
            CXX=$compiler BUILD=$(build_for "$compiler") run -1 "$ROOT/common/cpu/compile.sh" fast "${pair%:*}" ./program
            [[ ${#lines[@]} == 1 && $output == *"${pair#*:}:1: error: this file is saved as UTF-16"* ]]
        done
    done
}
