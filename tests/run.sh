#!/usr/bin/env bash
# run.sh BATS FILE...: runs the tests, and ends with "N passed, N failed, N skipped".
set -euo pipefail

# The tests call make themselves, and must not inherit this run's choices.
unset MAKEFLAGS MAKELEVEL MFLAGS FILE LESSON ARGS BACKEND LESSON_FOLDER

echo_and_count() {
    local line passed=0 failed=0 skipped=0
    while IFS= read -r line; do
        printf '%s\n' "$line"
        case $line in
        'ok '*' # skip'*) skipped=$((skipped + 1)) ;;
        'ok '*) passed=$((passed + 1)) ;;
        'not ok '*) failed=$((failed + 1)) ;;
        esac
    done
    echo "$passed passed, $failed failed, $skipped skipped"
}

"$1" --tap --timing --print-output-on-failure "${@:2}" </dev/null | echo_and_count
