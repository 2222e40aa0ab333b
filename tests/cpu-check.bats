#!/usr/bin/env bats
# The checker finds each seeded bug, at its line, and nothing in correct programs, with gcc and with clang.
# shellcheck disable=SC2154 # run sets stderr and stderr_lines
load helpers
load lessons
load cpu/helpers

setup_file() { build_runtimes; }
setup() { cd "$CPU_TESTS" || return; }

@test "every seeded bug in memory and in the host's calls is found at its line" {
    finds_every_bug memory_bugs.cu
}

@test "every seeded race, bad barrier, bad mask and hang is found at its line" {
    finds_every_bug thread_bugs.cu
}

@test "every race that an atomic, volatile or a fence only seems to cure is found at its line" {
    finds_every_bug atomic_bugs.cu
}

@test "every unset variable, undefined number, bad format and thing of the host's is found at its line" {
    finds_every_bug value_bugs.cu
}

@test "correct programs that come close to those get no finding" {
    finds_nothing lookalikes.cu
}

@test "correct programs that look like bugs get no finding" {
    finds_nothing idioms.cu
}

@test "no way of writing a launch or a variable gets a finding" {
    finds_nothing syntax.cu
}

@test "a finding names the kernel, block, thread and allocation, shows the line and says what to do" {
    run --separate-stderr "$(built "${CXX:-c++}" check memory_bugs.cu)" missing_guard
    [[ ${stderr_lines[1]} == *"| out[blockIdx.x * blockDim.x + threadIdx.x] = 1;"* ]]
    [[ ${stderr_lines[2]} == *"In fill, block (3,0,0) thread (232,0,0) writes 4 bytes at byte 4000 of the 4000 bytes allocated at cases.cuh:"* ]]
    [[ ${stderr_lines[3]} == *"Guard the index"* ]]
    [[ ${stderr_lines[4]} == "check: 1 error, 0 warnings" ]]
}

@test "repeats are folded, and a race names both threads and is not also called an unwritten read" {
    run --separate-stderr "$(built "${CXX:-c++}" check thread_bugs.cu)" no_barrier
    [[ $stderr == *"thread (32,0,0) writes byte 128 of \`tile\`"*"thread (31,0,0) read at thread_bugs.cu:"*"__syncthreads()"* ]]
    [[ $stderr == *"Seen 64 times"*"check: 1 error, 0 warnings" ]]
}

@test "one mistake is one finding, and the advice fits it" {
    cd "$BATS_TEST_TMPDIR"
    run_source check <<'CUDA'
__global__ void last_warp() {
    __shared__ volatile int sums[64];
    sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
    __syncthreads();
    sums[threadIdx.x] += sums[threadIdx.x + 4];
    sums[threadIdx.x] += sums[threadIdx.x + 2];
    sums[threadIdx.x] += sums[threadIdx.x + 1];
}
__global__ void next_turn(int *out) {
    __shared__ int tile[2];
    for (int turn = 0; turn < 2; turn++) {
        tile[threadIdx.x] = turn;
        __syncthreads();
        out[threadIdx.x] = tile[0] + tile[1];
    }
}
__global__ void overflow(int *out, int n) { out[n * n] = 1; }
int main() {
    int *out, row[2] = {};
    cudaMalloc(&out, 1024);
    last_warp<<<1, 32>>>();
    next_turn<<<1, 2>>>(out);
    cudaMemcpy(out + 512, row, sizeof row, cudaMemcpyHostToDevice);
    overflow<<<1, 1>>>(out, 50000);
}
CUDA
    [[ $stderr == *'Put __syncwarp() between the two'*'also on lines 6, 7.'*'check: 4 errors, 0 warnings' ]]
    [[ $stderr == *"as in a loop's next turn"*'Put a second __syncthreads() after the reads'* ]]
    [[ $stderr == *'cudaMemcpy starts outside the memory, at byte 2048 of the 1024 bytes'*'counts elements'* ]]
    [[ $stderr == *'works out 50000 * 50000'*'Widen one operand first'* && $stderr != *Guard* ]]
}

@test "warnings do not fail the run, even when there are too many to show" {
    cd "$BATS_TEST_TMPDIR"
    {
        printf '__global__ void k%s() { if (threadIdx.x) return; __syncthreads(); }\n' {1..21}
        echo "int main() { $(printf 'k%s<<<1, 2>>>(); ' {1..21}) }"
    } >many.cu
    run_source check <many.cu
    [[ $status -eq 0 && $stderr == *"more findings than these"*"check: 0 errors, 21 warnings" ]]
}

@test "gdb stops inside a kernel, in the thread that a condition picks" {
    need_program gdb
    local line compiler
    line=$(grep -n '// missing_guard:' memory_bugs.cu | cut -d: -f1)
    for compiler in $(compilers); do
        run gdb -q -batch -nx -ex "break memory_bugs.cu:$line if threadIdx.x == 5 && blockIdx.x == 2" -ex run \
            -ex 'print blockIdx.x * blockDim.x + threadIdx.x + 1000 * gridDim.x' -ex 'print out[516]' -ex 'print out[517]' \
            --args "$(built "$compiler" check memory_bugs.cu)" missing_guard
        if [[ $output == *"ptrace: Operation not permitted"* ]]; then skip "gdb may not trace programs here"; fi
        [[ $output == *"fill (out="*"\$1 = 4517"*"\$2 = 1"*"\$3 = 0"* ]]
    done
}
