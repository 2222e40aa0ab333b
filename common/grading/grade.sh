#!/usr/bin/env bash
# Builds one answer with its grader, and has the judge run them.
#
#   grade.sh FOLDER KIND ANSWER SNAPSHOT
#
# FOLDER is the exercise's, and KIND is as in the list.txt beside it.
# SNAPSHOT is a copy of the file ANSWER, in a scratch folder that this script may fill. Messages name ANSWER.
# Exits 0 if it is right, 1 if it is wrong, 3 if the machine is at fault, and 4 if time ran out.
# rules.mk sets the environment.
set -Eeuo pipefail
readonly WRONG=1 MACHINE=3 POOR_TECHNIQUE=5
trap 'exit $MACHINE' ERR # a step that fails unforeseen says nothing about the answer

exercise=$1 name=${1##*/} kind=$2 snapshot=$4
grader=$exercise/grader.cu
scratch=$(dirname -- "$snapshot")
export ANSWER=$3 TMPDIR=$scratch
read -ra compile_grader <<<"${COMPILE_GRADER:?}"
read -ra cpu_objects <<<"$GRADING_CPU_OBJECTS"
read -ra gpu_objects <<<"$GRADING_GPU_OBJECTS"

# The #line makes every message name the learner's file. Windows editors may put a byte-order mark first.
write_source() {
    local quoted=${ANSWER//\\/\\\\}
    printf '#line 1 "%s"\n' "${quoted//\"/\\\"}"
    LC_ALL=C sed $'1s/^\xef\xbb\xbf//' "$snapshot"
}

# compile_for_cpu fast|check|profile PROGRAM NICENESS [SOURCE]
# With -I common, an answer's "../common/errors.h" is found wherever the workbook is.
compile_for_cpu() {
    nice -n "$3" common/cpu/compile.sh "$1" "${4:-$scratch/answer.cu}" "$scratch/$2" -Werror=return-type -Icommon \
        "$scratch/grader.o" "${cpu_objects[@]}" 2>"$scratch/$2.messages"
}

# show_messages FILE: the first of a compiler's. The linker's would name the grader's files, so they are put in other words.
show_messages() {
    local missing
    missing=$(sed -n "s/.*undefined reference to .\(.*\)'$/\1/p" "$1" | sort -u)
    if grep -q "multiple definition of .main'" "$1"; then
        echo "$ANSWER: error: it has a main. The grader brings its own, so take yours out."
    elif [[ -n $missing ]]; then
        printf '%s: error: it does not define %s\n' "$ANSWER" "${missing//$'\n'/, }"
        echo "    The grader calls the starter's last function: keep its name and parameters, and do not add static."
    else
        head -n 20 "$1"
    fi
}

# stop_unless_built STAGE STATUS MESSAGES. A fault of the answer's has a line, or is a name that will not link.
stop_unless_built() {
    if (($2 == WRONG)) && grep -qE '[:(][0-9]+\)?: (fatal )?error|undefined reference|multiple definition' "$3"; then
        printf '  FAIL  %s\n\n' "$1"
        show_messages "$3"
        exit $WRONG
    elif (($2)); then
        cat "$3" >&2
        exit $MACHINE
    fi
}

# A profiling build runs as fast as a fast one, so it takes that one's place where there is an estimate to make.
build_for_cpu() {
    local checking fast=0 check=0 mode=fast
    [[ $kind != fast ]] || mode=profile
    "${compile_grader[@]}" -c "$grader" -o "$scratch/grader.o"
    (ASK_NVCC=1 compile_for_cpu check check 0 || exit) &
    checking=$!
    compile_for_cpu $mode fast 7 || fast=$? # nvcc takes the longest, so this gives way to it
    wait "$checking" || check=$?
    if [[ $mode == profile ]] && ((fast && !check)); then # the estimate may not cost an answer its grade
        fast=0
        compile_for_cpu fast fast 0 || fast=$?
    fi
    stop_unless_built compiler $fast "$scratch/fast.messages"
    stop_unless_built compiler $check "$scratch/check.messages"
    echo "  ok    compiler   no errors"
    show_messages "$scratch/fast.messages"
}

build_for_gpu() {
    LC_ALL=C "$BUILD/gpu/nvcc" -Icommon "$scratch/answer.cu" "$grader" "${gpu_objects[@]}" -o "$scratch/gpu" \
        >"$scratch/gpu.messages" 2>&1 || stop_unless_built nvcc $WRONG "$scratch/gpu.messages"
}

# judge WHAT [FOLDER]
judge() { "$BUILD/exercises/judge" "$1" "${2:-$scratch}"; }

# The solution's estimate is kept until rules.mk finds that something which goes into it has changed.
solution_ms() {
    local kept=$BUILD/exercises/estimates/$name folder=$scratch/solution
    if [[ ! $kept -nt $BUILD/exercises/estimates/stamp ]]; then
        mkdir "$folder" && compile_for_cpu profile solution/fast 0 "$exercise/solution.cu" &&
            judge ms "$folder" >"$folder/ms" && mv "$folder/ms" "$kept" || return
    fi
    grep -x '[0-9][0-9.e+-]*' "$kept"
}

# Nothing that goes wrong here changes the verdict.
show_estimate() { [[ $kind != fast ]] || SOLUTION_MS=$(solution_ms || echo 0) judge estimate || true; }

write_source >"$scratch/answer.cu"
build_for_cpu
verdict=0
judge cpu || verdict=$?
if ((verdict == POOR_TECHNIQUE)); then
    show_estimate
    exit $WRONG
fi
((verdict == 0)) || exit $verdict
if [[ $BACKEND == gpu ]]; then
    build_for_gpu
    judge gpu || exit
fi
show_estimate
