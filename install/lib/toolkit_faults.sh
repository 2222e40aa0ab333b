# shellcheck shell=bash disable=SC2034,SC2153  # the variables are shared with doctor.sh
# Why the toolkit or its host compiler cannot build for this GPU. Each function calls `problem` for what it finds.

toolkit_version() { nvcc_version "$1" 2>/dev/null | grep . || echo '?'; }

# setting_command NAME VALUE: the last line of config.mk wins.
setting_command() {
    local command
    command="echo '$(config_line "$1=$2" | sed "s/'/'\\\\''/g")'"
    # Some editors end the file without a newline.
    [[ -z $(tail -c 1 -- "$CONFIG" 2>/dev/null) ]] || command="(echo; $command)"
    echo "$command >> $(in_checkout config.mk)"
}

package_command() { if uses_apt && can_become_root; then echo "sudo apt-get install $1"; else in_checkout install/conda.sh; fi; }

# Prints the command that switches to an installed toolkit that fits, or else gets one.
other_toolkit_command() {
    local nvcc version
    while IFS= read -r nvcc; do
        version=$(toolkit_version "$nvcc")
        if [[ ! $nvcc -ef $USED_NVCC && $version != '?' ]] && ! misfit "$version" >/dev/null; then
            setting_command NVCC "$nvcc"
            return
        fi
    done < <(list_nvccs)
    if is_cluster; then
        setup_command
    elif [[ -n $DRIVER_CUDA ]] && older "$DRIVER_CUDA" 11.0; then
        echo "$(remove_driver_command) && sudo reboot  # no toolkit works with this driver. Then: $(setup_command)"
    elif [[ -n $GPU_ARCHS && -z $(rank_toolkits 11.8 12.9 13.2) ]]; then
        in_checkout install/conda.sh # it brings a compiler and C headers of its own
    else
        setup_command
    fi
}

diagnose_toolkit() {
    local version reason
    if [[ -n $LAUNCH ]]; then allow_for_old_driver; fi
    if [[ -z $USED_NVCC && -n $NVCC ]]; then
        problem "NVCC is set to '$NVCC', and there is no such program:" "$(other_toolkit_command)"
    elif [[ -z $USED_NVCC ]]; then
        problem "No CUDA Toolkit is installed; the version that nvidia-smi shows is only the newest that the driver supports. Do not take Ubuntu's hint to install nvidia-cuda-toolkit, which is old and brings a second driver:" \
            "$(setup_command)"
    elif version=$(toolkit_version "$USED_NVCC") && [[ $version == '?' ]]; then
        problem "$USED_NVCC does not run:" "$(other_toolkit_command)"
    # A clash with glibc is left for the compiler to show, since some distributions patch the headers. And a GPU
    # newer than the toolkit is no fault: the build gives it PTX.
    elif reason=$(GLIBC='' GPU_ARCHS=$(archs_known_to "$version") misfit "$version"); then
        problem "The build uses CUDA $version ($USED_NVCC), and $reason:" "$(other_toolkit_command)"
    else
        TOOLKIT_IS_USABLE=yes
    fi
}

archs_known_to() {
    local arch
    for arch in $GPU_ARCHS; do older "$1" "$(first_toolkit_for_arch "$arch")" || echo "$arch"; done
}

diagnose_missing_compiler() {
    if [[ -n $CCBIN ]]; then
        problem "CCBIN is set to '$CCBIN', and there is no such program. Let the build choose:" "$(setting_command CCBIN '')"
    else
        problem 'There is no g++. nvcc compiles only the GPU code, and hands the rest to it:' "$(package_command 'g++ make')"
    fi
}

# Reads COMPILE_ERROR for a fault of the host compiler.
diagnose_host_compiler() {
    local limit
    limit=$(newest_gcc_for "$(toolkit_version "$USED_NVCC")")
    if [[ $COMPILE_ERROR =~ later\ than\ ([0-9]+) ]]; then limit=${BASH_REMATCH[1]}; fi
    if [[ $COMPILE_ERROR == *'unsupported '*' version'* && -n $CCBIN ]]; then
        problem "This toolkit accepts g++ $limit at most ('unsupported GNU version'), and CCBIN is $CCBIN. Let the build choose:" "$(setting_command CCBIN '')"
    elif [[ $COMPILE_ERROR == *'unsupported GNU version'* ]]; then
        problem "This toolkit accepts g++ $limit at most ('unsupported GNU version'). Install that beside your default, and the build will pick it:" "$(package_command "g++-$limit")"
    elif [[ $COMPILE_ERROR == *cc1plus* ]]; then
        problem "gcc is there without its C++ half ('cannot execute cc1plus'):" "$(package_command "g++-$(gcc -dumpversion | cut -d . -f 1)")"
    fi
}

diagnose_compile_error() {
    case $COMPILE_ERROR in
    *'exception specification is incompatible'*)
        problem "The headers of CUDA $(toolkit_version "$USED_NVCC") clash with glibc $GLIBC ('exception specification is incompatible'), which needs CUDA $(first_toolkit_for_glibc "$GLIBC") or later:" \
            "$(other_toolkit_command)"
        ;;
    *'cannot build for'* | *'Unsupported gpu architecture'*)
        problem "ARCH is $ARCH, which this toolkit cannot build for:" "$(setting_command ARCH "$(gpu_arch_names)")"
        ;;
    *'No space left'*) problem "The disk that holds ${TMPDIR:-/tmp} is full:" 'mkdir -p ~/tmp && export TMPDIR=~/tmp' ;;
    *)
        if [[ -n ${NVCC_PREPEND_FLAGS:-}${NVCC_APPEND_FLAGS:-} ]]; then
            problem "nvcc fails with the flags that the environment adds: $COMPILE_ERROR" 'unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS'
        else
            problem "$USED_NVCC cannot compile a small program, so a part of its toolkit is missing or damaged: $COMPILE_ERROR" "$(other_toolkit_command)"
        fi
        ;;
    esac
}
