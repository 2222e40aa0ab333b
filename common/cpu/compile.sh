#!/usr/bin/env bash
# Compiles a CUDA program to run on the CPU.
#
#   compile.sh fast|check|profile SOURCE OUTPUT [compiler flags...]
#
# fast only runs it. check watches every access, for `make check`. profile can trace some blocks, for an estimate.
# The flag -arch=sm_75 plays that generation in place of an H100. Of several such flags, the oldest counts.
# CXX names the compiler, and BUILD the folder in which make keeps the back end.
# With ASK_NVCC=1, nvcc has its say too, where it is installed.
#
# Exits with 1 if the program is wrong, 2 on bad usage, and 3 if this machine cannot compile it.
set -euo pipefail
readonly WRONG=1 USAGE=2 MACHINE=3

die() {
    echo "$2" >&2
    exit "$1"
}

[[ $# -ge 3 && $1 =~ ^(fast|check|profile)$ ]] ||
    die $USAGE "usage: compile.sh fast|check|profile SOURCE OUTPUT [compiler flags...]"
mode=$1 source=$2 output=$3
shift 3
[[ $source == -* ]] && source=./$source
[[ $output == -* ]] && output=./$output
[[ -f $source && -r $source ]] || die $USAGE "Cannot read $source. Give the path of a .cu file."
[[ ! $source -ef $output ]] || die $USAGE "The output would overwrite $source. Choose another name."

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${here%/common/cpu}
read -ra compiler <<<"${CXX:-c++}"
build=${BUILD:-build}
tools=$build/cpu-runtime
[[ $build == /* ]] || tools=$root/$tools
[[ -f $tools/$mode.a && -f $tools/choose ]] ||
    make -s -C "$root" -f common/cpu/rules.mk BUILD="$build" CXX="${compiler[*]}" "${mode/fast/cpu}-runtime" || exit $MACHINE

# Scratch files go beside the output, the compiler's too, so a TMPDIR that is missing or full does no harm.
{ mkdir -p -- "$(dirname -- "$output")" && scratch=$(mktemp -d "$output.XXXXXX"); } || exit $MACHINE
trap 'wait; rm -rf "$scratch"' EXIT
export TMPDIR=$scratch LC_ALL=C

# Libraries and objects belong to the link, and the preprocessor's options to the first step alone.
# None of these is empty when it is used, which bash before 4.4 would call unset.
preprocess_flags=(-DCUDA_ON_CPU -U_FORTIFY_SOURCE -isystem "$here/include" -include cuda_runtime.h)
compile_flags=(-std=gnu++17)
link_flags=("-Wl,--gc-sections")
nvcc_flags=(-UCUDA_ON_CPU)
choose=("$tools/choose")
while (($#)); do
    case $1 in
    -I | -D | -U) preprocess_flags+=("$1" "${2-}") && nvcc_flags+=("$1${2-}") && shift ;;
    -include | -isystem) preprocess_flags+=("$1" "${2-}") && shift ;;
    -[IDU]*) preprocess_flags+=("$1") && nvcc_flags+=("$1") ;;
    -arch) choose+=("${2-}") && shift ;;
    -arch=*) choose+=("${1#*=}") ;;
    -l | -L) link_flags+=("$1" "${2-}") && shift ;;
    -[lL]* | -Wl,* | *.o | *.a) link_flags+=("$1") ;;
    *) compile_flags+=("$1") ;;
    esac
    shift
done
link_flags+=("-Wl,--whole-archive" "$tools/$mode.a" "-Wl,--no-whole-archive" -lrt)
generation=$("${choose[@]}") || exit $USAGE

# shellcheck source=common/cpu/flags.sh
source "$here/flags.sh"

# The steps. Each prints only what is wrong.

preprocess() { "${compiler[@]}" -E -x c++ "${preprocess_flags[@]}" "${compile_flags[@]}" "${@:2}" "$source" -o "$scratch/$1.cu"; }
translate() { "$tools/frontend" "${frontend_flags[@]}" "${@:2}" "$scratch/$1.cu" "$scratch/$1.ii"; }
compile() { "${compiler[@]}" -c "${common_flags[@]}" "${@:2}" "${compile_flags[@]}" -fno-lto "$scratch/$1.ii" -o "$scratch/$1.o"; }

outline() { translate "$1" --outline "${@:2}" >/dev/null && compile "$1" "${outline_flags[@]}" -O0; }

# Most programs never ask about __CUDA_ARCH__, and then one outline serves both sides.
audit() {
    preprocess host-outline -DCUDA_CPU_OUTLINE || return
    preprocess device-outline -DCUDA_CPU_OUTLINE "$architecture" -w || return
    if cmp -s "$scratch"/{host,device}-outline.cu; then
        outline host-outline --host --device && ln -s host-outline.o "$scratch/device-outline.o" || return
    else
        outline device-outline --device && outline host-outline --host || return
    fi
    "$tools/join" audit "$mode" "$scratch"
}

build_host() { preprocess host "${optimise[@]}" && translate host --host >/dev/null && compile host "${host_flags[@]}"; }

# Threads that talk through volatile memory must take turns at each such access, even in a fast build.
build_device() {
    local says
    preprocess device "${optimise[@]}" "$architecture" "$device_macro" && says=$(translate device --device "$@") || return
    if [[ $says == volatile ]]; then device_flags+=("${watch_volatile[@]}"); fi
    compile device "${device_flags[@]}"
}

# The blocks that a profile does not trace run a second copy of the device's side, which reports nothing.
build_untraced() {
    local says
    preprocess untraced "${optimise[@]}" "$architecture" && says=$(translate untraced --device --untraced) || return
    [[ $says == volatile ]] || compile untraced "${untraced_flags[@]}"
}

ask_nvcc() { "$here/ask_nvcc.sh" "$generation" "$source" "$scratch/nvcc" "${nvcc_flags[@]}"; }

# The join deletes the untraced copy if the program cannot have one.
link() {
    shopt -s nullglob
    "$tools/join" link "$mode" "$scratch" >"$scratch/table.c" &&
        "${compiler[@]}" -c -x c -I "$here/include" "$architecture" "$scratch/table.c" -o "$scratch/table.o" &&
        "${compiler[@]}" -pthread "$scratch"/{host,device,[u]ntraced,table}.o "${link_flags[@]}" -o "$scratch/program"
}

# Running them side by side

declare -A jobs
start() {
    "$@" >"$scratch/$1.log" 2>&1 &
    jobs[$1]=$!
}

machine_faults='No space left|Disk quota|when writing output|File too large|size limit|memory exhausted|out of memory|Cannot allocate|bad_alloc|failed to map|Killed|terminated program|annot fork'
missing='not (been )?declared|undeclared|name a type|unknown type|no .* named|not a member|No such file|not found'
cuda_like='cuda|cu[A-Z]|CU|cu(blas|rand|fft|dnn|b\b)|thrust|__|nv|tex([1-3]|ture)|surf|atomic|cooperative_groups'

# finish STEP: if it has failed, shows why, says whose fault that may be, and exits.
finish() {
    local status=0 log=$scratch/$1.log
    wait "${jobs[$1]}" || status=$?
    ((status)) || return 0
    [[ $1 != ask_nvcc ]] || echo "nvcc refuses this program:" >&2
    grep -v '^ptxas info\|bytes stack frame' "$log" >&2 || true
    if ((status == MACHINE || status > 125)) || [[ ! -s $log ]] || grep -v '^ ' "$log" | grep -qE "$machine_faults"; then
        die $MACHINE "This machine could not compile the program. Check its free disk space and memory, and \`ulimit -a\`."
    elif [[ $1 == audit ]] && grep -E "$missing" "$log" | grep -qE "error: (.*')?($cuda_like)"; then
        echo "If that name is spelled right, the CPU back end does not support it. See docs/cpu.md, or run this on a GPU." >&2
    elif grep -qE "no matching function for call to .atomic" "$log"; then
        echo "CUDA has no such atomic. Pass an address. Each takes int or unsigned, atomicAdd takes float too, and a loop of atomicCAS does the rest." >&2
    elif grep -q tsan-distinguish-volatile "$log"; then
        die $MACHINE "Kernels that use volatile need gcc 11 or clang 11, or later. Choose one with CXX=."
    fi
    exit $WRONG
}

# nvcc takes longest, so where cores are few the other steps give way to it.
if [[ -n ${ASK_NVCC:-} ]]; then
    start ask_nvcc
    compiler=(nice "${compiler[@]}")
fi
for step in audit build_device build_host; do start "$step"; done
if [[ $mode == profile ]]; then start build_untraced; fi
finish audit
cat "$scratch/audit.log" >&2 # the compiler's warnings, once
finish build_host
# An operator that calls itself cannot be inlined.
if ! wait "${jobs[build_device]}"; then start build_device --no-inlining && finish build_device; fi
if [[ $mode == profile ]]; then finish build_untraced; fi
if [[ -n ${ASK_NVCC:-} ]]; then finish ask_nvcc; fi
start link && finish link
mv -f "$scratch/program" "$output" || exit $MACHINE
