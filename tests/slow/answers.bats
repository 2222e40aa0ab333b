#!/usr/bin/env bats
# Wrong answers fail, each with advice that fits its fault, and right ones pass however they differ from the solution.
load ../helpers
load ../lessons
load ../exercises

ANSWERS=$ROOT/tests/answers

setup_file() { course_make grading; }
# shellcheck disable=SC2034 # ../exercises.bash reads it
setup() { WORKBOOK=$BATS_TEST_TMPDIR/workbook; }

starter_fails() {
    local pattern
    pattern=$(comment_in "$EXERCISES/$1/mistake.sed" starter)
    fails_with "$1" "ok    compiler.*$pattern"
    [[ $output != *'Guard the index'* || $1 != overflow ]]
    cmp "$EXERCISES/$1/starter.cu" "$WORKBOOK/$1.cu"
}

mistake_fails() {
    local edit=$EXERCISES/$1/mistake.sed pattern
    pattern=$(comment_in "$edit" mistake)
    answer_with "$1" solution -f "$edit"
    fails_with "$1" "ok    compiler.*$pattern"
}

# answer_from FILE: see ../answers/README.md.
answer_from() {
    local name=${1%%.*} original
    if [[ $1 == *.cu ]]; then
        answer_with "$name" "$ANSWERS/$1"
    else
        original=$(comment_in "$ANSWERS/$1" Edits) || original=solution
        [[ $original != *.cu ]] || original=$ANSWERS/$original
        answer_with "$name" "$original" -f "$ANSWERS/$1"
    fi
}

right_passes() {
    answer_from "$1"
    is_solved "${1%%.*}"
}

wrong_fails() {
    local pattern
    pattern=$(comment_in "$ANSWERS/$1" 'Fails with')
    answer_from "$1"
    fails_with "${1%%.*}" "$pattern"
}

# for_each_answer right|wrong FUNCTION
for_each_answer() {
    local files=("$ANSWERS"/*."$1".*)
    in_parallel in_own_workbook "$2" < <(printf '%s\n' "${files[@]##*/}")
}

@test "every starter is copied, compiles, and fails for its reason" { for_each_exercise starter_fails; }

@test "the plausible mistake that each exercise comes with fails for its reason" {
    for_each_exercise mistake_fails
}

@test "every wrong answer fails for its reason" { for_each_answer wrong wrong_fails; }
@test "every right answer passes" { for_each_answer right right_passes; }

@test "every solution passes, and then there is nothing left to do" {
    for_each_exercise solution_passes
    run -0 learner exercises
    count=$((${#lines[@]} - 1))
    [ "${lines[-1]}" = "$count of $count solved. Every exercise is solved." ]
    run -0 learner exercise
    [ "$output" = "Every exercise is solved." ]
}
