#!/usr/bin/env bash
# Compiles a CUDA program to run on the CPU.
#
#   compile.sh fast|check|profile SOURCE OUTPUT [compiler flags...] [--nvcc nvcc's flags...]
#
# SOURCE is a file, a folder, or several names in one argument.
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
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${here%/common/cpu}
# shellcheck source=common/sources.sh
source "$root/common/sources.sh"
# shellcheck source=common/toolchain.sh
source "$root/common/toolchain.sh"
mode=$1 output=$3
find_sources "$2"
shift 3
[[ $output == -* ]] && output=./$output
for source in "${sources[@]}"; do
    [[ ! $source -ef $output ]] || die $USAGE "The output would overwrite $source. Choose another name."
done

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

# shellcheck source=common/cpu/options.sh
source "$here/options.sh"
link_flags+=("-Wl,--whole-archive" "$tools/$mode.a" "-Wl,--no-whole-archive" -lrt)
generation=$("${choose[@]}") || exit $USAGE

# shellcheck source=common/cpu/flags.sh
source "$here/flags.sh"

# The steps. Each prints only what is wrong. All but the last two work on one `source`, in a folder of its own, `unit`.

preprocess() {
    "${compiler[@]}" -E -x c++ -include cuda_runtime.h "${preprocess_flags[@]}" "${compile_flags[@]}" "$openmp" "${@:2}" \
        "$source" >"$unit/$1.cu"
}
translate() { "$tools/frontend" "${frontend_flags[@]}" "${@:2}" "$unit/$1.cu" "$unit/$1.ii"; }
compile() { "${compiler[@]}" -c "${common_flags[@]}" "${@:2}" "${compile_flags[@]}" -fno-lto "$unit/$1.ii" -o "$unit/$1.o"; }

outline() { translate "$1" --outline "${@:2}" >/dev/null && compile "$1" "${outline_flags[@]}" -O0; }

# Most programs never ask about __CUDA_ARCH__, and then one outline serves both sides.
build_outlines() {
    if ! preprocess host-outline -DCUDA_CPU_OUTLINE 2>"$unit/said"; then
        # One of NVIDIA's headers may have stopped it, and then that header's name says more.
        translate host-outline --includes && cat "$unit/said"
        return $WRONG
    fi
    cat "$unit/said"
    preprocess device-outline -DCUDA_CPU_OUTLINE "$architecture" -w || return
    if cmp -s "$unit"/{host,device}-outline.cu; then
        outline host-outline --host --device && ln -s host-outline.o "$unit/device-outline.o"
    else
        outline device-outline --device && outline host-outline --host
    fi
}

build_host() { preprocess host "${optimise[@]}" && translate host --host >/dev/null && compile host "${host_flags[@]}" "$openmp"; }

# As under nvcc, a C or C++ file goes straight to the host's compiler.
build_plain() {
    local language=(-x c++ "${compile_flags[@]}")
    if [[ $source == *.c ]]; then language=(-x c); fi
    "${compiler[@]}" -c -DCUDA_CPU_PLAIN "${preprocess_flags[@]}" "${common_flags[@]}" \
        "${host_flags[@]}" "$openmp" "${language[@]}" -fno-lto "$source" -o "$unit/host.o"
}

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

ask_nvcc() { "$here/ask_nvcc.sh" "$generation" "$source" "$unit/nvcc" "${nvcc_flags[@]}"; }

audit() { "$tools/join" audit "$mode" "${units[@]}"; }

# The join deletes the untraced copies if the program cannot have them.
link() {
    local folder objects=()
    shopt -s nullglob
    "$tools/join" link "$mode" "${units[@]}" >"$scratch/table.c" || return
    for folder in "${units[@]}"; do objects+=("$folder"/{host,[d]evice,[u]ntraced}.o); done
    "${compiler[@]}" -c -x c -I "$here/include" "$architecture" "$scratch/table.c" -o "$scratch/table.o" &&
        "${compiler[@]}" -pthread "$openmp" "${objects[@]}" "$scratch/table.o" "${link_flags[@]}" -o "$scratch/program"
}

# Running them side by side

declare -A jobs
start() {
    "$@" >"$unit/$1.log" 2>&1 &
    jobs[$1]=$!
}

# shellcheck source=common/cpu/explain.sh
source "$here/explain.sh"

# finish STEP: exits if it has failed.
finish() {
    local status=0
    wait "${jobs[$1]}" || status=$?
    ((status == 0)) || explain "$1" "$status" "$unit/$1.log"
}

# The audit needs every file's outline, and explains a mistake better than the later steps.
finish_reading() {
    finish "$1"
    if [[ $source == "${sources[-1]}" ]]; then
        start audit && finish audit
        cat "$unit/audit.log" >>"$unit/$1.log"
    fi
    cat "$unit/$1.log" >&2 # the warnings, once
}

build_cuda() {
    if [[ -n ${ASK_NVCC:-} ]]; then start ask_nvcc; fi
    for step in build_outlines build_device build_host; do start "$step"; done
    if [[ $mode == profile ]]; then start build_untraced; fi
    finish_reading build_outlines
    finish build_host
    # An operator that calls itself cannot be inlined.
    if ! wait "${jobs[build_device]}"; then start build_device --no-inlining && finish build_device; fi
    if [[ $mode == profile ]]; then finish build_untraced; fi
    if [[ -n ${ASK_NVCC:-} ]]; then finish ask_nvcc; fi
}

# nvcc takes longest, so where cores are few the other steps give way to it.
if [[ -n ${ASK_NVCC:-} ]]; then compiler=(nice "${compiler[@]}"); fi
if ((${#sources[@]} > 1)); then nvcc_flags+=(-rdc=true); fi
units=()
for source in "${sources[@]}"; do
    unit=$scratch/${#units[@]}
    units+=("$unit")
    mkdir "$unit" || exit $MACHINE
    if is_cuda "$source"; then build_cuda; else start build_plain && finish_reading build_plain; fi
done
start link && finish link
mv -f "$scratch/program" "$output" || exit $MACHINE
