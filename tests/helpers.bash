# What every test file shares. ROOT is the checkout and BUILD the build folder, both absolute.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${TEST_BUILD:-build}
MAKE_BUILD=$BUILD # as make was given it: a relative path works even where ROOT holds a space
[[ $BUILD == /* ]] || BUILD=$ROOT/$BUILD

# Runs make quietly at the top of the checkout, without its config.mk's ARCH.
course_make() { make -s --no-print-directory -C "$ROOT" BUILD="$MAKE_BUILD" ARCH= "$@"; }

# copy_course FOLDER: a checkout to spoil, with no config.mk and no workbook. It starts with the CPU back end built.
# What FILE= leaves in the build folder is not copied, since a test in the other group may be changing it.
copy_course() {
    local kind
    mkdir -p "$1"/build/{cpu,check}
    cp -a "$ROOT"/{Makefile,common,lessons,tests,docs} "$1"
    cp -a "$BUILD/cpu-runtime" "$1/build"
    for kind in cpu check; do cp -a "$BUILD/$kind"/[0-9]* "$1/build/$kind"; done
}

# Prints gpu, nvcc or none (see common/toolchain.sh), looking only once in a run.
machine_kind() {
    local answer=$BATS_RUN_TMPDIR/machine-kind
    [[ -s $answer ]] || "$ROOT/common/toolchain.sh" "$BATS_RUN_TMPDIR/survey" >"$answer"
    grep -Ex 'gpu|nvcc|none' "$answer"
}

# need_machine PATTERN REASON. A survey that breaks fails the test, and does not skip it.
need_machine() {
    local kind
    kind=$(machine_kind) || return
    [[ $kind =~ $1 ]] || skip "$2"
}

need_gpu() { need_machine gpu "no usable GPU"; }
need_nvcc() { need_machine 'gpu|nvcc' "no nvcc"; }
need_program() { command -v "$1" >/dev/null || skip "$1 is not installed"; }
