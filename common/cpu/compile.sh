#!/usr/bin/env bash
# Compiles a CUDA program to run on the CPU.
#
#   compile.sh fast|check SOURCE OUTPUT [compiler flags...]
#
# fast runs it; check also watches every access, for `make check` and `make profile`.
# CXX names the compiler, and BUILD the folder in which make keeps the runtime.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^(fast|check)$ ]]; then
    echo "usage: compile.sh fast|check SOURCE OUTPUT [compiler flags...]" >&2
    exit 2
fi
mode=$1 source=$2 output=$3
shift 3
[[ $source == -* ]] && source=./$source
if [[ ! -f $source || ! -r $source ]]; then
    echo "Cannot read $source. Give the path of a .cu file." >&2
    exit 2
fi
if [[ $source -ef $output ]]; then
    echo "The output would overwrite $source. Choose another name." >&2
    exit 2
fi

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${here%/common/cpu}
read -ra compiler <<<"${CXX:-c++}"
build=${BUILD:-build}
runtime=$build/cpu-runtime/$mode.a
[[ $build == /* ]] || runtime=$root/$runtime
[[ -f $runtime ]] ||
    make -s -C "$root" -f common/cpu/rules.mk BUILD="$build" CXX="${compiler[*]}" "${mode/fast/cpu}-runtime"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Libraries and objects belong to the link, and the preprocessor's options to the first step alone.
# None of these is empty when it is used, which bash before 4.4 would call unset.
preprocess_flags=(-DCUDA_ON_CPU -U_FORTIFY_SOURCE -isystem "$here/include" -include cuda_runtime.h)
compile_flags=(-std=gnu++17)
link_flags=()
while (($#)); do
    case $1 in
    -I | -D | -U | -include | -isystem) preprocess_flags+=("$1" "${2-}") && shift ;;
    -[IDU]*) preprocess_flags+=("$1") ;;
    -l | -L) link_flags+=("$1" "${2-}") && shift ;;
    -[lL]* | -Wl,* | *.o | *.a) link_flags+=("$1") ;;
    *) compile_flags+=("$1") ;;
    esac
    shift
done
link_flags+=("-Wl,--whole-archive" "$runtime" "-Wl,--no-whole-archive" -lrt)

missing='not (been )?declared|undeclared|name a type|unknown type|no .* named|not a member|No such file|not found'
cuda_like='cuda|cu[A-Z]|CU|cu(blas|rand|fft|dnn|b\b)|thrust|__|nv|tex([1-3]|ture)|surf|atomic|cooperative_groups'

# Runs the compiler. When it misses a name that looks like CUDA's, says whose gap that may be.
compile() {
    local status=0
    LC_ALL=C "${compiler[@]}" -pthread "$@" 2>"$scratch/messages" || status=$?
    cat "$scratch/messages" >&2
    if ((status)) && grep -E "$missing" "$scratch/messages" | grep -qE "error: (.*')?($cuda_like)"; then
        echo "If that name is spelled right, the CPU back end does not support it." \
            "See docs/cpu.md, or run this on a GPU." >&2
    fi
    if ((status)) && grep -q tsan-distinguish-volatile "$scratch/messages"; then
        echo "Kernels that use volatile need gcc 11 or clang 11, or later. Choose one with CXX=." >&2
    fi
    return "$status"
}

# Preprocessing comes first, so that launches inside macros and headers are rewritten like any other.
[[ $mode == check ]] && mode_flag=-DCUDA_ON_CPU_CHECK || mode_flag=-O2
compile -E -x c++ "$mode_flag" "${preprocess_flags[@]}" "${compile_flags[@]}" "$source" -o "$scratch/cuda.ii"
rewriter=()
for part in "$here"/rewrite/*.awk; do rewriter+=(-f "$part"); done
LC_ALL=C awk -v mode="$mode" "${rewriter[@]}" <"$scratch/cuda.ii" >"$scratch/plain.ii"

# -fsanitize makes the compiler call a function at each access. We link our own functions, not its library.
# Without optimisation, those accesses are the source's, in the source's order.
flags=(-fno-strict-aliasing -fwrapv -ffp-contract=off -Wuninitialized -Wno-register -Wno-narrowing)
watch_accesses=(-O0 -fsanitize=thread)
if grep -q '^#define __clang__' < <("${compiler[@]}" -dM -E -x c++ /dev/null); then
    flags+=(-Wno-parentheses-equality -Wno-unused-command-line-argument -fdebug-default-version=4)
    watch_accesses+=(-mllvm -tsan-instrument-read-before-write)
    watch_volatile=(-mllvm -tsan-distinguish-volatile)
    bounds=array-bounds
else
    watch_volatile=(--param tsan-distinguish-volatile=1)
    bounds=bounds
fi

# Threads that talk through volatile memory must take turns at each such access, even in a fast build.
if [[ $(tail -n 1 "$scratch/plain.ii") == "// cuda_cpu: volatile" ]]; then
    flags+=("${watch_accesses[@]}" "${watch_volatile[@]}")
elif [[ $mode == check ]]; then
    flags+=("${watch_accesses[@]}")
else
    flags+=(-O2)
fi
if [[ $mode == check ]]; then
    flags+=(-g "-fsanitize=$bounds,alignment" -fstack-protector-strong)
else
    flags+=(-g1 -fno-math-errno)
fi
compile -c "${flags[@]}" "${compile_flags[@]}" "$scratch/plain.ii" -o "$scratch/program.o"

# A program may have a cpu_count or a cpu_seconds of its own, which must not meet the runtime's.
renames=(--wildcard --localize-symbol 'cpu_*')
[[ $mode == check ]] && renames+=(--redefine-syms "$here/check/watched-calls.txt")
objcopy "${renames[@]}" "$scratch/program.o"
mkdir -p -- "$(dirname -- "$output")"
compile "$scratch/program.o" "${link_flags[@]}" -o "$output"
