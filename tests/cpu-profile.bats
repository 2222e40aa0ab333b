#!/usr/bin/env bats
# The counts of sectors and bank conflicts. patterns.csv is worked out by hand; docs/checking.md compares it with an H100.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons
load cpu/helpers

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "each access pattern costs what it does on a GPU, in both builds and with both compilers" {
    local compiler mode
    for compiler in $(compilers); do
        for mode in check profile; do
            CUDA_CPU_COUNTS=counts.csv "$(built "$compiler" "$mode" patterns.cu)"
            [[ $(head -n 1 counts.csv) == kernel,file,line,space,access,requests,cost,ideal ]]
            sed 's/,.*patterns.cu"\?,[0-9]*//' counts.csv | grep -Fxf "$CPU_TESTS/patterns.csv" | diff "$CPU_TESTS/patterns.csv" -
        done
    done
}

@test "the table shows each line's cost beside the ideal, and names the cause of any excess" {
    CUDA_CPU_PROFILE=1 run -0 "$(built "${CXX:-c++}" profile patterns.cu)"
    table_of() { sed -n "/^$1:/,/^  total/p" <<<"$output"; }
    table_of global_stride_32 | grep -E 'patterns.cu:[0-9]+ +global +read +1 +32.00 sectors +4.00 +32  8.0x: scattered$'
    table_of shared_column | grep -E 'shared +read +1 +32.00 passes +1.00 +32  32.0x: bank conflicts$'
    table_of shared_padded_column | grep -E 'shared +read +1 +1.00 passes +1.00 +1$'
}

@test "counts add up over launches, keep templates apart, merge a repeated load, and quote their CSV" {
    CUDA_CPU_COUNTS=counts.csv run_source check <<'CUDA'
template <int STRIDE, class T>
__global__ void square(T *x) {
    T y = x[threadIdx.x * STRIDE] * x[threadIdx.x * STRIDE];
    if (threadIdx.x < 8) x[threadIdx.x * STRIDE] = y;
}
int main() {
    float *x;
    cudaMalloc(&x, 4096);
    cudaMemset(x, 0, 4096);
    for (int i = 0; i < 3; i++) square<1><<<1, 64>>>(x);
    square<8><<<1, 40>>>(x);
    return cudaDeviceSynchronize();
}
CUDA
    [[ $status -eq 0 && -z $output ]]
    diff counts.csv - <<'CSV'
kernel,file,line,space,access,requests,cost,ideal
"square<1, float>",mine.cu,3,global,read,6,24,24
"square<1, float>",mine.cu,4,global,write,3,3,3
"square<8, float>",mine.cu,3,global,read,2,40,5
"square<8, float>",mine.cu,4,global,write,1,8,1
CSV
    CUDA_CPU_COUNTS=absent/counts.csv run -3 --separate-stderr ./mine
    [[ $stderr == *"cannot write absent/counts.csv"* ]]
}
