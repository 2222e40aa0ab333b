#!/usr/bin/env bats
# What `make profile` estimates and says. slow/estimates.bats scores the estimates against an H100's times.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers
load ../lessons
load ../cpu/helpers

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# profile CASE [COMPILER]
profile() { CUDA_CPU_PROFILE=1 "$(built "${2:-${CXX:-c++}}" profile limits.cu)" "$1"; }

# estimated CASE: prints its microseconds, whole.
estimated() {
    CUDA_CPU_ESTIMATES=estimates.csv "$(built "${CXX:-c++}" profile limits.cu)" "$1"
    field us <estimates.csv | cut -d . -f 1
}

@test "each kernel's report opens with its limit, and with advice at the right line, with both compilers" {
    local compiler line name limit words checked=0
    for compiler in $(compilers); do
        while IFS=: read -r line name limit words; do
            run -0 profile "$name" "$compiler"
            [[ ${lines[1]} == *": an estimated "*", limited by$limit" ]]
            [[ ${lines[2]} == "  limits.cu:$line: "*"${words# }"* ]]
            checked=$((checked + 1))
        done < <(grep -n ';.*  // [a-z_]*: ' "$CPU_TESTS/limits.cu" | sed 's|:.*  // |:|')
    done
    ((checked >= 11))
}

@test "the figures under the verdict are the kernel's own" {
    run -0 profile good
    grep -E '^  bytes moved +33.6 MB from memory and 33.6 MB to it' <<<"$output"
    grep -E '^  arithmetic +8.39 million float ' <<<"$output"
    grep -E '^  intensity +0.1[23] ' <<<"$output"
    grep -E "^  active lanes +32.0 " <<<"$output"
    grep -E "^  occupancy +64 of an SM's 64 warps$" <<<"$output"
    grep -E '^  total +global +131072 +16.00 sectors +16.00 +2097152$' <<<"$output"
    profile lonely | grep -E '^  active lanes +1.0 '
    profile divergent | grep -E '^  active lanes +1[67]\.'
    profile doubles | grep -E '^  arithmetic +52.4 million double '
    profile few_blocks | grep -E '^  occupancy +8 of .* held back by the small grid$'
}

@test "lanes that part take the time of both their ways" {
    local apart together
    apart=$(estimated divergent) together=$(estimated convergent)
    ((10 * (apart - 3) > 16 * (together - 3) && 10 * (apart - 3) < 24 * (together - 3)))
}

@test "registers and local memory are called a guess, unless nvcc has counted them" {
    profile local_array | grep -E '^  local memory +[0-9.]+ [a-z]+ requests, .* a guess'
    run -0 profile register_array
    grep -E '^  local memory +none seen' <<<"$output"
    grep -E '^  registers +[0-9]+ a thread, which is a guess' <<<"$output"

    need_program nvcc
    run -0 course_make profile FILE="$CPU_TESTS/limits.cu" ARGS=local_array
    grep -E '^  registers +[0-9]+ a thread, as nvcc counts them$' <<<"$output"
    grep -E '^  local memory +256 bytes a thread, as nvcc counts them, with 0 bytes of registers spilled$' <<<"$output"
}

@test "the table tells a misaligned row from a scattered access, and leaves alone one that moves less" {
    run -0 profile three_ways
    diff <(grep 'global  ' <<<"$output" | sed 's/.*global *//; s/  */ /g') - <<'END'
read 1 5.00 sectors 4.00 5
read 1 16.00 sectors 4.00 16 4.0x: scattered
read 1 2.00 sectors 1.00 2
write 1 4.00 sectors 4.00 4
4 6.75 sectors 3.25 27
END
    run_source profile <<'CUDA'
__global__ void shift(float *x) { x[64 + threadIdx.x] = x[threadIdx.x + 1]; }
int main() { float *x; cudaMalloc(&x, 512); cudaMemset(x, 0, 512); shift<<<1, 32>>>(x); }
CUDA
    CUDA_CPU_PROFILE=1 ./mine | grep -E 'read .* 5.00 sectors .*x: misaligned row$'
}

@test "CUDA_CPU_ESTIMATES has a row for each kernel, the same on any number of cores" {
    CUDA_CPU_ESTIMATES=two.csv run_source profile <<'CUDA'
template <int N, class T> __global__ void fill(T *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = N; }
int main() {
    float *x;
    cudaMalloc(&x, 4 << 20);
    for (int i = 0; i < 3; i++) fill<1><<<1, 32>>>(x);
    fill<2><<<1 << 15, 32>>>(x);
}
CUDA
    [[ $status -eq 0 && -z $output ]]
    diff <(sed -E 's/,([0-9]+)\.[0-9]{2},/,\1,/' two.csv) - <<'CSV'
kernel,launches,us,limit
"fill<1, float>",3,9,launching
"fill<2, float>",1,22,starting blocks
CSV
    CUDA_CPU_CORES=1 CUDA_CPU_ESTIMATES=one.csv ./mine
    diff one.csv two.csv
    CUDA_CPU_ESTIMATES=absent/estimates.csv run -3 --separate-stderr ./mine
    [[ $stderr == *"cannot write absent/estimates.csv"* ]]
}

@test "another generation gets the table and no estimate" {
    run -0 course_make profile FILE="$CPU_TESTS/limits.cu" ARGS=three_ways ARCH=sm_75 NVCC=/no/nvcc
    [[ $output == *"for an H100 alone"*"4.0x: scattered"* && $output != *"an estimated"* ]]
}

@test "a launch that faults gets no estimate" {
    run -0 --separate-stderr profile fault
    [[ $stderr == *"illegal address"* && $output == *"No kernel ran to its end"* ]]
}

@test "the profile's memory does not grow with the grid, nor with a loop" {
    need_program /usr/bin/time
    local program small large
    program=$(built "${CXX:-c++}" profile limits.cu)
    peak() { CUDA_CPU_PROFILE=1 /usr/bin/time -f %M -o peak.txt "$program" "$1" >/dev/null && cat peak.txt; }
    small=$(peak small_job) large=$(peak large_job)
    ((large < small + 4096))
}

@test "a traced program's results stay right" {
    export CUDA_CPU_ESTIMATES=estimates.csv
    every_case_passes profile syntax.cu ""
    every_case_passes profile lookalikes.cu ""
}
