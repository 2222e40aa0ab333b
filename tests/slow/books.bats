#!/usr/bin/env bats
# What books use beyond the lessons: libraries, textures, graphs, and small names.
# shellcheck disable=SC2154 # run sets stderr and stderr_lines
load ../helpers
load ../lessons
load ../cpu/helpers
load cache

PROGRAMS=(graphs textures libraries names thrust)

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "every case gives the right answer, with both compilers" {
    for program in "${PROGRAMS[@]}"; do every_case_passes fast "books/$program.cu" ""; done
}

@test "the checker finds nothing in them" {
    for program in "${PROGRAMS[@]}"; do finds_nothing "books/$program.cu"; done
}

@test "they are right under the profile, which estimates their kernels and no library's call" {
    local program name
    for program in "${PROGRAMS[@]}"; do
        cpu_compile profile "$CPU_TESTS/books/$program.cu" "./$program"
        for name in $(cases_in "./$program" "books/$program.cu"); do CUDA_CPU_ESTIMATES=$name.csv "./$program" "$name"; done
    done
    grep -q '^affine,6,' capture_runs_nothing_and_each_launch_runs_it_all.csv
    grep -q '^read<float>,11,' each_address_mode.csv
    [[ $(cat vectors_with_steps.csv) == kernel,launches,us,limit ]]
    CUDA_CPU_PROFILE=1 ./libraries vectors_with_steps | grep 'calls a library'
    CUDA_CPU_PROFILE=1 ./thrust a_long_sum_of_floats_keeps_its_digits | grep 'calls a library'
}

@test "nvcc accepts them, and a GPU gives the same answers" {
    need_nvcc
    local program name
    for program in "${PROGRAMS[@]}"; do
        course_make all BACKEND=gpu FILE="$CPU_TESTS/books/$program.cu" ARCH=sm_80
        cp "$BUILD/gpu/file/program" "$program"
    done
    need_gpu
    for program in "${PROGRAMS[@]}"; do
        for name in $(cases_in "./$program" "books/$program.cu"); do "./$program" "$name"; done
    done
}

@test "every seeded mistake with a library, a texture or a graph is found at its line" {
    cd "$CPU_TESTS"
    finds_every_bug books/bugs.cu
    run -1 "$(built "${CXX:-c++}" check books/bugs.cu)" short_output
    [[ $output == *'of the 16 bytes allocated at books/bugs.cu:'* ]]
}

@test "half, bfloat16 and the random generator give what NVIDIA's own code gives on the host" {
    need_nvcc
    course_make all BACKEND=gpu FILE="$CPU_TESTS/books/on_host.cu"
    "$BUILD/gpu/file/program" >theirs.txt
    cpu_compile fast "$CPU_TESTS/books/on_host.cu" ./ours
    ./ours | diff theirs.txt -
    [[ $(wc -l <theirs.txt) == 15 ]]
}

@test "with no toolkit, Debian's Thrust serves, and without that the package is named" {
    [[ ! -d /usr/include/thrust ]] || skip "Debian's Thrust is installed"
    NVCC=/nonexistent run -3 cpu_compile fast "$CPU_TESTS/books/thrust.cu" ./thrust
    [[ $output == *'thrust.cu:2:'*libthrust-dev* ]]
    unpack_thrust() { download_debs "$1" libthrust-dev && dpkg-deb --extract "$1"/libthrust-dev_*.deb "$1"; }
    debian=$(cached debian-thrust unpack_thrust)
    NVCC=/nonexistent cpu_compile check "$CPU_TESTS/books/thrust.cu" ./thrust -I "$debian/usr/include"
    for name in $(cases_in ./thrust books/thrust.cu); do ./thrust "$name"; done
}

@test "what is not supported is refused by name at the learner's line, with the toolkit's headers on the path or not" {
    need_nvcc
    local header toolkit
    toolkit=$(dirname "$(realpath "$(command -v nvcc)")")/..
    for header in cufft.h cusparse.h cublas.h cublasLt.h cuda_fp8.h cuda/barrier cub/cub.cuh nvrtc.h; do
        printf '#include <stdio.h>\n\n#include <%s>\nint main() {}\n' $header >mine.cu
        for path in '' "$toolkit/include:$toolkit/include/cccl"; do
            CPATH=$path run -1 cpu_compile fast mine.cu ./mine
            [[ ${lines[0]} == mine.cu:3:*"${header##*/}"* && $output == *docs/cpu.md* ]]
        done
    done
}

@test "the libraries example prints what its page shows, and is clean" {
    run -0 --separate-stderr course_make check FILE=docs/examples/libraries
    [[ $stderr == 'check: 0 errors, 0 warnings' && $output == *'B first:  58  64 / 139 154'* ]]
    [[ $(cat "$ROOT/docs/examples/libraries/README.md") == *"$output"* ]]
}

@test "an exercise's answer may not leave its work to Thrust" {
    need_nvcc
    cat >prefix_sum.cu <<'CUDA'
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
void prefix_sum(int *out, const int *in, size_t n) { thrust::inclusive_scan(thrust::device, in, in + n, out); }
CUDA
    run -2 course_make exercise NAME=prefix_sum WORKBOOK="$PWD"
    [[ $output == *'prefix_sum.cu:3: error: a library does the work'* ]]
}
