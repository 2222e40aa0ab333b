#!/usr/bin/env bash
# run.sh BATS FILE...: runs the tests, two groups of files at once, and ends with "N passed, N failed, N skipped".
set -eo pipefail # with -u, bash before 4.4 refuses an empty array

# The tests call make themselves, and must not inherit this run's choices.
unset MAKEFLAGS MAKELEVEL MFLAGS FILE LESSON ARGS BACKEND LESSON_FOLDER

# The second group changes nothing in the build folder that the first uses. Each group has a BATS_RUN_TMPDIR of its own.
bats=$1 first=() second=() alone=()
for file in "${@:2}"; do
    case $(basename -- "$file" .bats) in
    accuracy | break-it | clean | config | docs | doctor | examples | files | install | lessons | matrix-files | new | \
        out | own-file | report | request | rungs | timer | toolchain | verify) second+=("$file") ;;
    gpu) alone+=("$file") ;; # it takes nearly all of the GPU's memory
    *) first+=("$file") ;;
    esac
done

run_files() { (($# == 0)) || "$bats" --tap --timing --print-output-on-failure "$@" </dev/null 2>&1; }

# The second group's output waits for the first's to end. A pipe starts both, since a job started with & ignores Ctrl-C.
run_groups() {
    local status=0
    { run_files "${second[@]}" >"$held"; } | run_files "${first[@]}" || status=$?
    cat "$held"
    run_files "${alone[@]}" || status=$?
    return "$status"
}

# Joins the groups' output into one numbered list.
echo_and_count() {
    local line tests=0 passed=0 failed=0 skipped=0
    while IFS= read -r line; do
        case $line in
        1..*) continue ;;
        'ok '*' # skip'*) skipped=$((skipped + 1)) ;;
        'ok '*) passed=$((passed + 1)) ;;
        'not ok '*) failed=$((failed + 1)) ;;
        esac
        if [[ $line =~ ^(ok|not ok)\ [0-9]+(.*) ]]; then line="${BASH_REMATCH[1]} $((++tests))${BASH_REMATCH[2]}"; fi
        printf '%s\n' "$line"
    done
    echo "1..$tests"
    echo "$passed passed, $failed failed, $skipped skipped"
}

if ((${#first[@]} == 0)); then first=("${second[@]}") second=(); fi # nothing need wait, then
held=$(mktemp)
trap 'rm -f "$held"' EXIT
run_groups | echo_and_count
