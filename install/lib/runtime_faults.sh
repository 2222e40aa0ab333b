# shellcheck shell=bash
# Why a program cannot use a driver that is there. Each function calls `problem` for what it finds, after the driver probe.

# Prints the command that takes the folder holding that library out of LD_LIBRARY_PATH, or fails if it is not in it.
drop_from_library_path() {
    local folder folders kept='' found=''
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
    for folder in "${folders[@]}"; do
        if [[ $folder -ef ${1%/*} ]]; then found=yes; else kept+=${kept:+:}$folder; fi
    done
    [[ -n $found ]] || return
    if [[ -n $kept ]]; then echo "export LD_LIBRARY_PATH=$(shell_words "$kept")"; else echo 'unset LD_LIBRARY_PATH'; fi
}

# Prints the command that puts the wrong libcuda out of the way.
wrong_library_command() {
    drop_from_library_path "$1" && return
    if is_wsl && [[ -n $(installed_driver_packages) ]]; then
        in_checkout install/wsl.sh
    else
        echo "sudo mkdir -p /var/backups/libcuda && sudo mv $(shell_words "${1%.1}")* /var/backups/libcuda && sudo ldconfig"
    fi
}

diagnose_launcher() {
    if [[ $PROBE_STARTED == no ]]; then
        problem "LAUNCH does not start programs: ${PROBE_OUTPUT##*$'\n'}. If the nodes are only busy, try later. Otherwise have it worked out again:" \
            "$(in_checkout install/das.sh)"
    elif [[ $PROBE_STARTED == yes && -z $(probe_field gpu) && $(probe_field init) =~ ^(100|0|)$ ]]; then
        diagnose_job_without_gpu
    fi
}

diagnose_libcuda() {
    local library
    library=$(probe_field library)
    if [[ $(probe_field init) == 0 ]]; then
        return
    elif [[ -z $library ]] && is_wsl; then
        problem "Programs cannot find Windows's libcuda, because the loader does not search /usr/lib/wsl/lib:" \
            'echo /usr/lib/wsl/lib | sudo tee /etc/ld.so.conf.d/wsl-cuda.conf && sudo ldconfig'
    elif [[ -z $library ]] && in_container; then
        problem "This container has the GPU, but not the driver's libcuda. Start it with:" 'docker run --gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility -it -v .:/course -w /course ubuntu'
    elif [[ -z $library ]]; then
        problem "The driver runs, but its library libcuda.so.1 is missing. CUDA reports this as error 35, 'driver version is insufficient':" "$(libcuda_command)"
    elif [[ $(probe_field init) == 34 || $library == */stubs/* ]]; then
        problem "Programs load $library, a stub that is only for linking (error 34). Put it out of the way, in your shell's start-up file too if it comes from there:" \
            "$(wrong_library_command "$library")"
    elif is_wsl && [[ ! $library -ef $WSL_LIBRARIES/libcuda.so.1 ]]; then
        problem "$library, from a Linux driver, hides the libcuda that Windows supplies. So nvidia-smi works, and programs find no GPU (error 100):" \
            "$(wrong_library_command "$library")"
    elif [[ $(probe_field init) == 80[34] ]] && { [[ $library == */compat/* ]] || drop_from_library_path "$library" >/dev/null; }; then
        problem "Programs load $library, which does not match the running driver (error $(probe_field init)):" "$(wrong_library_command "$library")"
    fi
}

libcuda_command() {
    local branch=${DRIVER_VERSION%%.*}
    if [[ $(os_field ID) == debian ]]; then
        echo 'sudo apt-get install libcuda1'
    elif uses_apt; then
        [[ $(installed_driver_packages) != *-server* ]] || branch+=-server
        echo "sudo apt-get install libnvidia-compute-$branch"
    else
        echo "# install the package with your driver's CUDA libraries, then: make doctor"
    fi
}

# What stands between the checkout and the build.
diagnose_checkout() {
    local crlf
    crlf=$(grep -rlsI --include='*.sh' --include='*.mk' --include=Makefile $'\r$' "$ROOT"/{Makefile,common,lessons} || true)
    if [[ -n $crlf ]]; then
        mapfile -t crlf <<<"$crlf"
        problem "Some files have Windows line ends, which make and bash take for part of a word:" "sed -i 's/\\r\$//' $(shell_words "${crlf[@]}")"
    elif [[ -n ${SETTINGS_ERROR:-} ]]; then
        problem "make cannot use config.mk: $SETTINGS_ERROR. docs/config.md has its format:" "\${EDITOR:-nano} $(in_checkout config.mk)"
    elif [[ $PROBE_STARTED == no && $PROBE_OUTPUT == *'Permission denied'* ]]; then
        problem "Programs cannot run from ${SCRATCH%/*}, which is mounted noexec:" 'mkdir -p ~/tmp && export TMPDIR=~/tmp'
    fi
}

# The driver and its library are the right ones, and CUDA still does not start.
diagnose_start_of_cuda() {
    local error
    error=$(probe_field init)
    if [[ -n $error && -z $(probe_field gpu) ]]; then diagnose_cuda_error "${error/#0/100}"; fi
}

diagnose_no_visible_gpu() {
    if [[ -n ${SLURM_JOB_ID:-} && -z ${SLURM_JOB_GPUS:-}${SLURM_STEP_GPUS:-} ]]; then
        diagnose_job_without_gpu
    elif [[ -n ${CUDA_VISIBLE_DEVICES+set} ]]; then
        problem "CUDA_VISIBLE_DEVICES='$CUDA_VISIBLE_DEVICES' hides every GPU (error 100):" 'unset CUDA_VISIBLE_DEVICES'
    elif [[ $(smi --query-gpu=mig.mode.current --format=csv,noheader 2>&1) == *Enabled* ]]; then
        problem 'The GPU is split by MIG, and you have none of its parts (error 100). Ask its owner, or if it is yours:' 'sudo nvidia-smi -mig 0'
    else
        problem "The driver runs, but gives CUDA no GPU (error 100). The kernel's log may say why:" 'sudo dmesg | grep NVRM'
    fi
}

# diagnose_cuda_error NUMBER: the driver and the runtime number their errors alike.
diagnose_cuda_error() {
    case $1 in
    2 | 46) problem "Another program has the GPU, or all of its memory (error $1). See which, and wait for it or end it:" nvidia-smi ;;
    35) problem "The driver is too old for this toolkit (error 35): it stops at CUDA ${DRIVER_CUDA:-an earlier version}." "$(other_toolkit_command)" ;;
    100 | 101) diagnose_no_visible_gpu ;;
    209 | 222)
        problem "The program has no code that this GPU and driver can run (error $1). It was built for ${ARCH:-another GPU}, and the GPU is $(gpu_arch_names):" \
            "$(setting_command ARCH "$(gpu_arch_names)")"
        ;;
    802) problem 'The GPUs are joined by NVSwitch, and Fabric Manager is not running (error 802). It must be of the same version as the driver:' \
        "sudo apt-get install nvidia-fabricmanager-${DRIVER_VERSION%%.*} && sudo systemctl enable --now nvidia-fabricmanager" ;;
    803 | 804) problem "The driver's library and its kernel module are of different versions (error $1), as after an upgrade:" 'sudo reboot' ;;
    999) problem 'CUDA cannot start (error 999). That is usually the nvidia_uvm module, missing or stuck after a suspend:' 'sudo modprobe -r nvidia_uvm; sudo modprobe nvidia_uvm' ;;
    *) problem "CUDA fails with error $1. docs/troubleshooting.md lists the usual ones, and the kernel's log may say more:" "sudo dmesg | grep -E 'NVRM|Xid'" ;;
    esac
}

# diagnose_launch LINE STATUS
diagnose_launch() {
    if [[ $1 =~ ^error:\ ([0-9]+) ]]; then
        diagnose_cuda_error "${BASH_REMATCH[1]}"
    elif [[ $1 == wrong:* ]]; then
        problem 'The kernel ran and gave wrong answers, which points at the card or its overclocking:' "sudo dmesg | grep -E 'NVRM|Xid'"
    elif [[ -n $LAUNCH ]]; then
        problem "The program did not run through LAUNCH ($1). If the nodes are only busy, try later. Otherwise:" "$(in_checkout install/das.sh)"
    elif (($2 == 124)); then
        problem 'The program hung, so the driver is stuck:' 'sudo reboot'
    else
        problem "The program died before it could report ($1). The kernel's log may say why:" 'sudo dmesg | tail'
    fi
}
