#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR source-path=SCRIPTDIR/lib
# Installs nvcc from conda-forge into a folder of your own, and points config.mk at it. It needs no root and no conda,
# and works on any Linux; the driver must be there already. It shows its plan and asks first. Guide: docs/conda.md
# To make the plan it runs micromamba. If none is on PATH, it first fetches one into a temporary folder, in a dry run too.
#
# Usage: install/conda.sh [OPTION...]
#   --dry-run      show the plan and change nothing
#   --yes          do not ask
#   --toolkit X.Y  this CUDA version, not the best fit
#   --prefix DIR   install under DIR (default ~/.local/share/cuda-course)
#   --libraries    also cuBLAS, CUB and NVRTC, for make bench and the NVRTC example
#   --uninstall    remove what this script added under the prefix, and nothing else
#   --help
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/all.sh"

MICROMAMBA_URL=${MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0}
# Beside each folder that this script made is a file with this ending. It lists the packages once they are all in.
MARK=.from-conda-sh
PLATFORM=linux-$(uname -m | sed s/x86_64/64/) # as conda spells it

# Without one on PATH, a micromamba is fetched for this run only.
find_micromamba() {
    local url=$MICROMAMBA_URL/micromamba-$PLATFORM
    MICROMAMBA=$(type -p micromamba) && return
    need_trusted_url MICROMAMBA_URL "$MICROMAMBA_URL"
    type -p curl >/dev/null || stop 1 "curl is needed to fetch micromamba. Install either of them, and run this again."
    MICROMAMBA=$SCRATCH/micromamba
    echo "Fetching $url into a temporary folder, to make the plan..."
    curl --fail --silent --show-error --location --retry 2 --output "$MICROMAMBA" "$url" \
        --output "$MICROMAMBA.sha256" "$url.sha256" ||
        stop 1 "Cannot download $url with curl. Check the network, or put a micromamba on PATH."
    [[ $(sha256sum <"$MICROMAMBA" | cut -c 1-64) == "$(cut -c 1-64 "$MICROMAMBA.sha256")" ]] ||
        stop 1 "$url does not match its checksum, so it was not run. Try again."
    chmod +x "$MICROMAMBA"
}

# mamba COMMAND ARG...: with its caches and its list of environments in MAMBA_HOME, so that yours are not touched.
# Your .condarc still counts, for its proxy or mirror.
mamba() {
    local settings=()
    if [[ -f ~/.condarc ]]; then settings=(--rc-file ~/.condarc); fi
    HOME=$MAMBA_HOME XDG_CACHE_HOME=$MAMBA_HOME CONDA_PKGS_DIRS=$MAMBA_HOME/pkgs "$MICROMAMBA" "$1" "${settings[@]}" \
        --root-prefix "$MAMBA_HOME" --override-channels --channel conda-forge "${@:2}" </dev/null
}

offered_toolkits() {
    mamba search --json cuda-nvcc-impl 2>"$SCRATCH/error" | sed -nE 's/^ *"version": "([0-9]+\.[0-9]+)\..*/\1/p' | sort -uV | grep . ||
        stop 1 "Cannot read conda-forge's list of packages. Check the network or proxy, then run this again."$'\n'"$(tail -n 3 "$SCRATCH/error")"
}

system_compiler_suits() {
    local HOST_GCCS GLIBC
    have g++ || return
    HOST_GCCS=$(g++ -dumpversion | cut -d . -f 1)
    GLIBC=$(glibc_version)
    ((HOST_GCCS >= 6)) && ! misfit "$1" >/dev/null # C++14 is the default from g++ 6
}

# choose_packages TOOLKIT: sets PACKAGES, FOLDER, SETTINGS and MEGABYTES.
choose_packages() {
    FOLDER=$PREFIX/cuda-$1
    PACKAGES=(cuda-nvcc-impl "cuda-version=$1")
    SETTINGS=("NVCC=$FOLDER/bin/nvcc")
    MEGABYTES=700
    # conda-forge's g++ comes with an older C library's headers, so it also cures the clash with a new glibc.
    if ! system_compiler_suits "$1"; then
        PACKAGES+=("gxx=$(newest_gcc_for "$1")" "sysroot_$PLATFORM<2.41")
        SETTINGS+=("CCBIN=$FOLDER/bin/g++")
        MEGABYTES=$((MEGABYTES + 1500))
    fi
    have make || PACKAGES+=(make)
    if given libraries; then
        PACKAGES+=(libcublas-dev cuda-cccl cuda-nvrtc-dev cuda-driver-dev)
        MEGABYTES=$((MEGABYTES + 2000))
    fi
}

is_complete() {
    local package
    [[ -x $FOLDER/bin/nvcc ]] || return
    for package in "${PACKAGES[@]}"; do grep -qsFx -- "$package" "$FOLDER$MARK" || return; done
}

# Takes an installed toolkit that fits, which needs no network. Sets TOOLKIT.
choose_installed() {
    local installed
    installed=$(printf '%s\n' "$PREFIX"/cuda-*"$MARK" | sed -nE "s/.*\/cuda-([0-9]+\.[0-9]+)$MARK\$/\1/p")
    # shellcheck disable=SC2086  # a list of versions
    for TOOLKIT in $(rank_toolkits $installed); do
        choose_packages "$TOOLKIT"
        if [[ $TOOLKIT == "${OPTION[toolkit]:-$TOOLKIT}" ]] && is_complete; then return; fi
    done
    return 1
}

# Takes the best toolkit that can be had whole: a new release's packages do not all appear at once. Sets TOOLKIT.
choose_offered() {
    local offered
    offered=$(offered_toolkits)
    # shellcheck disable=SC2086  # a list of versions
    shortlist_toolkits conda-forge 'If the driver is what holds them back, it must be updated, which takes root.' $offered
    for TOOLKIT in $SHORTLIST; do
        choose_packages "$TOOLKIT"
        if mamba create --dry-run --yes --prefix "$SCRATCH/trial" "${PACKAGES[@]}" &>"$SCRATCH/error"; then return; fi
    done
    stop 1 "conda-forge cannot supply ${PACKAGES[*]}. Try another --toolkit. micromamba said:"$'\n'"$(tail -n 12 "$SCRATCH/error")"
}

create_environment() {
    local command=create
    if [[ -s $FOLDER$MARK && -x $FOLDER/bin/nvcc ]]; then
        command=install
    else
        mkdir -p -- "$PREFIX"
        : >"$FOLDER$MARK"
        rm -rf -- "$FOLDER" # what an interruption left
    fi
    # Downloads are unpacked on the same disk, where they can be linked into place.
    make_scratch "$PREFIX"
    MAMBA_HOME=$SCRATCH mamba "$command" --quiet --yes --prefix "$FOLDER" "${PACKAGES[@]}"
    printf '%s\n' "${PACKAGES[@]}" >>"$FOLDER$MARK"
}

plan_environment() {
    find_micromamba
    MAMBA_HOME=$SCRATCH/mamba
    echo 'Reading conda-forge...'
    choose_offered
    [[ ! -e $FOLDER || -e $FOLDER$MARK ]] || stop 1 "$FOLDER exists, and this script did not make it. Choose another --prefix."
    need_space "$FOLDER" "$MEGABYTES" 'Make room, or choose a larger disk with --prefix.'
    plan "Install CUDA $TOOLKIT from conda-forge into $FOLDER"$'\n'"${PACKAGES[*]}" create_environment
}

remove_environment() {
    rm -rf -- "$1"
    rm -- "$1$MARK"
    rmdir --ignore-fail-on-non-empty -- "$PREFIX"
}

uninstall() {
    local mark
    for mark in "$PREFIX"/cuda-*"$MARK"; do
        if [[ -f $mark ]]; then plan "Delete ${mark%"$MARK"}" remove_environment "${mark%"$MARK"}"; fi
    done
    if grep -qsF -- "= $PREFIX/cuda-" "$CONFIG"; then plan_config_removal; fi
    carry_out_uninstall
}

read_installer_options prefix:,libraries "$@"
PREFIX=$(realpath -ms -- "${OPTION[prefix]:-${XDG_DATA_HOME:-$HOME/.local/share}/cuda-course}")
if given uninstall; then uninstall; fi
# nvcc pastes its own path into shell commands, unquoted.
[[ ! $PREFIX =~ [][:space:]\"\'\`\$\\\&\;\|\<\>\(\)\#*?:[] ]] ||
    stop 2 "nvcc cannot run from a path with spaces or shell characters, as '$PREFIX' has. Choose another with --prefix."
make_scratch "${TMPDIR:-/tmp}"
need_settings
survey_gpu
show_machine
if is_cluster && [[ -z $GPU_NAMES ]] && ! given toolkit; then
    stop 2 "The GPUs are on other nodes, so the toolkit cannot be chosen from here. Pass --toolkit X.Y; to learn which:" "$(in_checkout install/das.sh)"
fi
if choose_installed; then echo "Toolkit: CUDA $TOOLKIT is installed in $FOLDER"; else plan_environment; fi
note_if_newer_than_driver "$TOOLKIT"
plan_config "${SETTINGS[@]}"
carry_out_plan
end_if_dry_run 'compile and run a kernel'

note_overrides "${SETTINGS[@]}"
if have make && have g++; then
    echo "make finds nvcc through config.mk. To type nvcc yourself: $(path_command "$FOLDER/bin")"
else
    echo "This machine lacks make or g++, so type this, and add it to ~/.bashrc: $(path_command "$FOLDER/bin")"
    PATH=$FOLDER/bin:$PATH
fi
if [[ -n $GPU_NAMES$LAUNCH ]] || is_wsl; then
    finish_with_doctor
else
    finish_without_gpu "$FOLDER/bin/nvcc"
    if is_cluster; then echo "To run on the cluster's GPUs: $(in_checkout install/das.sh)"; fi
fi
