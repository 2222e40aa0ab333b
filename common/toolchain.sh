#!/usr/bin/env bash
# The one toolchain lookup: which nvcc, which host compiler, which GPUs. Source it for the functions, or run
#
#   toolchain.sh DIR [FLAG...]
#
# to survey this machine for the build. That reads NVCC, CCBIN, ARCH and LAUNCH from the environment and prints "gpu"
# (nvcc works and a GPU is usable), "nvcc" (it can only build) or "none". It leaves in DIR:
#   nvcc               a script that calls the chosen nvcc with its flags, rewritten only when they change
#   no-gpu.txt         why no GPU is usable
#   no-gpu-brief.txt   the same in one line, for a command that goes on without one. An idle card keeps its banner

TOOLCHAIN_DIR=$(dirname -- "${BASH_SOURCE[0]}")
# Tests point this at a made-up machine's /sys, /proc, /etc and /usr.
SYSROOT=${COURSE_SYSROOT:-}

# Prints every nvcc on this machine, in order of preference.
list_nvccs() {
    local candidate
    {
        type -ap nvcc || true
        printf '%s/bin/nvcc\n' ${CUDA_HOME:+"$CUDA_HOME"} ${CUDA_PATH:+"$CUDA_PATH"} "$SYSROOT"/{usr/local,opt}/cuda
        printf '%s\n' "$SYSROOT"/usr/local/cuda-*/bin/nvcc | sort -rV
    } | while IFS= read -r candidate; do
        if [[ -x $candidate ]]; then printf '%s\t%s\n' "$(realpath -- "$candidate")" "$candidate"; fi
    done | awk -F '\t' '!seen[$1]++ { print $2 }'
}

# Prints the nvcc that the build uses: $NVCC if that is set, and never another in its place.
find_nvcc() {
    if [[ -n ${NVCC:-} ]]; then type -p -- "$NVCC"; else list_nvccs | sed -n 1p | grep .; fi
}

# nvcc_version NVCC: prints its release, such as 13.0.
nvcc_version() { "$1" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# find_cuda_tool NAME: prints the path of a toolkit program, preferring the one beside nvcc.
find_cuda_tool() { PATH=$(dirname -- "$(find_nvcc || echo /nowhere/nvcc)"):$PATH type -p -- "$1"; }

# list_nvidia_devices CLASS: prints the /sys folder of each in that PCI class, whether or not a driver serves it.
list_nvidia_devices() {
    local device
    for device in "$SYSROOT"/sys/bus/pci/devices/*; do
        if grep -qsx 0x10de "$device/vendor" && grep -qs "^0x$1" "$device/class"; then echo "$device"; fi
    done
}

# The class leaves out a card's sound chip.
list_nvidia_cards() { list_nvidia_devices '030[02]'; }

# WSL shows no PCI card, only the Windows driver's files.
has_nvidia_card() { [[ -e $SYSROOT/usr/lib/wsl/lib/nvidia-smi || -n $(list_nvidia_cards) ]]; }

# Prints the g++-N on PATH, newest first.
list_numbered_compilers() { compgen -c g++- | grep -x 'g++-[0-9]*' | sort -urV; }

# compile_with_accepted_host NVCC ARG...: compiles, trying older g++ releases for as long as nvcc calls them too new.
# Prints the host compiler that worked (nothing for the default), or the first error on stderr.
compile_with_accepted_host() {
    local nvcc=$1 host error first_error='' hosts=("${CCBIN:-}")
    shift
    [[ -n ${CCBIN:-} ]] || mapfile -t -O 1 hosts < <(list_numbered_compilers)
    for host in "${hosts[@]}"; do
        if error=$("$nvcc" ${host:+-ccbin "$host"} "$@" 2>&1); then
            echo "$host"
            return
        fi
        first_error=${first_error:-$error}
        [[ $error == *"unsupported GNU version"* ]] || break
    done
    grep -m 1 -i 'error\|fatal' <<<"$first_error" >&2 || head -n 1 <<<"$first_error" >&2
    return 1
}

# arch_flags NVCC ARCH...: prints the flags that build machine code for each GPU, such as sm_86, one flag a line.
# A GPU that this nvcc has never heard of gets PTX for the nearest older one, which the driver translates.
arch_flags() {
    local nvcc=$1 arch number nearest known
    shift
    known=$("$nvcc" --list-gpu-arch | sed 's/compute_//' | sort -n)
    for arch; do
        number=${arch#sm_}
        nearest=$(awk -v gpu="${number%[af]}" '$1 <= gpu + 0 { best = $1 } END { print best }' <<<"$known")
        if [[ -z $nearest ]]; then
            echo "CUDA $(nvcc_version "$nvcc") cannot build for $arch: its oldest target is sm_${known%%$'\n'*}." \
                "Install an older toolkit; CUDA 12.9 covers sm_50 to sm_121." >&2
            return 1
        elif [[ $nearest != "${number%[af]}" ]]; then
            echo "-gencode=arch=compute_$nearest,code=compute_$nearest"
        else
            # Hopper's wgmma instructions need the "a" target, which CUDA 12 introduced.
            [[ $number == 90 && $(nvcc_version "$nvcc") != 11.* ]] && number=90a
            echo "-gencode=arch=compute_$number,code=sm_$number"
        fi
    done
}

# replace_if_changed FILE: writes stdin there, but keeps the old date if nothing changed, so that make stays idle.
replace_if_changed() {
    cat >"$1.$$"
    if cmp -s "$1.$$" "$1"; then rm "$1.$$"; else mv "$1.$$" "$1"; fi
}

# build_probe NVCC DIR: builds DIR/probe unless it is current, and prints the host compiler that nvcc accepted.
build_probe() {
    local nvcc=$1 dir=$2 key host
    key=$({ echo "$nvcc ${CCBIN:-}"; "$nvcc" --version; g++ --version; cat "$TOOLCHAIN_DIR"/{probe.cu,errors.h,gpu.h}; } 2>&1 | cksum)
    if [[ ! -x $dir/probe || $(head -n 1 "$dir/probe.key" 2>&1) != "$key" ]]; then
        host=$(compile_with_accepted_host "$nvcc" -Wno-deprecated-gpu-targets "$TOOLCHAIN_DIR/probe.cu" -o "$dir/probe.$$") || return
        mv "$dir/probe.$$" "$dir/probe"
        printf '%s\n' "$key" "$host" | replace_if_changed "$dir/probe.key"
    fi
    sed -n 2p "$dir/probe.key"
}

# survey DIR FLAG...: see the top of this file. Says on stderr why no GPU is usable.
survey() {
    local dir=$1 verdict=gpu nvcc host archs=${ARCH:-} flags=''
    shift
    if ! nvcc=$(find_nvcc); then
        echo "${NVCC:-nvcc}, the CUDA compiler, was not found. install/setup.sh installs it." >&2
        echo none
        return
    fi
    if ! host=$(build_probe "$nvcc" "$dir"); then
        echo "So $nvcc cannot compile a program here." >&2
        echo none
        return
    fi
    # With LAUNCH the programs run on another machine, so this one's GPUs say nothing.
    if [[ -z ${LAUNCH:-} ]]; then
        local present
        present=$("$dir/probe") || verdict=nvcc
        archs=${archs:-$(sort -u <<<"$present")}
    fi
    # shellcheck disable=SC2086 # a list of words
    if ! flags=$(arch_flags "$nvcc" $archs); then
        echo none
        return
    fi
    {
        printf '#!/usr/bin/env bash\n# CUDA %s, as common/toolchain.sh found it.\nexec' "$(nvcc_version "$nvcc")"
        # shellcheck disable=SC2086 # a list of words
        printf ' %q' "$nvcc" ${host:+-ccbin "$host"} -Wno-deprecated-gpu-targets $flags "$@"
        # shellcheck disable=SC2016 # for the script to expand
        echo ' "$@"'
    } | replace_if_changed "$dir/nvcc"
    chmod +x "$dir/nvcc"
    echo "$verdict"
}

# explain_no_gpu full|brief REASON: what the learner reads. A card that sits idle deserves a banner.
explain_no_gpu() {
    if has_nvidia_card; then
        echo '=================================================================================='
        echo 'THIS MACHINE HAS AN NVIDIA GPU, BUT CUDA CANNOT USE IT.'
        echo "$2"
        echo "Run 'make doctor' for the cause and its fix."
        echo '=================================================================================='
    elif [[ -n ${LAUNCH:-} ]]; then
        echo "No usable GPU: ${2//$'\n'/ }" # the card is in another machine, so its absence here is not the cause
    else
        echo "No usable GPU: this machine shows no NVIDIA card. If it has one, run 'make doctor'."
        [[ $1 == brief ]] || echo "$2"
    fi
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    set -uo pipefail
    mkdir -p "$1"
    { reason=$(survey "$@" 2>&1 >&3); } 3>&1
    explain_no_gpu full "$reason" | replace_if_changed "$1/no-gpu.txt"
    explain_no_gpu brief "$reason" | replace_if_changed "$1/no-gpu-brief.txt"
fi
