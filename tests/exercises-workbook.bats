#!/usr/bin/env bats
# The learner's commands, and the files that they keep.
load helpers
load exercises

setup_file() { course_make grading; }
setup() { WORKBOOK=$BATS_TEST_TMPDIR/workbook; }

@test "the list has a line for each exercise, name first, and creates nothing" {
    run -0 learner exercises
    mapfile -t names < <(exercise_names)
    [ "${lines[*]%% *}" = "${names[*]} 0" ]
    [[ ${lines[-1]} == "0 of ${#names[@]} solved. Next: make exercise NAME=query WORKBOOK=$WORKBOOK" ]]
    [ ! -e "$WORKBOOK" ]
}

@test "the commands that it suggests keep a WORKBOOK from the command line, and only such a one" {
    odd="$BATS_TEST_TMPDIR/it's \$mine"
    run -0 course_make hint NAME=query WORKBOOK="$odd"
    [[ ${lines[-1]} == 'For another: make '* ]]
    eval "course_make ${lines[-1]#'For another: make '}"
    run -0 course_make hint NAME=query WORKBOOK="$odd"
    [[ $output == *'That was the last'* ]]
    echo "WORKBOOK = $BATS_TEST_TMPDIR/settled" >"$BATS_TEST_TMPDIR/more.mk"
    run -0 course_make -f "$BATS_TEST_TMPDIR/more.mk" -f Makefile exercises
    [[ $output == *'NAME=query' ]]
}

@test "with no name, the first unsolved exercise is started, whatever NAME the environment holds" {
    answer_with query solution
    record_as_solved query
    NAME=LAPTOP-7 run ! learner exercise
    [[ $output == "sequence (lesson 02, write it)"*"Your first kernel"*"Your copy is $WORKBOOK/sequence.cu"* ]]
    has_state query solved
    has_state sequence started
}

@test "progress follows the file, which is never changed, and outlives make clean" {
    answer_with query solution
    is_solved query
    course_make clean BUILD="$BATS_TEST_TMPDIR/build"
    has_state query solved BUILD="$BATS_TEST_TMPDIR/build"

    answer_with query solution 's/return/& 1 +/'
    cp "$WORKBOOK/query.cu" "$BATS_TEST_TMPDIR/mine.cu"
    has_state query edited
    fails_with query 'it returns 4609'
    has_state query started
    learner hint NAME=query
    learner solution NAME=query >"$BATS_TEST_TMPDIR/shown.cu"
    cmp "$BATS_TEST_TMPDIR/shown.cu" "$EXERCISES/query/solution.cu"
    cmp "$WORKBOOK/query.cu" "$BATS_TEST_TMPDIR/mine.cu"
}

@test "a stored workbook keeps its progress, and its includes of errors.h and timer.h" {
    mkdir -p "$WORKBOOK/.progress"
    cat >"$WORKBOOK/timer.cu" <<'END'
#include "../common/errors.h"
#include "../common/timer.h"
double time_ms(void (*work)(void)) {
    CHECK(cudaDeviceSynchronize());
    double start = host_clock_ms();
    work();
    CHECK(cudaDeviceSynchronize());
    return host_clock_ms() - start;
}
END
    record_as_solved timer
    echo 2 >"$WORKBOOK/.progress/timer.hints"
    has_state timer solved
    [[ $(learner hint NAME=timer) == *'Hint 3 of 3'* ]]
    is_solved timer
}

@test "an empty file, a dangling link and a folder are left as they are" {
    mkdir -p "$WORKBOOK/sequence.cu"
    touch "$WORKBOOK/query.cu"
    ln -s "$BATS_TEST_TMPDIR/elsewhere" "$WORKBOOK/occupancy.cu"
    fails_with query 'does not define threads_that_fill'
    [ ! -s "$WORKBOOK/query.cu" ]
    for name in occupancy sequence; do
        run ! learner exercise NAME=$name
        [[ $output == *"$name.cu is not a file that can be read"* ]]
    done
    [ ! -e "$BATS_TEST_TMPDIR/elsewhere" ]
}

@test "hints come one at a time, and end by pointing to the solution" {
    run -0 learner hint NAME=transpose
    [[ $output == "Hint 1 of 3"* && $output != *"Hint 2"* ]]
    run -0 learner hint NAME=transpose
    [[ $output == *"Hint 2 of 3"* && $output != *"Hint 3"* && $output != *solution* ]]
    learner hint NAME=transpose
    run -0 learner hint NAME=transpose
    [[ $output == *"Hint 3 of 3"*"make solution NAME=transpose WORKBOOK=$WORKBOOK" ]]
    echo damaged >"$WORKBOOK/.progress/transpose.hints"
    run -0 learner hint NAME=transpose
    [[ $output == "Hint 1 of 3"* && $output != *"Hint 2"* ]]
}

@test "an unknown name is refused with the known ones, and stays text" {
    for name in transpos ../grading 'tr.*' "it's" "\$(shell touch $BATS_TEST_TMPDIR/ran)"; do
        run ! --separate-stderr learner exercise NAME="$name"
        # shellcheck disable=SC2154 # run sets stderr
        [[ $stderr == "There is no exercise '$name'"*transpose* ]]
    done
    [ ! -e "$WORKBOOK" ]
    [ ! -e "$BATS_TEST_TMPDIR/ran" ]
}

@test "the workbook's path may hold anything, and messages give it as it is" {
    WORKBOOK="$BATS_TEST_TMPDIR/my \"work\", it's \$HOME"
    fails_with transpose 'transpose.cu:10: error: too many sectors written.    \| if \(row < rows'
    fails_with missing_guard 'missing_guard.cu:9: error: out-of-bounds read in global memory.    \| y\[i\]'
}

@test "a ~ or a variable that nothing has expanded starts no workbook, but one that exists still opens" {
    cd "$BATS_TEST_TMPDIR"
    # shellcheck disable=SC2016,SC2088 # as config.mk would hand them over
    for folder in '~/work' '$(HOME)/work'; do
        EXERCISE_WORKBOOK=$folder run -2 "$ROOT/common/grading/exercise.sh" hint
        [[ $output == *'full path'* && ! -e ${folder%/*} ]]
        mkdir -p "$folder"
        EXERCISE_WORKBOOK=$folder run -0 "$ROOT/common/grading/exercise.sh" hint
    done
}

@test "BACKEND=gpu with no GPU fails, says so, and records nothing" {
    need_nvcc
    answer_with query solution
    CUDA_VISIBLE_DEVICES='' run ! --separate-stderr with_nvcc learner exercise NAME=query BACKEND=gpu
    [[ $stderr == *"could not be started on a GPU"*"make doctor"* ]]
    has_state query started
}
