#!/usr/bin/env bats
# The "make it fast" exercises show an answer's estimated time on an H100, beside the solution's.
load ../helpers
load ../lessons
load ../exercises

setup_file() { course_make grading; }
# shellcheck disable=SC2034 # ../exercises.bash reads it
setup() { WORKBOOK=$BATS_TEST_TMPDIR/workbook; }

# read_estimates: sets `ours` and `yours` from the last grading, in tenths of a microsecond.
read_estimates() {
    [[ $output =~ 'Estimated time on an H100'.*solution\ +([0-9]+)\.([0-9])\ us.\ +yours\ +([0-9]+)\.([0-9])\ us ]] ||
        disappointed "there should be two estimates"
    ours=${BASH_REMATCH[1]}${BASH_REMATCH[2]} yours=${BASH_REMATCH[3]}${BASH_REMATCH[4]}
}

# starter_is_slower NAME PERCENT: it takes at least that much of the solution's time.
starter_is_slower() {
    fails_with "$1" 'FAIL  technique'
    read_estimates
    ((100 * yours >= $2 * ours)) || disappointed "the starter should take $2% of the solution's time"
    [[ $output == *'Stuck?'* ]]
}

# at_full_size STATEMENT: an edit to coalesce, which does that only at the estimate's size.
at_full_size() { printf '%s' "s/^#include.*/&\n#include <signal.h>/; s/^    dim3 block/if (columns == 4096) { $1 }\n&/"; }

@test "each starter shows its gap to the solution" {
    crop() { starter_is_slower crop 1000; }
    coalesce() { starter_is_slower coalesce 300; }
    shared_bins() { starter_is_slower shared_bins 1000; }
    stencil() { starter_is_slower stencil 90; } # L1 serves its repeated loads
    transpose() { starter_is_slower transpose 300; }
    each crop coalesce shared_bins stencil transpose
}

@test "the solution gets the solution's figure, whatever GPU is asked for, and an edit moves it" {
    answer_with transpose solution
    CUDA_CPU_SMS=2 is_solved transpose ARCH=sm_75
    read_estimates
    ((yours == ours))
    [[ $output == *'about the same'* ]]

    padded=$ours
    answer_with transpose solution -f "$EXERCISES/transpose/mistake.sed"
    fails_with transpose 'too many bank conflicts.*times as long'
    read_estimates
    ((ours == padded && yours > ours))
}

@test "there is none for a wrong answer, for work that cannot be followed, or for another kind of exercise" {
    fails_without() {
        answer_with "$1" solution "${@:3}"
        fails_with "$1" "$2"
        [[ $output != *H100* ]] || disappointed "there should be no estimate"
    }
    results() { fails_without coalesce 'FAIL  results' 's/+= bias/-= bias/'; }
    checker() { fails_without shared_bins 'unwritten memory' -f "$EXERCISES/shared_bins/mistake.sed"; }
    technique() { fails_without coalesce 'FAIL  technique.*want' 's/+= bias\[column\]/& + (columns == 2048)/'; }
    sizes() { fails_without coalesce 'FAIL  sizes' 's/+= bias\[column\]/& + (rows > 5000)/'; }
    unwatched() { fails_without transpose 'does not pass through' -f "$ROOT/tests/answers/transpose.wrong.unwatched.sed"; }
    other_kind() {
        answer_with sequence solution
        is_solved sequence
        [[ $output != *H100* ]]
    }
    each results checker technique sizes unwatched other_kind
}

@test "an estimate that fails says why, and the answer is still solved" {
    # solved_without NAME REASON SED_SCRIPT
    solved_without() {
        answer_with "$1" solution "$3"
        is_solved "$1"
        [[ $output =~ 'There is no estimate'.*$2 && $output != *yours* ]] || disappointed "it should say /$2/"
    }
    crashes() { solved_without coalesce 'it fails at that size' "$(at_full_size 'raise(SIGSEGV);')"; }
    killed() { solved_without coalesce 'this machine could not' "$(at_full_size 'raise(SIGKILL);')"; }
    endless() { solved_without coalesce 'takes too long' "$(at_full_size 'for (volatile int i = 0;; i = 0) {}')"; }
    refused() {
        solved_without coalesce 'it fails at that size' \
            "$(at_full_size 'add_to_element<<<1, 2048>>>(matrix, bias, rows, columns); return;')"
    }
    pageable() {
        solved_without crop 'pageable memory' \
            's/^    CHECK/static float own[1 << 23]; float *to = out; out = own;\n&/; s/^}/memcpy(to, own, row_bytes * height); }/'
    }
    not_built() { solved_without coalesce 'could not build it' '1i #ifdef CUDA_ON_CPU_PROFILE\n#error\n#endif'; }
    each crashes killed endless refused pageable not_built
}

@test "the solution's figure is kept until the solution changes, and may be missing" {
    copy_course "$BATS_TEST_TMPDIR/course"
    # shellcheck disable=SC2034 # course_make reads the second
    ROOT=$BATS_TEST_TMPDIR/course MAKE_BUILD=build
    solution=$ROOT/lessons/exercises/coalesce/solution.cu
    fails_with coalesce 'times as long'
    echo 7 >"$ROOT/build/exercises/estimates/coalesce"
    fails_with coalesce 'solution +7000.0 us.*times as fast'

    cp "$WORKBOOK/coalesce.cu" "$solution"
    fails_with coalesce 'about the same'

    echo broken >"$solution"
    fails_with coalesce 'columns = 4096:.  yours +[0-9.]+ us.The estimate'
}
