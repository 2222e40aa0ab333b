# shellcheck shell=bash source-path=SCRIPTDIR
# What every script in install/ shares: options, errors, a scratch folder, and the plan that is shown before any change.

set -eo pipefail
# Before 4.4, which old clusters predate, bash calls an empty array unset.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then set -u; fi
export LC_ALL=C # other programs' output is parsed here

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
SCRIPT=install/${0##*/}
source "$ROOT/common/toolchain.sh"

declare -A OPTION=()
PLAN_TEXTS=()
PLAN_COMMANDS=()
SCRATCH_FOLDERS=()
CURRENT_STEP=''
CAUSE=''
FIX=''

note() { printf 'Note: %s\n' "$*"; }
indent() { sed 's/^/    /'; }

# stop STATUS CAUSE [COMMAND]: ends the script. 1 is a failure, 2 bad usage, 3 no usable GPU.
stop() {
    printf '%s: %s\n' "$SCRIPT" "$2" >&2
    if [[ -n ${3:-} ]]; then indent <<<"$3" >&2; fi
    exit "$1"
}

# problem CAUSE COMMAND: records a fault and its fix. Only the first is kept, since later ones tend to follow from it.
problem() {
    PROBLEMS=$((${PROBLEMS:-0} + 1))
    if [[ -z $CAUSE ]]; then CAUSE=$1 FIX=$2; fi
}
stop_on_problem() { [[ -z $CAUSE ]] || stop "$1" "$CAUSE" "$FIX"; }

# shell_words WORD...: prints them so that a shell reads them back unchanged.
shell_words() {
    local words
    printf -v words '%q ' "$@"
    printf '%s\n' "${words% }"
}

# in_checkout PATH: prints a file of the checkout in a form that can be pasted from the current folder.
in_checkout() { if [[ $PWD -ef $ROOT ]]; then echo "$1"; else shell_words "$ROOT/$1"; fi; }

# path_command FOLDER: prints the command that puts it first on PATH.
path_command() { echo "export PATH=$(shell_words "$1"):\$PATH"; }

# read_options NAMES ARG...: fills OPTION. NAMES is as for getopt --long. The help is the script's opening comment.
read_options() {
    local names=help${1:+,$1} words
    shift
    words=$(getopt --name "$SCRIPT" --options h --long "$names" -- "$@") || stop 2 'See the options with:' "$SCRIPT --help"
    eval "set -- $words"
    while [[ $1 != -- ]]; do
        if [[ $1 == -h || $1 == --help ]]; then
            sed -n '1d; /^# shellcheck/d; /^#/!q; s/^# \?//p' "$0"
            exit 0
        elif [[ ,$names, == *,"${1#--}":,* ]]; then
            [[ -n $2 ]] || stop 2 "$1 needs a value. See:" "$SCRIPT --help"
            OPTION[${1#--}]=$2
            shift
        else
            OPTION[${1#--}]=yes
        fi
        shift
    done
    (($# == 1)) || stop 2 "'$2' is not an option. See:" "$SCRIPT --help"
}

given() { [[ -n ${OPTION[$1]:-} ]]; }

# option_must_match NAME PATTERN WHAT: refuses a value of the wrong form.
option_must_match() {
    if given "$1" && [[ ! ${OPTION[$1]} =~ ^($2)$ ]]; then stop 2 "--$1 takes $3, not '${OPTION[$1]}'."; fi
}

# read_installer_options EXTRA_NAMES ARG...
read_installer_options() {
    read_options "dry-run,yes,toolkit:,uninstall${1:+,$1}" "${@:2}"
    option_must_match toolkit '[1-9][0-9]?\.(0|[1-9][0-9]?)' 'a CUDA version such as 12.9'
}

# make_scratch PARENT: sets SCRATCH to a new folder that goes when the script ends.
make_scratch() {
    SCRATCH=$(mktemp -d "$1/.cuda-course.XXXXXX") || stop 1 "Cannot write to $1. Is the disk full?"
    SCRATCH=$(realpath -- "$SCRATCH")
    SCRATCH_FOLDERS+=("$SCRATCH")
}

clean_up() {
    rm -rf -- "${SCRATCH_FOLDERS[@]}"
    if [[ -n $CURRENT_STEP ]]; then
        printf '%s: Stopped at: %s\nRunning it again is safe, and carries on from here.\n' "$SCRIPT" "$CURRENT_STEP" >&2
    fi
}
trap clean_up EXIT

# need_space FOLDER MEGABYTES ADVICE: stops unless FOLDER, which need not exist yet, has that much room.
need_space() {
    local folder=$1 free
    while [[ ! -d $folder ]]; do folder=$(dirname -- "$folder"); done
    free=$(df -Pk -- "$folder" | awk 'NR == 2 { print int($4 / 1024) }')
    ((free >= $2)) || stop 1 "Not enough disk space in $folder: $2 MB needed, $free MB free. $3"
}

# plan TEXT COMMAND...: adds a step. Nothing runs before carry_out_plan.
plan() {
    PLAN_TEXTS+=("$1")
    PLAN_COMMANDS+=("$(shell_words "${@:2}")")
}

plan_is_empty() { ((${#PLAN_TEXTS[@]} == 0)); }

confirm() {
    local answer=''
    given yes && return
    printf 'Go ahead? [y/N] '
    read -r answer || echo
    [[ ${answer,,} == y || ${answer,,} == yes ]] || stop 1 'Nothing in this plan was done. Answer y, or pass --yes, to go ahead.'
}

# Shows the steps, asks, and runs them. A dry run only shows them.
carry_out_plan() {
    local step
    plan_is_empty && return
    printf '\nPlan:\n'
    for step in "${!PLAN_TEXTS[@]}"; do
        printf '%3d. %s\n' $((step + 1)) "${PLAN_TEXTS[step]//$'\n'/$'\n'       }"
    done
    echo
    if ! given dry-run; then
        confirm
        for step in "${!PLAN_TEXTS[@]}"; do
            CURRENT_STEP=${PLAN_TEXTS[step]%%$'\n'*}
            printf '\n==> %s\n' "$CURRENT_STEP"
            eval "${PLAN_COMMANDS[step]}"
        done
    fi
    CURRENT_STEP='' PLAN_TEXTS=() PLAN_COMMANDS=()
}

# end_if_dry_run WHAT_FOLLOWS
end_if_dry_run() {
    given dry-run || return 0
    echo "Dry run: nothing was changed.${1:+ A real run would then $1.}"
    exit 0
}

# Ends an --uninstall, whose steps have been planned.
carry_out_uninstall() {
    if plan_is_empty; then
        echo "Nothing to remove: $SCRIPT has added nothing here."
        exit 0
    fi
    carry_out_plan
    end_if_dry_run ''
    echo 'Removed.'
    exit 0
}

# need_trusted_url NAME URL: what comes from there gets run or trusted, so it must come over TLS or from this machine.
need_trusted_url() {
    [[ $2 =~ ^(https://|http://127\.0\.0\.1(:[0-9]+)?(/|$)|file:///) ]] || stop 2 "$1 must start with https://, and '$2' does not."
}
