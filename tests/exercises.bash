# Grading answers from tests, always in a throwaway workbook. Call these as plain commands: inside `if`, `||`, `&&` or
# `$(...)`, bash would let a failure in the middle of one go by.
# shellcheck disable=SC2154 # bats' run sets status and output
EXERCISES=$ROOT/lessons/exercises

exercise_names() { awk '!/^#/ { print $1 }' "$EXERCISES/list.txt"; }

# for_each_exercise FUNCTION
for_each_exercise() { in_parallel "$1" < <(exercise_names); }

# learner GOAL [VARIABLE=VALUE...]: a learner's command, in the workbook that WORKBOOK names.
# nvcc adds a third to each grading, so it is hidden from all but the commands that run under with_nvcc.
NVCC_SETTING=NVCC=/nonexistent
learner() { course_make WORKBOOK="$WORKBOOK" ${NVCC_SETTING:+"$NVCC_SETTING"} "$@"; }
with_nvcc() { NVCC_SETTING='' "$@"; }

# each FUNCTION...: runs them side by side, each in a workbook of its own.
each() { in_parallel in_own_workbook < <(printf '%s\n' "$@"); }
in_own_workbook() { WORKBOOK=$WORKBOOK/${!#} "$@"; }

# answer_with NAME starter|solution|FILE [SED ARGUMENT...]: puts that in the workbook. An edit must change something.
answer_with() {
    local original=$2 answer=$WORKBOOK/$1.cu
    [[ $original == /* ]] || original=$EXERCISES/$1/$2.cu
    mkdir -p "$WORKBOOK"
    if (($# == 2)); then
        cp "$original" "$answer"
    else
        sed "${@:3}" "$original" >"$answer"
        run -1 cmp "$original" "$answer"
    fi
}

# disappointed EXPECTATION: fails the test, and shows what the last `run` printed.
disappointed() {
    printf '%s:\n%s\n' "$1" "$output"
    return 1
}

# is_solved NAME [VARIABLE=VALUE...]
is_solved() {
    run learner exercise NAME="$1" "${@:2}"
    [[ $status == 0 && $output == *Solved.* ]] || disappointed "$WORKBOOK/$1.cu should pass"
}

# fails_with NAME PATTERN: grading fails, with a message that matches and names the learner's file. `.` spans lines.
fails_with() {
    run learner exercise NAME="$1"
    [[ $status != 0 && $output == *FAIL*$'\n'"$WORKBOOK/$1.cu"[:\(]* && $output =~ $2 ]] ||
        disappointed "$WORKBOOK/$1.cu should fail with /$2/"
}

# has_state NAME STATE [VARIABLE=VALUE...]: as `make exercises` shows it.
has_state() {
    run -0 learner exercises "${@:3}"
    [[ $'\n'$output =~ $'\n'$1\ +$2\  ]] || disappointed "$1 should be $2"
}

# record_as_solved NAME: writes the record that docs/exercises.md describes, without grading anything.
record_as_solved() {
    local sum
    sum=$(sha256sum <"$WORKBOOK/$1.cu")
    mkdir -p "$WORKBOOK/.progress"
    echo "${sum%% *}" >"$WORKBOOK/.progress/$1.solved"
}

# comment_in FILE KEY: prints the text of the comment that starts with "KEY: ", and fails if there is none.
comment_in() { grep -oP "^(#|//) $2: \K.+" "$1"; }

solution_passes() {
    answer_with "$1" solution
    is_solved "$@"
}
