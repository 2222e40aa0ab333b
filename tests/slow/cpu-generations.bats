#!/usr/bin/env bats
# The CPU back end plays one real GPU: an H100, or the generation that ARCH names.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers
load ../lessons
load ../cpu/helpers

H100='cpu 9.0 900: 132 SMs of 2048 threads, 32 blocks and 228 KB; 227 KB a block'
T4='cpu 7.5 750: 40 SMs of 1024 threads, 16 blocks and 64 KB; 64 KB a block'

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

chosen() { "$BUILD/cpu-runtime/choose" "$@"; }

# A checkout whose only lesson, 01_figures, is generation.cu.
enter_small_course() {
    copy_course course
    cd course || return
    rm -r lessons/[0-9]*
    mkdir lessons/01_figures
    cp "$CPU_TESTS/generation.cu" lessons/01_figures/main.cu
    export NVCC=/nonexistent BACKEND=cpu
}

@test "by default it is an H100, whatever cores run it and whatever ARCH the environment holds" {
    ARCH=x86_64 cpu_compile fast "$CPU_TESTS/generation.cu" ./figures
    [[ $(CUDA_CPU_CORES=1 ./figures) == "$H100" ]]
    [[ $(CUDA_CPU_SMS=3 ./figures) == "${H100/132/3}" ]]
    CUDA_CPU_SMS=0 run -3 ./figures
    [[ $output == 'CUDA_CPU_SMS=0: give a number'* ]]
}

# Whether ptxas, for that architecture, thinks that so many blocks of so many threads can share an SM.
ptxas_fits() {
    printf '.version 7.0\n.target sm_75\n.entry k() .maxntid %s .minnctapersm %s { ret; }\n' "$3" "$2" >"$1.ptx"
    [[ -z $(nvcc -arch="$1" -cubin "$1.ptx" -o "$1.cubin" 2>&1) ]]
}

agrees_with_toolkit() {
    local header capability architecture threads blocks
    header=$(nvcc -M -x cu -include cuda_occupancy.h /dev/null | grep -o '[^ ]*/cuda_occupancy.h')
    cpu_compile fast "$CPU_TESTS/generation.cu" "./$1" -arch="$1" -DOCCUPANCY_HEADER="\"$header\"" -w || return
    read -r _ capability architecture _ _ _ threads _ blocks _ < <("./$1")
    echo "$1 is played as $capability, $architecture $threads threads, $blocks blocks"
    [[ sm_${capability/./} == "$1" && sm_$architecture == "$1"0: ]] &&
        ptxas_fits "$1" "$blocks" 32 && ! ptxas_fits "$1" $((blocks + 1)) 32 &&
        ptxas_fits "$1" $((threads / 256)) 256 && ! ptxas_fits "$1" $((threads / 256 + 1)) 256
}

@test "each architecture that nvcc 13 lists has the limits and the occupancy that the toolkit gives it" {
    need_program nvcc
    [[ $(nvcc --version) == *'release 13.'* ]] || skip "this nvcc lists other architectures"
    nvcc --list-gpu-code | in_parallel agrees_with_toolkit
}

@test "of several architectures the oldest is played, and of an unknown one the nearest" {
    [[ $(chosen) == 90 && $(chosen sm_120 sm_86 sm_100) == 86 && $(chosen sm_121) == 121 ]]
    [[ $(chosen sm_52) == 75 && $(chosen sm_86 sm_70) == 75 && $(chosen sm_101a) == 100 && $(chosen sm_130) == 121 ]]
    [[ $(chosen sm_90a) == 90a && $(chosen sm_100f) == 100f && $(chosen sm_90a sm_90) == 90 && $(chosen sm_86a) == 86 ]]
    for wrong in native 8.6 sm_ sm_8 sm_86x ''; do
        run -2 cpu_compile fast "$CPU_TESTS/generation.cu" ./figures -arch "$wrong"
        [[ $output == "'$wrong' is not a GPU architecture. Write it as in sm_86." ]]
    done
}

@test "make run, check and profile play the ARCH of the command line or of config.mk, for a lesson and for FILE" {
    enter_small_course
    echo 'ARCH = sm_52' >config.mk
    for goal in run check profile; do
        run -0 --separate-stderr make -s $goal
        [[ ${lines[0]} == "$T4" ]]
        run -0 --separate-stderr make -s $goal FILE=lessons/01_figures/main.cu ARCH='sm_120 sm_89'
        [[ ${lines[0]} == 'cpu 8.9 890: 128 SMs of 1536 threads, 24 blocks and 100 KB; 99 KB a block' ]]
    done
}

@test "a change of generation rebuilds the lessons and nothing else" {
    enter_small_course
    [[ $(ARCH=x86_64 make -s run) == "$H100" ]]
    touch marker
    [[ $(make -s run ARCH=sm_90) == "$H100" && -z $(find build -type f -newer marker) ]]
    [[ $(make -s run ARCH=sm_75) == "$T4" ]]
    [[ $(find build -type f -newer marker | sort | xargs) == 'build/cpu-runtime/generation.stamp build/cpu/01_figures' ]]
    [[ $(make -s run) == "$H100" ]]
}

@test "a warp's reduction is refused before sm_80, at its line and with the cure" {
    cat >mine.cu <<'CUDA'
template <class T> __device__ T most(T x) { return __reduce_max_sync(~0U, x); }
__global__ void k(int *p) {
    *p = __reduce_add_sync(~0U, most(*p));
}
int main() {}
CUDA
    for compiler in $(compilers); do
        CXX=$compiler MAKE_BUILD=$(build_for "$compiler") run -1 cpu_compile fast mine.cu ./mine -arch=sm_75
        [[ $output == *'mine.cu:1: error: instruction that this GPU does not have'*__reduce_max_sync?' needs sm_80'* ]]
        [[ $output == *'mine.cu:3: error: '*__reduce_add_sync?' needs sm_80'*__shfl_xor_sync* ]]
    done
    cpu_compile fast mine.cu ./mine -arch=sm_80
}

@test "there a program may guard it, leave it in an unused template, or bring its own, as nvcc allows" {
    cat >mine.cu <<'CUDA'
#include <stdio.h>
template <class T> __device__ T most(T x) { return __reduce_max_sync(~0U, x); }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
__device__ int __reduce_add_sync(unsigned, int) { return 75; }
#endif
__global__ void k() {
#if __CUDA_ARCH__ >= 800
    __reduce_min_sync(~0U, 1);
#endif
    printf("%d", __reduce_add_sync(1, 90));
}
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }
CUDA
    ASK_NVCC=1 cpu_compile check mine.cu ./mine -arch=sm_75
    run -0 --separate-stderr ./mine
    [[ $output == 75 ]]
}

@test "a bound on a cluster's blocks is refused before sm_90" {
    printf '\n__global__ void __launch_bounds__(128, 1, 2) k() {}\nint main() {}\n' >mine.cu
    run -1 cpu_compile fast mine.cu ./mine -arch=sm_89
    [[ $output == *mine.cu:2:*'a third launch bound needs sm_90'* ]]
    cpu_compile fast mine.cu ./mine
}

@test "nvcc is asked about the generation that is played" {
    need_nvcc
    printf '#if !defined(CUDA_ON_CPU) && __CUDA_ARCH__ == 750\n#error not for a T4\n#endif\nint main() {}\n' >mine.cu
    ASK_NVCC=1 run -0 cpu_compile check mine.cu ./mine
    ASK_NVCC=1 run -1 cpu_compile check mine.cu ./mine -arch=sm_75
    [[ $output == 'nvcc refuses this program:'*'not for a T4'* ]]
}

@test "a launch with more shared memory than a T4 has is told the T4's limit" {
    cat >mine.cu <<'CUDA'
__global__ void k() {}
int main() {
    cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10);
    k<<<1, 1, 100 << 10>>>();
    cudaDeviceSynchronize();
}
CUDA
    cpu_compile check mine.cu ./mine -arch=sm_75
    run -1 ./mine
    [[ $output == *'mine.cu:4: '*'on sm_75, up to 64 KB'* ]]
}

@test "the memory that it reports can all be had, no more can, and a kernel's clock ticks at the reported rate" {
    run_source fast <<'CUDA'
__global__ void wait_for(long long ticks) { for (long long start = clock64(); clock64() - start < ticks;) continue; }
int main() {
    cudaDeviceProp gpu;
    size_t room, total;
    void *memory;
    cudaGetDeviceProperties(&gpu, 0);
    cudaMemGetInfo(&room, &total);
    printf("%d ", total == gpu.totalGlobalMem && room == total);
    printf("%s ", cudaGetErrorName(cudaMalloc(&memory, room + 1)));
    printf("%s ", cudaGetErrorName(cudaMalloc(&memory, room)));

    int khz;
    timespec start, end;
    cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, 0);
    clock_gettime(CLOCK_MONOTONIC, &start);
    wait_for<<<1, 1>>>(300LL * khz);
    cudaDeviceSynchronize();
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%zu %ld", total >> 10, (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000);
}
CUDA
    read -r is_whole too_much all kib ms <<<"$output"
    [[ $is_whole == 1 && $too_much == cudaErrorMemoryAllocation && $all == cudaSuccess ]]
    ((kib <= $(awk '/^MemTotal/ { print $2 }' /proc/meminfo) / 2 && ms >= 299 && ms < 590))
}

@test "lesson 13 says why the CPU cannot run Hopper's rung" {
    run -0 lesson cpu 13 --size 64 --rung split-wgmma
    [[ $output == *'skipped: it is written in PTX'* ]]
}

@test "ARCH does not change a grade" {
    copy_course course
    cd course
    mkdir workbook
    { printf '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900\n#error not an H100\n#endif\n' &&
        cat lessons/exercises/query/solution.cu; } >workbook/query.cu
    echo 'ARCH = sm_75' >config.mk
    ARCH=sm_80 run -0 make -s exercise NAME=query
    CUDA_CPU_SMS=many run -0 make -s exercise NAME=query ARCH=sm_86
}
