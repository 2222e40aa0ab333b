#!/usr/bin/env bash
# The learner's commands, and the workbook that they keep. rules.mk runs this from the top of the checkout.
#
#   exercise.sh exercises|exercise|hint|solution
#
# EXERCISE_NAME picks the exercise (empty: the first unsolved one), and EXERCISE_WORKBOOK names the workbook.
set -euo pipefail

here=$(dirname -- "$0")
exercises=$here/../../lessons/exercises
workbook=${EXERCISE_WORKBOOK:-workbook}
workbook=${workbook%/}
[[ $workbook != -* ]] || workbook=./$workbook
progress=$workbook/.progress
declare -A KINDS=([write]="write it" [bug]="find the bug" [fast]="make it fast")
readonly WRONG=1 USAGE=2 OUT_OF_TIME=4

die() {
    printf '%s\n' "$@" >&2
    exit "$USAGE"
}

# command_for GOAL NAME: prints what to type. A workbook that was named on the command line must be named again.
command_for() {
    printf 'make %s NAME=%s' "$1" "$2"
    if [[ ${EXERCISE_WORKBOOK_ORIGIN:-} == 'command line' ]]; then printf ' WORKBOOK=%q' "$workbook"; fi
}

catalogue() { grep -v '^#' "$exercises/list.txt"; }
fingerprint() { sha256sum <"$1" | cut -d ' ' -f 1; }

# remember FILE TEXT: in one step, so that an interrupted command leaves the old record.
remember() {
    mkdir -p "$progress" && echo "$2" >"$progress/$1.$$" && mv "$progress/$1.$$" "$progress/$1" && return
    rm -f "$progress/$1.$$"
    die "Cannot record your progress in $progress. Is the disk full?"
}

# An exercise is solved only while its file is, byte for byte, the one that passed.
state_of() {
    local answer=$workbook/$1.cu record=$progress/$1.solved
    if [[ ! -f $answer ]]; then
        echo -
    elif [[ ! -f $record ]]; then
        echo started
    elif [[ $(<"$record") == "$(fingerprint "$answer")" ]]; then
        echo solved
    else
        echo edited
    fi
}

first_unsolved() {
    local name
    while read -r name _; do
        if [[ $(state_of "$name") != solved ]]; then echo "$name" && return; fi
    done < <(catalogue)
}

say_what_is_next() {
    local next
    next=$(first_unsolved)
    if [[ -n $next ]]; then echo "Next: $(command_for exercise "$next")"; else echo "Every exercise is solved."; fi
}

# Sets name, lesson and kind. The name may be given as its file's is, since that is what a shell completes.
choose() {
    local wanted=${EXERCISE_NAME:-$(first_unsolved)}
    if [[ -z $wanted ]]; then say_what_is_next && exit; fi
    wanted=${wanted#"$workbook/"}
    while read -r name lesson kind _; do
        [[ $name != "${wanted%.cu}" ]] || return 0
    done < <(catalogue)
    die "There is no exercise '$wanted'. Choose from:" "$(catalogue | cut -d ' ' -f 1 | paste -sd ' ' | fold -sw 100)"
}

list_exercises() {
    local name lesson kind task state solved=0 count=0
    while read -r name lesson kind task; do
        state=$(state_of "$name")
        printf '%-16s %-8s lesson %s  %-13s %s\n' "$name" "$state" "$lesson" "${KINDS[$kind]}" "$task"
        count=$((count + 1))
        [[ $state != solved ]] || solved=$((solved + 1))
    done < <(catalogue)
    printf '\n%d of %d solved. %s\n' "$solved" "$count" "$(say_what_is_next)"
}

# Copies the starter, unless something is in its place, and shows the task from its top. Half a copy would pass for the
# learner's work, so it appears whole or not at all.
start() {
    [[ ! -e $1 && ! -L $1 ]] || return 0
    if mkdir -p "$workbook" && cat "$exercises/$name/starter.cu" >"$1.$$"; then mv -n "$1.$$" "$1" || true; fi
    rm -f "$1.$$" || true
    [[ -e $1 ]] || die "Cannot create $1. Make room in that folder and make it writable, or choose another with WORKBOOK=."
    sed -n '\|^//|!q; s|^// \?||p' "$1"
    printf '\nWhat every answer must do is in docs/exercises.md.\n'
    printf 'Your copy is %s. This is how it does so far:\n\n' "$1"
}

grade() {
    local answer=$workbook/$name.cu status=0 passed
    printf '%s (lesson %s, %s)\n\n' "$name" "$lesson" "${KINDS[$kind]}"
    start "$answer"
    [[ -f $answer && -r $answer ]] || die "$answer is not a file that can be read. Move it away to start afresh."

    # Under the build folder, which a cluster's nodes share. A copy keeps an edit made meanwhile out of the record.
    scratch=$(mktemp -d "$BUILD/exercises/grading.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    cp "$answer" "$scratch/snapshot"
    "$here/grade.sh" "$exercises/$name" "$kind" "$answer" "$scratch/snapshot" || status=$?
    if ((status == 0)); then
        passed=$(fingerprint "$scratch/snapshot")
        remember "$name.solved" "$passed"
        printf '\nSolved. To compare with ours: %s\n' "$(command_for solution "$name")"
        say_what_is_next
    elif ((status == WRONG || status == OUT_OF_TIME)); then
        # If a file that has passed runs out of time, this machine is slower than that one was.
        if ((status == WRONG)) || [[ $(state_of "$name") != solved ]]; then rm -f "$progress/$name.solved"; fi
        printf '\nEdit %s, then: %s\nStuck? %s\n' "$answer" "$(command_for exercise "$name")" "$(command_for hint "$name")"
    else
        echo "Your answer was not graded, and your progress is as it was." >&2
    fi
    return "$status"
}

# Shows the hints that were seen before, and one more. Each is a paragraph of hints.txt.
give_hint() {
    local hints=$exercises/$name/hints.txt seen count
    count=$(awk -v RS= 'END { print NR }' "$hints")
    seen=$(grep -sxm 1 '[1-9]' "$progress/$name.hints") || seen=0
    seen=$((seen < count ? seen + 1 : count))
    remember "$name.hints" "$seen"
    awk -v RS= -v seen="$seen" -v count="$count" 'NR <= seen { printf "Hint %d of %d\n%s\n\n", NR, count, $0 }' "$hints"
    if ((seen < count)); then
        echo "For another: $(command_for hint "$name")"
    else
        echo "That was the last. For a worked solution: $(command_for solution "$name")"
    fi
}

# No shell has seen a path from config.mk. A new folder named ~ would be a trap for whoever deletes it.
[[ -d $workbook || $workbook != [~\$]* ]] ||
    die "WORKBOOK is taken as written, and nothing expands the start of '$workbook'. Give the folder's full path."
[[ ${1:-} == exercises ]] || choose
case ${1:-} in
exercises) list_exercises ;;
exercise) grade ;;
hint) give_hint ;;
solution) cat "$exercises/$name/solution.cu" ;;
*) die "usage: exercise.sh exercises|exercise|hint|solution" ;;
esac
