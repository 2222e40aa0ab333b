# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# Building and running the two programs in install/probes. They need SCRATCH.

# launch PROGRAM: starts it as `make run` would, but gives up on a job that gets no node, or a driver that hangs.
launch() {
    local seconds=${OPTION[wait]:-300} status=0
    # --foreground lets Ctrl-C through.
    timeout --foreground "$seconds" bash -c "${LAUNCH:-} \"\$1\"" launch "$1" </dev/null || status=$?
    ((status != 124)) || echo "no answer in $seconds seconds"
    return "$status"
}

# Fails if there is no working C compiler.
build_driver_probe() {
    "$(type -p -- cc gcc g++ "${CCBIN:-cc}" | sed -n 1p)" -x c -std=gnu99 "$ROOT/install/probes/driver.c" -o "$SCRATCH/driver" -ldl 2>/dev/null
}

# Leaves the answers in PROBE_OUTPUT. Fails if the program never started.
run_driver_probe() {
    PROBE_OUTPUT=$(launch "$SCRATCH/driver" 2>&1) || true
    [[ -n $(probe_field library)$(probe_field missing) ]]
}

probe_field() { sed -n "s/^$1: //p" <<<"${PROBE_OUTPUT:-}"; }

# Sets GPU_NAMES, GPU_ARCHS and DRIVER_CUDA to what the driver itself told the probe. Fails if it found no GPU.
believe_driver_probe() {
    [[ -n $(probe_field gpu) ]] || return
    describe_gpus "$(probe_field gpu)"
    DRIVER_CUDA=$(probe_field cuda)
}

gpu_arch_names() { sed -E 's/[0-9]+/sm_&/g' <<<"${GPU_ARCHS:-}"; }

# build_kernel NVCC [ARCHS]: builds $SCRATCH/kernel as the build would, and sets HOST_COMPILER or COMPILE_ERROR.
build_kernel() {
    local flags
    HOST_COMPILER='' COMPILE_ERROR=''
    # shellcheck disable=SC2046,SC2086  # lists of words
    flags=$(arch_flags "$1" ${2:-$(gpu_arch_names)} 2>"$SCRATCH/error") &&
        HOST_COMPILER=$(compile_with_accepted_host "$1" -Wno-deprecated-gpu-targets $flags \
            "$ROOT/install/probes/kernel.cu" -o "$SCRATCH/kernel" 2>"$SCRATCH/error") && return
    COMPILE_ERROR=$(<"$SCRATCH/error")
    return 1
}

# The last act of every installer.
finish_with_doctor() {
    printf '\n==> Compile and run a kernel\n'
    "$ROOT/install/doctor.sh" ${OPTION[wait]:+--wait "${OPTION[wait]}"}
}

# finish_without_gpu [NVCC]: the last act where there is no card to run on.
finish_without_gpu() {
    if [[ -n ${1:-} ]]; then
        build_kernel "$1" || stop 1 "$1 is installed, but cannot compile: $COMPILE_ERROR. For the cause:" 'make doctor'
        echo "CUDA $(nvcc_version "$1") compiled a kernel."
    fi
    echo "No kernel ran: this machine shows no NVIDIA GPU. 'make run' runs the lessons on the CPU; docs/colab.md has a free GPU."
}
