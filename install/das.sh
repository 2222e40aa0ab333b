#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR source-path=SCRIPTDIR/lib
# Sets the course up on DAS-5, DAS-6 or any other Slurm cluster, with no root. It finds the GPU nodes, asks one what it
# has, picks a CUDA module to match, and writes config.mk. From then on, in any login, `make all && make run` builds on
# the head node and runs through srun. It shows its plan and asks first. Guide: docs/das.md
#
# Usage: install/das.sh [OPTION...]
#   --dry-run             show the plan; submit nothing and change nothing
#   --yes                 do not ask
#   --toolkit X.Y         this CUDA version, not the best fit
#   --constraint FEATURE  this kind of GPU node, such as TitanX or A4000
#   --partition NAME      this partition
#   --account NAME        charge the jobs to this account
#   --wait SECONDS        how long a job may wait for a node (default 300)
#   --uninstall           take this script's lines out of config.mk
#   --help
source "$(dirname -- "${BASH_SOURCE[0]}")/lib/all.sh"
source "$LIB/cluster.sh"

# Sets SRUN to the command that starts a program on a GPU node. It must work in a login that has loaded no module.
choose_nodes() {
    local kinds feature gres partition limit words=()
    kinds=$(list_gpu_kinds)
    if [[ -z $kinds ]]; then
        stop 3 "Slurm has no GPU node in service${OPTION[constraint]:+ with the feature ${OPTION[constraint]}}${OPTION[partition]:+ in the partition ${OPTION[partition]}}. To see what it has:" \
            "sinfo -o '%P %f %G %t %D'"
    fi
    echo 'GPU nodes:'
    awk -F '|' '{ printf "    %-16s partition %-12s %d of %d free\n", $1 != "" ? $1 : $2, $3, $5, $6 }' <<<"$kinds"
    IFS='|' read -r feature gres partition limit _ <<<"$kinds"
    [[ -z ${SLURM_CONF:-} ]] || words=(env "SLURM_CONF=$SLURM_CONF")
    words+=("$(type -p srun)" -N 1)
    [[ -z $feature ]] || words+=(-C "$feature")
    words+=("--gres=$gres" -t "$(job_minutes "$limit")")
    [[ $partition == *'*' ]] || words+=(-p "$partition")
    if given account; then words+=(-A "${OPTION[account]}"); fi
    SRUN=$(shell_words "${words[@]}")
}

# Sets TOOLKITS to lines of "VERSION<tab>NVCC<tab>ORIGIN".
find_toolkits() {
    local name nvcc version
    TOOLKITS=$({
        for name in $(modules_named '(^|/)(cuda[-0-9.]*(/toolkit)?|cuda-?toolkit|nvhpc)(/[^/a-z][^/]*)?$'); do
            if nvcc=$(program_of_module "$name" nvcc); then printf '%s\tmodule %s\n' "$nvcc" "$name"; fi
        done
        { find_nvcc || true; list_nvccs; } | sed 's/.*/&\t&/'
    } | while IFS=$'\t' read -r nvcc name; do
        if version=$(nvcc_version "$nvcc" 2>/dev/null | grep .); then printf '%s\t%s\t%s\n' "$version" "$nvcc" "$name"; fi
    done | awk -F '\t' '!seen[$2]++' | sort -s -k 1,1V)
    echo 'Toolkits:'
    awk -F '\t' '{ print $1 == "" ? "    none" : sprintf("    CUDA %-5s %s", $1, $3) }' <<<"$TOOLKITS"
    if given toolkit && ! cut -f 1 <<<"$TOOLKITS" | grep -Fx "${OPTION[toolkit]}" >/dev/null; then
        stop 2 "No module has CUDA ${OPTION[toolkit]}. Choose one of the above, or get it from conda-forge first:" \
            "$(in_checkout install/conda.sh) --toolkit ${OPTION[toolkit]}"
    fi
}

ask_a_node() {
    make_scratch "$ROOT" # the nodes see the checkout, but not this machine's /tmp
    build_driver_probe || stop 1 'There is no working C compiler on PATH. Load one, then run this again:' 'module load gcc'
    LAUNCH="$SRUN -t 1" run_driver_probe ||
        stop 1 "The job did not run: $PROBE_OUTPUT"$'\n'"If the nodes are busy, pass a longer --wait or another --constraint. Some sites want --account or --partition."
    believe_driver_probe || stop 3 "The job ran, but CUDA found no GPU on its node. Try another --constraint, or tell the site:"$'\n'"$PROBE_OUTPUT"
    echo "$GPU_NAMES, $(gpu_arch_names), with a driver for CUDA up to $DRIVER_CUDA"
}

# Prints the host compilers to try, the system's own first. CentOS 7's is left out: it is older than C++14.
host_compilers() {
    local name compiler
    {
        type -ap g++ | tac
        [[ -z $CCBIN ]] || type -p -- "$CCBIN"
        list_numbered_compilers | while read -r name; do type -p "$name"; done
        for name in $(modules_named '(^|/)(gcc|gnu)[0-9]*/[0-9]'); do program_of_module "$name" g++; done
    } | while IFS= read -r compiler; do
        if [[ $("$compiler" -dumpversion 2>/dev/null) =~ ^([6-9]|[1-9][0-9]) ]]; then echo "$compiler"; fi
    done
}

# try_toolkit NVCC: sets SETTINGS if it compiles with some host compiler. Both are named by their full paths, and tried
# without any module's libraries, because a later login may have loaded no module, or others.
try_toolkit() {
    local compiler
    while IFS= read -r compiler; do
        if CCBIN=$compiler LD_LIBRARY_PATH='' build_kernel "$1"; then
            SETTINGS=("NVCC=$1" "CCBIN=$compiler" "ARCH=$(gpu_arch_names)" "LAUNCH=$SRUN")
            return
        fi
    done <<<"$COMPILERS"
    return 1
}

choose_toolkit() {
    local from_conda advice='Try another kind of node, with --constraint.' toolkit version nvcc origin failures=''
    from_conda=$(rank_toolkits 12.{0,1,2,4,6,8,9} 13.{0,1,2} | sed -n 1p)
    [[ -z $from_conda ]] || advice="conda-forge has others: run $(in_checkout install/conda.sh) --toolkit $from_conda, then this again."
    allow_for_old_driver
    # shellcheck disable=SC2046  # a list of versions
    shortlist_toolkits "this cluster's modules" "$advice" $(cut -f 1 <<<"$TOOLKITS")
    COMPILERS=$(host_compilers) || true
    [[ -n $COMPILERS ]] || stop 1 "There is no g++ 6 or later, on PATH or in a module. $advice"
    for toolkit in $SHORTLIST; do
        while IFS=$'\t' read -r version nvcc origin; do
            [[ $version == "$toolkit" ]] || continue
            if try_toolkit "$nvcc"; then
                echo "CUDA $version, from $origin"
                if older "$version" 11.8; then note "the lessons are tested from CUDA 11.8 on, and some may not build with $version."; fi
                note_if_newer_than_driver "$version"
                return
            fi
            failures+=$'\n'"  $origin: $COMPILE_ERROR"
        done <<<"$TOOLKITS"
    done
    stop 1 "No toolkit compiles here.$failures"$'\n'"$advice"
}

write_settings() {
    local setting
    write_config "${SETTINGS[@]}"
    for setting in "${SETTINGS[@]}"; do
        if [[ -n ${setting#*=} ]]; then config_line "$setting"; fi
    done
    note_overrides "${SETTINGS[@]}"
}

read_installer_options constraint:,partition:,account:,wait: "$@"
option_must_match wait '[1-9][0-9]{0,5}' 'a number of seconds'
option_must_match constraint '[A-Za-z0-9_.:=+-]+' "one of sinfo's features, such as TitanX"
if given uninstall; then
    plan_config_removal
    carry_out_uninstall
fi
need_settings
need_space "$ROOT" 200 'The lessons are built here. Make room, or move the checkout (on DAS, to /var/scratch).'
start_modules
find_slurm
choose_nodes
find_toolkits
plan "Ask a node what GPU and driver it has, in a job of a few seconds"$'\n'"$SRUN" ask_a_node
plan 'Pick a toolkit that suits them, by compiling one small file here' choose_toolkit
plan 'Write NVCC, CCBIN, ARCH and LAUNCH to config.mk, keeping your own lines' write_settings
carry_out_plan
end_if_dry_run 'compile a kernel here and run it on a node'
finish_with_doctor
