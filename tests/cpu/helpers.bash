# What the CPU back end's tests share. Load it after ../helpers and ../lessons.

CPU_TESTS=$ROOT/tests/cpu

# Lists the compilers to test with: CXX, then the other of g++ and clang++ if it is installed.
compilers() {
    local main=${CXX:-c++} other=clang++
    [[ $("$main" --version) == *clang* ]] && other=g++
    echo "$main"
    if command -v "$other" >/dev/null; then echo "$other"; fi
}

# Prints the build folder that holds a compiler's runtime.
build_for() {
    if [[ $1 == "${CXX:-c++}" ]]; then echo "$MAKE_BUILD"; else echo "$MAKE_BUILD/other-compiler"; fi
}

build_runtimes() {
    local compiler
    for compiler in $(compilers); do
        flock "$BATS_RUN_TMPDIR/cpu-runtime.lock" \
            make -s -j2 -C "$ROOT" -f common/cpu/rules.mk BUILD="$(build_for "$compiler")" CXX="$compiler" \
            cpu-runtime check-runtime profile-runtime
    done
}

# Prints the path of tests/cpu/SOURCE as built in MODE by COMPILER, building it once in a run: built COMPILER MODE SOURCE
built() {
    local program=$BATS_RUN_TMPDIR/cpu/${1##*/}/$2/${3%.cu} build
    build=$(build_for "$1")
    [[ -x $program ]] || CXX=$1 MAKE_BUILD=$build cpu_compile "$2" "$CPU_TESTS/$3" "$program" >&2 || return
    echo "$program"
}

# Prints the names of a program's cases, which must be as many as its source has: cases_in PROGRAM SOURCE
cases_in() {
    local names
    names=$("$1" 2>/dev/null) || return
    (($(wc -l <<<"$names") == $(grep -c '^CASE(' "$CPU_TESTS/$2"))) || return
    echo "$names"
}

# Every case in SOURCE succeeds, with either compiler, and prints just this on stderr: every_case_passes MODE SOURCE STDERR
# shellcheck disable=SC2154 # run sets status and stderr
every_case_passes() {
    local compiler program names name failed=0
    for compiler in $(compilers); do
        program=$(built "$compiler" "$1" "$2")
        names=$(cases_in "$program" "$2")
        for name in $names; do
            run --separate-stderr "$program" "$name"
            [[ $status -eq 0 && $stderr == "$3" ]] && continue
            printf '%s, %s: status %s:\n%s\n' "$compiler" "$name" "$status" "$stderr"
            failed=1
        done
    done
    ((!failed))
}

# Runs every case in SOURCE, and compares its first finding with the marker that names it.
# shellcheck disable=SC2154 # run sets stderr and stderr_lines
finds_every_bug() {
    local source=$1 compiler program names name marker line expected failed=0
    for compiler in $(compilers); do
        program=$(built "$compiler" check "$source")
        names=$(cases_in "$program" "$source")
        for name in $names; do
            marker=$(grep -nE "// ([a-z_0-9]+, )*$name(, [a-z_0-9]+)*: (error|warning): " "$source")
            line=${marker%%:*}
            expected=${marker##*// }
            expected="$source:$line: ${expected#*: }"
            CUDA_CPU_TIMEOUT=0.3 run --separate-stderr "$program" "$name"
            if [[ ${stderr_lines[0]} == "$expected"* && ${#stderr_lines[@]} -ge 4 ]]; then
                [[ $expected == *": error: "* && $status -ne 0 || $expected == *": warning: "* && $status -eq 0 ]] && continue
            fi
            printf '%s, %s: wanted "%s", got status %s and:\n%s\n' "$compiler" "$name" "$expected" "$status" "$stderr"
            failed=1
        done
    done
    ((!failed))
}

finds_nothing() { every_case_passes check "$1" "check: 0 errors, 0 warnings"; }

# Compiles the program on stdin, as mine.cu in the current folder, and runs it: run_source MODE [ARG...]
run_source() {
    cat >mine.cu
    cpu_compile "$1" mine.cu ./mine -include stdio.h
    run --separate-stderr ./mine "${@:2}"
}
