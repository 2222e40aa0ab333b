#!/usr/bin/env bats
# Exercises can be solved. slow/answers.bats tries every solution and starter, and many other answers.
load helpers
load lessons
load exercises

setup_file() { course_make grading; }
# shellcheck disable=SC2034 # exercises.bash reads it
setup() { WORKBOOK=$BATS_TEST_TMPDIR/workbook; }

solution_passes_on_gpu() { with_nvcc solution_passes "$1" BACKEND=gpu; }

@test "the list names every exercise's folder, under lessons that exist, in order" {
    mapfile -t names < <(exercise_names)
    folders=("$EXERCISES"/*/starter.cu) lessons=("$ROOT"/lessons/[0-9]*)
    [ "${#names[@]}" = "${#folders[@]}" ]
    for name in "${names[@]}"; do
        [ "$(awk -v RS= 'END { print NR }' "$EXERCISES/$name/hints.txt")" -ge 2 ]
        [ "$(wc -l <"$EXERCISES/$name/starter.cu")" -le 30 ]
    done
    numbers=$(awk '!/^#/ { print $2 }' "$EXERCISES/list.txt" | uniq)
    [ "$numbers" = "$(printf '%.2s\n' "${lessons[@]##*/}" | grep -Fx "$numbers")" ]
}

@test "a solution of each kind passes" { printf '%s\n' sequence missing_barrier coalesce | in_parallel solution_passes; }

@test "every solution passes on the GPU" {
    need_gpu
    solution_passes_on_gpu query # builds what the others share
    for_each_exercise solution_passes_on_gpu
}

@test "an answer that is wrong only on the GPU fails there" {
    need_gpu
    answer_with sequence solution 's/^    if (i < n)/#ifndef CUDA_ON_CPU\n    first++;\n#endif\n&/'
    is_solved sequence
    run ! with_nvcc learner exercise NAME=sequence BACKEND=gpu
    [[ $output == *"FAIL  GPU"*"out[0] is"* ]]
    has_state sequence started
}
