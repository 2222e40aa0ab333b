#!/usr/bin/env bats
# The CPU back end refuses what nvcc refuses, and accepts what it accepts. slow/agreement.bats asks nvcc about more.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers
load ../lessons
load ../cpu/helpers
load ../cpu/agreement

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# refuses_each LIST: with both compilers, every program in the list gets its message at its line.
refuses_each() {
    local compiler all_errors line number said failed=0
    lines_of "$1" | as_one_file >all.cu
    for compiler in $(compilers); do
        [[ $("$compiler" --version) == *clang* ]] && all_errors=-ferror-limit=0 || all_errors=-fmax-errors=0
        CXX=$compiler MAKE_BUILD=$(build_for "$compiler") run -1 cpu_compile fast all.cu ./all -I "$LISTS" "$all_errors"
        number=1
        while IFS= read -r line; do
            said=$(grep -E "^all.cu:$((number + 1)):([0-9]+:)? error: " <<<"$output") || true
            number=$((number + 1))
            # shellcheck disable=SC2053 # it is a pattern
            if [[ $said != *error:\ ${line%%|*}* ]]; then echo "$compiler: $line: $said" && failed=1; fi
        done < <(lines_of "$1")
    done
    ((number > 10 && !failed))
}

@test "what nvcc refuses by a name or a keyword is refused at its line" { refuses_each by-name; }
@test "what nvcc refuses by a type or a size is refused at its line" { refuses_each by-type; }
@test "calls and variables across host and device, and too much memory, are refused at their lines" { refuses_each by-use; }

@test "programs that come close to those are accepted, with both compilers" {
    lines_of accepted | as_one_file >all.cu
    for compiler in $(compilers); do
        CXX=$compiler MAKE_BUILD=$(build_for "$compiler") cpu_compile check all.cu ./all -I "$LISTS" -w
    done
}

@test "a refusal quotes the line and gives the cure" {
    printf 'struct S { int get() { return 1; } };\n__global__ void k(int *p) {\n    *p = S().get();\n}\nint main() {}\n' >mine.cu
    run -1 cpu_compile fast mine.cu ./mine
    diff - <(echo "$output") <<'TEXT'
mine.cu:3: error: host function called from device code
    | *p = S().get();
    `k` runs on the GPU, and `S::get` only on the host.
    Mark it __device__, or __host__ __device__ if the host calls it too.
TEXT
}

@test "a host call that nvcc only warns of is a warning and a fault in a run, and an error in a check" {
    cat >mine.cu <<'CUDA'
int outer() { return 1; }
__host__ __device__ int both() { return outer(); }
__global__ void k() { both(); }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize() != cudaSuccess; }
CUDA
    run -0 cpu_compile fast mine.cu ./mine
    [[ $output == 'mine.cu:2: warning: host function called from device code'* ]]
    run -1 ./mine
    [[ $output == *'error: host function called from a kernel'* ]]
    run -1 cpu_compile check mine.cu ./mine
    [[ $output == 'mine.cu:2: error: host function called from device code'* ]]
}

@test "the back end and nvcc agree on seeded variations" {
    need_nvcc
    c_program variation
    seq 1 4 | in_parallel agrees_on
}

@test "make check asks nvcc, which counts registers and has the last word" {
    need_nvcc
    cat >"it's \$(mine).cu" <<'CUDA'
__global__ void keep_many(float *out, int rounds) {
    float kept[96];
    for (int k = 0; k < 96; k++) kept[k] = threadIdx.x + k;
    while (rounds--) {
        for (int k = 0; k < 96; k++) kept[k] += kept[(k + 37) % 96];
    }
    for (int k = 0; k < 96; k++) out[k] = kept[k];
}
#include <stdio.h>
int main() { keep_many<<<1, 1024>>>(NULL, 1); puts(cudaGetErrorName(cudaGetLastError())); }
CUDA
    run -2 course_make check BACKEND=cpu FILE="$PWD/it's \$(mine).cu"
    [[ $output == *'(mine).cu:10: error: launch that needs too many registers'*__launch_bounds__*cudaErrorLaunchOutOfResources* ]]
    printf '__global__ void k() {\n#ifndef CUDA_ON_CPU\n    only_on_a_gpu();\n#endif\n}\nint main() {}\n' >mine.cu
    run -2 course_make check BACKEND=cpu FILE="$PWD/mine.cu"
    [[ $output == *'nvcc refuses this program:'*'mine.cu(3): error:'*only_on_a_gpu* ]]
}

@test "an nvcc that can compile nothing is not held against the program" {
    echo 'int main() {}' >mine.cu
    NVCC=false ASK_NVCC=1 run -0 cpu_compile check mine.cu ./mine
    [[ -z $output ]]
}

@test "the front end survives mutated programs" {
    survives "$BUILD/cpu-runtime/frontend" 1 150
}

@test "a line of 2.6 MB compiles" {
    { printf '__device__ int table[] = {' && seq -s, 100000 475000 | tr -d '\n' && echo '};'; } >mine.cu
    echo '__global__ void k() { printf("%d", table[375000]); } int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }' >>mine.cu
    cpu_compile fast mine.cu ./mine -include stdio.h
    run -0 ./mine
    [[ $output == 475000 ]]
}
