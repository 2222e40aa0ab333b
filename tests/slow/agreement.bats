#!/usr/bin/env bats
# nvcc and the CPU back end side by side, and the front end under the sanitizers.
load ../helpers
load ../lessons
load ../cpu/helpers
load ../cpu/agreement

setup_file() { build_runtimes; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# nvcc_refuses LIST NUMBER. The prelude is left out where it is not needed, since it triples nvcc's time.
nvcc_refuses() {
    local program
    program=$(lines_of "$1" | sed -n "$2p")
    as_one_file <<<"$program" >"$1$2.cu"
    [[ $program =~ std::|half|typeid|puts ]] || sed -i 1d "$1$2.cu"
    if nvcc_accepts "$1$2.cu" &>"$1$2.log"; then echo "nvcc accepts $program" && return 1; fi
}

@test "nvcc refuses each program that the lists say it does" {
    need_nvcc
    for list in by-name by-type by-use; do
        seq "$(lines_of $list | wc -l)" | in_parallel nvcc_refuses $list
    done
}

@test "nvcc accepts the programs that come close to those, and every case that the checker is tested on" {
    need_nvcc
    lines_of accepted | as_one_file >accepted.cu
    cp "$CPU_TESTS"/*.cu* .
    printf '%s\n' *.cu | in_parallel nvcc_accepts
}

@test "the back end and nvcc agree on many seeded variations" {
    need_nvcc
    c_program variation
    seq 5 44 | in_parallel agrees_on
}

@test "the front end survives many mutated programs, under the sanitizers" {
    gcc -std=gnu11 -D_GNU_SOURCE -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize=pointer-overflow \
        "$ROOT"/common/cpu/{frontend/*,base/{base,lines}}.c -o frontend
    c_program mutate
    export ASAN_OPTIONS=detect_leaks=0:exitcode=9 UBSAN_OPTIONS=exitcode=9
    printf '%s\n' '1000 1499' '1500 1999' | in_parallel survives ./frontend
}
