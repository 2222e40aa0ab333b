#!/usr/bin/env bats
# The examples in docs/examples, built with the commands on their pages, and the Colab notebook.
load helpers

setup() {
    # shellcheck source=common/toolchain.sh
    source "$ROOT/common/toolchain.sh"
    cd "$BATS_TEST_TMPDIR" || return
}

# build_with_nvrtc SOURCE: by the command in the example's opening comment.
build_with_nvrtc() {
    local command
    need_nvcc
    CUDA=$(dirname "$(dirname "$(realpath "$(find_nvcc)")")")
    [[ -e $CUDA/include/nvrtc.h && -e $CUDA/lib64/stubs/libcuda.so ]] || skip "this toolkit has no NVRTC"
    command=$(sed -n 's|^// Build: ||p' "$ROOT/docs/examples/nvrtc/vecadd.c")
    grep -qF -- "$command" "$ROOT/docs/examples/nvrtc/README.md"
    cp "$1" vecadd.c
    CUDA=$CUDA bash -c "$command -Wall -Wextra -Werror"
    mkdir stub
    ln -s "$CUDA/lib64/stubs/libcuda.so" stub/libcuda.so.1
}

@test "NVRTC example: bad sizes are status 2, and no GPU is status 3" {
    build_with_nvrtc "$ROOT/docs/examples/nvrtc/vecadd.c"
    for size in 0 -1 1x ''; do run -2 env LD_LIBRARY_PATH=stub ./vecadd "$size"; done
    run -3 env LD_LIBRARY_PATH=stub ./vecadd
    [[ $output == *'make doctor'* ]]
}

@test "NVRTC example: the kernel compiles to machine code, and a mistake in one is shown" {
    cp "$ROOT/docs/examples/nvrtc/vecadd.c" example.h
    cat >harness.c <<'EOF'
#define main example_main
#include "example.h"
#undef main
int main(int argc, char **argv) { return printf("%.3s", compile(argc > 1 ? argv[1] : kernel_source, 75) + 1) != 3; }
EOF
    build_with_nvrtc harness.c
    run -0 env LD_LIBRARY_PATH=stub ./vecadd
    [[ $output == ELF ]]
    run -1 env LD_LIBRARY_PATH=stub ./vecadd '__global__ void add() { misspelt = 1; }'
    [[ $output == *'add.cu(1)'*misspelt* ]]
}

@test "NVRTC example: every sum is right on the GPU, at awkward sizes" {
    need_gpu
    build_with_nvrtc "$ROOT/docs/examples/nvrtc/vecadd.c"
    for size in 1 257 20000003; do
        run -0 ./vecadd "$size"
        [[ $output == "$size of $size sums are right, on "* ]]
    done
}

# Builds a copy of the example, outside the checkout.
build_with_cmake() {
    need_program cmake
    cp -r "$ROOT/docs/examples/cmake" 'my project'
    cmake -S 'my project' -B out -DCMAKE_CUDA_COMPILER="$(find_nvcc)" "$@" || return
    cmake --build out --verbose
}

@test "CMake example: a copy builds with nothing from the checkout, and its program is right" {
    need_nvcc
    need_program cmake
    run -0 build_with_cmake -DCMAKE_CUDA_ARCHITECTURES=80
    [[ -x out/mine && $output != *"$ROOT/"* && $output != *[Ww]arning* ]]
    run -0 course_make check BACKEND=cpu FILE="$PWD/my project/main.cu"
    [[ $output == *'7 squared is 49'* ]]
}

@test "CMake example: builds the chosen file for the chosen GPU" {
    need_nvcc
    need_program cmake
    run -0 build_with_cmake -DSOURCE="$ROOT/lessons/02_hello/main.cu" -DCMAKE_CUDA_ARCHITECTURES=80
    [[ $output == *sm_80* && $output != *arch=native* && $output != *Warning* ]]
    run -0 out/mine --list
    [[ $output == *hello* ]]
}

@test "CMake example: by default it builds for this GPU, and its test passes" {
    need_gpu
    build_with_cmake -Werror=dev
    cd out
    run -0 ctest
    [[ $output == *runs*Passed* ]]
}

# cell NUMBER: the notebook's code cell of that number, which is a shell script after its %%bash line.
cell() {
    awk -v wanted="$1" '/"%%bash/ { inside = ++seen == wanted; next } /^ *\]/ { inside = 0 } inside' "$ROOT/docs/colab.ipynb" |
        sed -E 's/^ *"//; s/(\\n)?",?$//; s/\\"/"/g'
}

@test "Colab notebook: the first cell fails without a GPU, and says how to get one" {
    mkdir bin
    run -1 env PATH="$PWD/bin" "$BASH" -c "$(cell 1)"
    [[ $output == *'Change runtime type'* ]]
}

@test "Colab notebook: the course comes from a URL or an uploaded tarball, and from neither is an error" {
    need_program git
    run -1 env COURSE_URL= bash -c "$(cell 2)"
    [[ $output == *COURSE_URL*'make dist'* ]]
    mkdir -p upload/cuda-course
    echo uploaded >upload/cuda-course/Makefile
    tar -C upload -czf cuda-course.tar.gz cuda-course
    COURSE_URL='' bash -c "$(cell 2)"
    echo edited >>cuda-course/Makefile
    COURSE_URL='' bash -c "$(cell 2)"
    [[ $(xargs <cuda-course/Makefile) == 'uploaded edited' ]]
    git init -q 'my origin'
    rm -r cuda-course
    COURSE_URL="$PWD/my origin" bash -c "$(cell 2)"
    [[ -d cuda-course/.git ]]
}
