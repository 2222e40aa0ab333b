#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR source-path=SCRIPTDIR/lib
# Follows the path from the card to a running kernel, names the first thing that is wrong, and gives its fix.
# It changes nothing. It uses the compiler, and on a cluster the LAUNCH command, that `make run` would.
#
# Usage: install/doctor.sh [--wait SECONDS] [--help]      or: make doctor
#   --wait SECONDS  how long a Slurm job may wait for a node (default 300)
# Exit status: 0 a kernel ran on a GPU, 1 something is wrong, 2 bad usage, 3 there is no NVIDIA card.
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/all.sh"
source "$LIB/runtime_faults.sh"
source "$LIB/toolkit_faults.sh"

# step TITLE FUNCTION: the function sets FINDING, and either calls `problem`, or fails if it could not look.
step() {
    local before=${PROBLEMS:-0} mark=ok
    FINDING=''
    "$2" || mark=-
    ((${PROBLEMS:-0} == before)) || mark=FAIL
    printf '%-4s  %-13s  %s\n' "$mark" "$1" "${FINDING//$'\n'/$'\n'                     }"
}

check_card() {
    FINDING=${GPU_NAMES:-none found}${GPU_ARCHS:+, $(gpu_arch_names)}
    if [[ -n $LAUNCH ]]; then
        FINDING+=$'\n'"through $LAUNCH"
        diagnose_launcher
    elif [[ -z $GPU_NAMES && $DRIVER_STATE != mismatch ]] && ! has_nvidia_card; then
        diagnose_no_card
        STATUS=3
    fi
}

check_driver() {
    FINDING=${DRIVER_VERSION:+$DRIVER_VERSION, }${DRIVER_CUDA:+for CUDA up to $DRIVER_CUDA}
    [[ $(probe_field init) != 0 ]] || return 0 # a driver that starts is fine, whatever nvidia-smi is missing
    [[ $DRIVER_STATE == working ]] || FINDING=${DRIVER_VERSION:+$DRIVER_VERSION, }$DRIVER_STATE
    if [[ -n $CAUSE || -n $LAUNCH ]]; then FINDING='not checked' && return 1; fi
    diagnose_driver
}

check_libcuda() {
    FINDING=$(probe_field library)$(probe_field missing)
    if [[ -n $CAUSE || -z $FINDING ]]; then FINDING='not checked' && return 1; fi
    diagnose_libcuda
}

check_environment() {
    local name
    for name in CUDA_VISIBLE_DEVICES CUDA_HOME LD_LIBRARY_PATH NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS SLURM_JOB_ID; do
        if [[ -n ${!name+set} ]]; then FINDING+=${FINDING:+$'\n'}$name=${!name}; fi
    done
    for name in NVCC CCBIN ARCH BACKEND; do
        if [[ -n ${!name} ]]; then FINDING+=${FINDING:+$'\n'}$name=${!name}; fi
    done
    FINDING=${FINDING:-nothing set that affects CUDA}
    diagnose_checkout
    [[ -n $CAUSE ]] || diagnose_start_of_cuda
}

check_toolkits() {
    local nvcc
    USED_NVCC=$(find_nvcc) || true
    [[ -z $USED_NVCC ]] || FINDING="CUDA $(toolkit_version "$USED_NVCC")  $USED_NVCC  <- used"
    while IFS= read -r nvcc; do
        [[ $nvcc -ef $USED_NVCC ]] || FINDING+="${FINDING:+$'\n'}CUDA $(toolkit_version "$nvcc")  $nvcc"
    done < <(list_nvccs)
    FINDING=${FINDING:-none found}
    diagnose_toolkit
    if [[ -n $USED_NVCC && ! $(type -p nvcc) -ef $USED_NVCC ]]; then
        FINDING+=$'\n'"make finds it. To type nvcc yourself: $(path_command "${USED_NVCC%/*}")"
    fi
}

check_host_compiler() {
    local before=${PROBLEMS:-0} compiler=${CCBIN:-g++}
    if ! have "$compiler" && [[ ! -d $compiler ]]; then
        FINDING="$compiler not found"
        diagnose_missing_compiler
        return
    fi
    if [[ -n $TOOLKIT_IS_USABLE ]]; then
        if build_kernel "$USED_NVCC" "$ARCH"; then BUILT=yes; else diagnose_host_compiler; fi
    fi
    compiler=${HOST_COMPILER:-$compiler}
    FINDING=$("$compiler" --version 2>/dev/null | sed -n 1p) || FINDING=$compiler
    [[ -z ${HOST_COMPILER:-} || -n $CCBIN ]] || FINDING+=$'\n'"The default g++ is too new. make picks this one; by hand, give nvcc -ccbin $compiler"
    if ! have make; then
        FINDING+=$'\n''make not found'
        problem 'GNU Make is not installed:' "$(package_command make)"
    fi
    ((${PROBLEMS:-0} > before)) || HOST_IS_USABLE=yes
}

check_compile() {
    if [[ -n $BUILT ]]; then
        FINDING="built a kernel for ${ARCH:-$(gpu_arch_names)}"
        FINDING=${FINDING% for }
    elif [[ -n $TOOLKIT_IS_USABLE && -n $HOST_IS_USABLE ]]; then
        FINDING=$COMPILE_ERROR
        diagnose_compile_error
    else
        FINDING='not tried' && return 1
    fi
}

check_launch() {
    local output status=0
    if [[ -n $CAUSE ]]; then FINDING='not tried' && return 1; fi
    output=$(launch "$SCRATCH/kernel" 2>&1) || status=$?
    FINDING=$(grep -E '^(ran|error|wrong): ' <<<"$output" || echo "exit status $status. ${output%%$'\n'*}")
    if [[ $status == 0 && $FINDING == 'ran: '* ]]; then
        FINDING="a kernel ran on ${FINDING#ran: }, and its answers were right"
    else
        diagnose_launch "$FINDING" "$status"
    fi
}

read_options wait: "$@"
option_must_match wait '[1-9][0-9]{0,5}' 'a number of seconds'
STATUS=1 BUILT='' HOST_IS_USABLE='' TOOLKIT_IS_USABLE='' PROBE_STARTED=''
load_settings || true
GLIBC=$(glibc_version)
if [[ -n $LAUNCH ]]; then
    make_scratch "$ROOT" # the nodes see the checkout, but not this machine's /tmp
    GPU_NAMES='' GPU_ARCHS='' DRIVER_VERSION='' DRIVER_CUDA='' DRIVER_STATE=''
else
    make_scratch "${TMPDIR:-/tmp}"
    survey_gpu
fi
if build_driver_probe; then
    [[ -z $LAUNCH ]] || echo 'Waiting for a node...'
    if run_driver_probe; then PROBE_STARTED=yes; else PROBE_STARTED=no; fi
    believe_driver_probe || true
fi

step card check_card
step driver check_driver
step libcuda check_libcuda
step environment check_environment
step toolkits check_toolkits
step 'host compiler' check_host_compiler
step compile check_compile
step launch check_launch

if [[ -n $CAUSE ]]; then
    printf '\nCause: %s\n\n%s\n' "$CAUSE" "$(indent <<<"$FIX")" >&2
    exit "$STATUS"
fi
[[ $BACKEND != cpu ]] || note 'BACKEND=cpu is set, so make run will not use this GPU.'
printf '\nAll is well. Next: make run\n'
