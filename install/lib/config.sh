# shellcheck shell=bash
# Reading and writing config.mk, which belongs to the user (docs/config.md).
#
# A line that a script writes goes at the top, under a comment that holds its checksum. While the two agree the line
# is the script's, to replace or remove. Every other line is the user's: it is kept, and being lower down, it wins.

CONFIG=$ROOT/config.mk
CONFIG_MARK='^# From (install/[a-z]+\.sh) \(([0-9]+)\)\. '

checksum() { cksum <<<"$1" | cut -d ' ' -f 1; }

# matches_checksum LINE SUM: blanks at the end, and a Windows line end, are an editor's doing and not an edit.
matches_checksum() { [[ $2 == "$(checksum "$1")" || $2 == "$(checksum "${1%"${1##*[![:space:]]}"}")" ]]; }

# Sets NVCC, CCBIN, ARCH, LAUNCH and BACKEND as the build sees them, by asking make. Fails with SETTINGS_ERROR set.
load_settings() {
    # shellcheck disable=SC2016  # make expands these
    local rule='settings: ; @printf "%s\n" $(foreach name,NVCC CCBIN ARCH LAUNCH BACKEND,$(call quote,$(name)=$($(name))))'
    local output line
    : "${NVCC:=}" "${CCBIN:=}" "${LAUNCH:=}" "${BACKEND:=}" "${ARCH:=}"
    have make || return 0
    if ! output=$(make -s --no-print-directory -C "$ROOT" -f common/settings.mk -f <(echo "$rule") settings 2>&1); then
        SETTINGS_ERROR=$(grep -m 1 -F '***' <<<"$output" || echo "$output")
        return 1
    fi
    while IFS= read -r line; do
        if [[ $line =~ ^(NVCC|CCBIN|ARCH|LAUNCH|BACKEND)=(.*) ]]; then printf -v "${BASH_REMATCH[1]}" %s "${BASH_REMATCH[2]}"; fi
    done <<<"$output"
}

need_settings() { load_settings || stop 1 "make cannot read config.mk: $SETTINGS_ERROR. Mend that, then run this again."; }

# config_without NAME...: prints config.mk, less this script's lines and any script's lines for those variables.
config_without() {
    local lines=() line index
    if [[ -e $CONFIG ]]; then mapfile -t lines <"$CONFIG"; fi
    # make skips a byte order mark only at the very top, where a script's lines go.
    if ((${#lines[@]})); then lines[0]=${lines[0]#$'\xef\xbb\xbf'}; fi
    for ((index = 0; index < ${#lines[@]}; index++)); do
        line=${lines[index + 1]:-}
        if [[ ${lines[index]} =~ $CONFIG_MARK ]] && matches_checksum "$line" "${BASH_REMATCH[2]}" &&
            [[ ${BASH_REMATCH[1]} == "$SCRIPT" || " $* " == *" ${line%% *} "* ]]; then
            index=$((index + 1))
        else
            printf '%s\n' "${lines[index]}"
        fi
    done
}

# config_line NAME=VALUE: as make must read it.
config_line() {
    local value=${1#*=}
    value=${value//\$/\$\$}
    printf '%s = %s\n' "${1%%=*}" "${value//\#/\\#}"
}

# config_with NAME=VALUE...: prints config.mk as it would be with these as this script's lines. An empty value adds none.
config_with() {
    local setting line
    for setting; do
        [[ -n ${setting#*=} ]] || continue
        line=$(config_line "$setting")
        printf '# From %s (%s). Edit the next line and it is yours to keep.\n%s\n' "$SCRIPT" "$(checksum "$line")" "$line"
    done
    config_without "${@%%=*}"
}

# write_config NAME=VALUE...: replaces the file in one step, so that an interruption loses nothing.
write_config() {
    local target draft
    target=$(readlink -f -- "$CONFIG")
    draft=$target.draft.$$
    if [[ -e $target ]]; then
        cp -p -- "$target" "$draft"
    else
        touch -- "$draft"
        if ((EUID == 0)); then chown --reference="$ROOT" -- "$draft"; fi # under sudo, it is still the user's file
    fi
    config_with "$@" >"$draft"
    mv -- "$draft" "$target"
}

config_would_change() { [[ $(config_with "$@") != "$(cat -- "$CONFIG" 2>/dev/null)" ]]; }

plan_config_removal() {
    if config_would_change; then plan "Take this script's lines out of config.mk; yours stay" write_config; fi
}

# plan_config NAME=VALUE...
plan_config() {
    local setting text='Write to config.mk, keeping your own lines'
    config_would_change "$@" || return 0
    for setting; do
        if [[ -n ${setting#*=} ]]; then text+=$'\n'$(config_line "$setting"); fi
    done
    plan "$text" write_config "$@"
}

# note_overrides NAME=VALUE...: says where the user's own lines give the build something else.
note_overrides() {
    local setting name
    need_settings
    for setting; do
        name=${setting%%=*}
        if [[ -n ${setting#*=} && -n ${!name} && ${!name} != "${setting#*=}" ]]; then
            note "your own line in config.mk sets $name to '${!name}', and it wins. Delete it to use '${setting#*=}'."
        fi
    done
}
