#!/usr/bin/env bats
# Programs compile and run on the CPU as they do on a GPU, or fail with a message that says why.
# shellcheck disable=SC2154 # run sets stderr and stderr_lines
load helpers
load lessons
load cpu/helpers

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# refuses PATTERN: the program on stdin does not compile, and the message matches.
refuses() {
    cat >mine.cu
    run cpu_compile fast mine.cu ./mine
    echo "$output"
    # shellcheck disable=SC2053 # it is a pattern
    [[ $status -ne 0 && $output == $1 && ! -e mine ]]
}

@test "the conformance program prints what it printed on an H100, in both modes and with both compilers" {
    local compiler mode unsure
    for compiler in $(compilers); do
        for mode in fast check; do
            "$CPU_TESTS/conformance/run.sh" "$(built "$compiler" "$mode" conformance/main.cu)" >output.txt 2>/dev/null || true
            # Only x86 faults on a misaligned vector with no checker.
            [[ $mode == fast && $(uname -m) != x86_64 ]] && unsure='/^-- misaligned/,/^-- assert/d' || unsure=
            diff <(sed "$unsure" "$CPU_TESTS/conformance/h100.txt") <(sed "$unsure" output.txt)
        done
    done
}

@test "the conformance program prints the same on this GPU" {
    need_gpu
    [[ $(nvidia-smi --query-gpu=name --format=csv,noheader) == *H100* ]] || skip "tensor cores and occupancy differ from an H100's"
    course_make BACKEND=gpu "$MAKE_BUILD/gpu/nvcc"
    "$BUILD/gpu/nvcc" "$CPU_TESTS/conformance/main.cu" -o conformance
    "$CPU_TESTS/conformance/run.sh" ./conformance 2>/dev/null | diff "$CPU_TESTS/conformance/h100.txt" -
}

@test "every way of writing a launch or a variable gives the right answer" {
    every_case_passes fast syntax.cu ""
}

@test "locks, flags, fences and streams give the right answer on every core at once" {
    every_case_passes fast idioms.cu ""
    every_case_passes fast lookalikes.cu ""
}

@test "old warp-synchronous code runs in step, as on a GPU, in shared memory and in global" {
    run_source fast <<'CUDA'
typedef volatile int *InStep;
__global__ void scan_and_sum(int *global) {
    __shared__ int memory[64];
    InStep sums = global ? global : memory;
    int lane = threadIdx.x;
    sums[lane] = 1;
    sums[lane + 32] = 0;
    for (int distance = 1; distance < 32; distance *= 2) {
        if (lane >= distance) sums[lane] += sums[lane - distance];
    }
    for (int distance = 16; distance > 0; distance /= 2) sums[lane] += sums[lane + distance];
    if (lane == 0) printf("%d.", sums[0]);
}
int main() {
    int *global;
    cudaMalloc(&global, 64 * sizeof(int));
    scan_and_sum<<<1, 32>>>(NULL);
    scan_and_sum<<<1, 32>>>(global);
    return cudaDeviceSynchronize();
}
CUDA
    [[ $status -eq 0 && $output == 528.528. ]]
    cpu_compile profile mine.cu ./traced -include stdio.h
    [ "$(CUDA_CPU_ESTIMATES=estimates.csv ./traced)" = 528.528. ]
}

@test "after a kernel's fault, a callback gets its error and a host function does not run, as on an H100" {
    run_source fast <<'CUDA'
__global__ void crash(int *nowhere) { *nowhere = 1; }
void callback(cudaStream_t, cudaError_t error, void *) { printf("callback got %d\n", error); }
void function(void *) { puts("function ran"); }
int main() {
    crash<<<1, 1>>>(NULL);
    cudaStreamAddCallback(0, callback, NULL, 0);
    cudaLaunchHostFunc(0, function, NULL);
    cudaDeviceSynchronize();
}
CUDA
    [[ $output == *'callback got 700'* && $output != *'function ran'* ]]
}

@test "a path with spaces, quotes and \$, CRLF line ends, a header in another folder and flags all work" {
    local folder="it's a \"\$HOME\", too"
    mkdir -p "$folder/kernels"
    printf '#define GO(k) \\\r\n    k<<<1, 1>>>\r\n__global__ void say(int *p) {\r\n    *p = N;\r\n}\r\n' >"$folder/kernels/say.cuh"
    printf '#include "kernels/say.cuh"\r\nint main() {\r\n    GO(say)(NULL);\r\n    cudaDeviceSynchronize();\r\n}\r\n' >"$folder/my file.cu"
    cpu_compile check "$folder/my file.cu" "$folder/my program" -D N=3 -lm
    run --separate-stderr "$folder/my program"
    [[ $status -eq 1 && ${stderr_lines[0]} == "$folder/kernels/say.cuh:4: error: null pointer used in a kernel" ]]
    [[ ${stderr_lines[1]} == "    | *p = N;" ]]
}

@test "the course may lie in a folder named like one of NVIDIA's libraries, but may not include one" {
    mkdir -p cub/common include/cub
    cp -R "$ROOT"/common/{cpu,sources.sh,toolchain.sh} cub/common/
    echo 'int main() {}' >mine.cu
    BUILD=$BUILD cub/common/cpu/compile.sh fast mine.cu ./mine
    touch include/cub/cub.cuh
    echo '#include <cub/cub.cuh>' >>mine.cu
    run -1 cpu_compile fast mine.cu ./mine -isystem "$PWD/include"
    [[ $output == 'mine.cu:2: error: the CPU back end does not support CUB (cub.cuh)'* ]]
}

@test "a library's folder and name may be separate arguments" {
    echo 'int main() {}' >mine.cu
    run -0 cpu_compile fast mine.cu ./mine -L . -l m
    [[ -z $output ]]
}

@test "a kernel prints what follows a null character" {
    echo '__global__ void k() { printf("a%cb", 0); } int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }' >mine.cu
    cpu_compile fast mine.cu ./mine -include stdio.h
    ./mine >printed
    [[ $(tr '\0' 0 <printed) == a0b ]]
}

@test "a fast build fails where a GPU would: host and device pointers mixed up, and a kernel that never ends" {
    cat >mine.cu <<'CUDA'
__global__ void store(int *out) { *out = 1; }
__global__ void wait_for(int *flag) { while (atomicAdd(flag, 0) == 0) {} }
int main(int, char **argv) {
    int host, *device;
    cudaMalloc(&device, sizeof *device);
    cudaMemset(device, 0, sizeof *device);
    cudaDeviceSynchronize();
    if (*argv[1] == 'h') store<<<1, 1>>>(&host);
    if (*argv[1] == 'd') printf("%d", *device);
    if (*argv[1] == 'w') wait_for<<<8, 64>>>(device);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
CUDA
    cpu_compile fast mine.cu ./mine -include stdio.h
    run --separate-stderr ./mine host
    [[ $output == cudaErrorIllegalAddress && $stderr == "mine.cu:1: error: host pointer used in a kernel"* ]]
    run --separate-stderr ./mine device
    [[ $status -eq 139 && $stderr == "mine.cu:9: error: device pointer used on the host"* ]]
    CUDA_CPU_TIMEOUT=0.2 run --separate-stderr ./mine wait
    [[ $output == cudaErrorLaunchTimeout && $stderr == "mine.cu:2: error: the kernel does not finish"*CUDA_CPU_TIMEOUT* ]]
    CUDA_CPU_TIMEOUT=soon run --separate-stderr ./mine wait
    [[ $status -eq 3 && $stderr == "CUDA_CPU_TIMEOUT=soon: give a number"* ]]
}

@test "a launch returns before its kernel ends, unless CUDA_LAUNCH_BLOCKING is set" {
    run_source fast <<'CUDA'
__global__ void wait_for(int *flag) { while (atomicAdd(flag, 0) == 0) {} }
int main() {
    int *flag;
    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    wait_for<<<1, 1>>>(flag);
    puts(cudaGetErrorName(cudaStreamQuery(0)));
    __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
    return cudaDeviceSynchronize();
}
CUDA
    [[ $status -eq 0 && $output == cudaErrorNotReady ]]
    CUDA_LAUNCH_BLOCKING=1 CUDA_CPU_TIMEOUT=0.1 run --separate-stderr ./mine
    [[ $output == cudaErrorLaunchTimeout ]]
}

@test "what the back end lacks is named, with its line" {
    refuses '*mine.cu:2: error: *inline PTX*' <<<$'\n__global__ void k(int *p) { asm volatile("mov.u32 %0, %laneid;" : "=r"(*p)); }'
    refuses '*mine.cu:1: error: *dynamic parallelism*' <<<'__global__ void k() { k<<<1, 1>>>(); }'
    refuses '*mine.cu:2: error: unmatched bracket*' <<<$'int main() {\nif (true {}\n}'
    refuses '*cudaIpcMemHandle_t*does not support it*' <<<'int main() { cudaIpcMemHandle_t handle; }'
    refuses '*mine.cu:1:*cufft.h*docs/cpu.md*' <<<'#include <cufft.h>'
    refuses '*grid.sync()*' <<<$'#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }'
    refuses '*only 16x16x16*' <<<$'#include <mma.h>\nnvcuda::wmma::fragment<nvcuda::wmma::accumulator, 32, 8, 16, float> tile;'
}

@test "an ordinary mistake gets the compiler's message and no blame on the back end" {
    refuses '*mine.cu:3:*cuont*' <<<$'__global__ void k() {\n__shared__ int a[4];\na[0] = cuont;\n}'
    [[ $output != *"does not support"* ]]
    refuses '*mine.cu:1:*printf*' <<<'int main() { printf("nvcc wants stdio.h too"); }'
}

@test "device memory stays closed to the host after thousands of launches" {
    run_source fast <<'CUDA'
__global__ void count(int *n) { ++*n; }
int main() {
    int *n;
    cudaMalloc(&n, 64 << 20);
    cudaMemset(n, 0, 64 << 20);
    for (int i = 0; i < 8000; i++) count<<<1, 1>>>(n), cudaDeviceSynchronize();
    printf("%d", *n);
}
CUDA
    [[ $status -eq 139 && $stderr == "mine.cu:7: error: device pointer used on the host"* ]]
}

@test "a fast build faults on a host pointer inside an argument, and fuses a * b + c on the device alone" {
    run_source fast <<'CUDA'
struct Span { int length, *start; };
__global__ void store(Span span) { *span.start = span.length; }
__host__ __device__ float square_less_one(float x) { return x * x - 1; }
__global__ void compare(float x, float on_host) { printf("%s ", square_less_one(x) == on_host ? "same" : "fused"); }
int main(int one, char **) {
    float x = one + 0x1p-12F;
    compare<<<1, 1>>>(x, square_less_one(x));
    store<<<1, 1>>>({1, &one});
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
CUDA
    [[ $output == *cudaErrorIllegalAddress && $stderr == "mine.cu:2: error: host pointer used in a kernel"* ]]
    if [[ $(uname -m) != x86_64 ]] || grep -qw fma /proc/cpuinfo; then [[ $output == fused* ]]; fi
}

# Each thread ends well within the limit, and the block takes many times as long.
@test "a slow block is not called stuck while its threads keep ending, and says how it is getting on, on a terminal only" {
    CUDA_CPU_TIMEOUT=0.5 run_source fast <<'CUDA'
__global__ void dawdle() { for (long start = clock(); clock() - start < 20000000;) continue; }
int main(int, char **argv) { dawdle<<<1, argv[1] ? 230 : 100>>>(); puts(cudaGetErrorName(cudaDeviceSynchronize())); }
CUDA
    [[ $output == cudaSuccess && -z $stderr ]]
    need_program script
    run -0 script -qec './mine longer' /dev/null
    [[ $output == *'dawdle: '[1-9]*'% done on the CPU, about '*' s left'*$'\r\e[K'cudaSuccess* ]]
}

@test "programs build, run and are checked under the limits that clusters set, and with no TMPDIR" {
    cat >mine.cu <<'CUDA'
__global__ void meet(int *out) { __syncthreads(); out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
int main() {
    int *out;
    if (cudaMalloc(&out, 100 << 20) != cudaSuccess) return 1;
    meet<<<64, 1024>>>(out);
    return cudaDeviceSynchronize();
}
CUDA
    limited() { (ulimit -v 6000000 && ulimit -s "$(ulimit -Hs)" && TMPDIR=/absent CUDA_CPU_CORES=16 "$@"); }
    for mode in fast check; do
        run -0 limited cpu_compile $mode mine.cu ./mine
        run -0 limited ./mine
    done
}

@test "a machine that cannot compile is told apart from a wrong program" {
    echo 'int main() {}' >mine.cu
    no_room() { (ulimit -f 64 && cpu_compile fast mine.cu ./mine); }
    run -3 no_room
    [[ $output == *'This machine could not compile the program.'* && $(echo mine*) == mine.cu ]]
}

@test "compile.sh refuses bad usage, a missing file, and to overwrite the source" {
    echo 'int main() {}' >mine.cu
    run -2 cpu_compile quick mine.cu mine
    [[ $output == usage:* ]]
    run -2 cpu_compile fast absent.cu mine
    [[ $output == *absent.cu* ]]
    run -2 cpu_compile fast mine.cu ./mine.cu
    [[ $(cat mine.cu) == 'int main() {}' ]]
}

@test "a lesson is rebuilt when a flag or header changes, and only then" {
    mkdir -p lessons/one common build
    cp -Rp "$ROOT"/common/{cpu,control_group.h,csv.h,sources.sh,toolchain.sh} common/
    cp -Rp "$BUILD/cpu-runtime" build/
    printf '#include <stdio.h>\nint main() { printf("%%d", N); }' >lessons/one/main.cu
    build() { make -s -f common/cpu/rules.mk BUILD=build CXX="${CXX:-c++}" build/cpu/one "$@"; }
    run -0 --separate-stderr build CPPFLAGS=-DN=1
    [[ -z $output && $(build/cpu/one) == 1 ]]
    build CPPFLAGS=-DN=2
    [[ $(build/cpu/one) == 2 ]]
    touch marker
    build CPPFLAGS=-DN=2
    [[ ! build/cpu/one -nt marker ]]
    touch common/cpu/flags.sh
    build CPPFLAGS=-DN=2
    [[ build/cpu/one -nt marker ]]
}
