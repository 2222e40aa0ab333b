#!/usr/bin/env bats
# A command that would give a verdict on something else than it seems to ask for stops, and shows the right one.
# shellcheck disable=SC2154,SC2016 # run sets stderr; and dollar signs here are meant to stay text
load helpers

setup() {
    COURSE=$BATS_TEST_TMPDIR/course
    copy_course "$COURSE"
    cd "$COURSE" || return
    export BACKEND=cpu
    printf '%s\n' '#include <stdio.h>' 'int main() { puts("mine"); }' >mine.cu
}

# stops WORD...: make fails, having printed no result and touched no file.
stops() {
    local before
    before=$(find "$COURSE" -printf '%p %T@\n')
    echo "make $*"
    run -2 --separate-stderr make -s "$@"
    [ -z "$output" ]
    [ "$(find "$COURSE" -printf '%p %T@\n')" = "$before" ]
}

# Each line of stdin is "COMMAND => the one that it shows".
each_shows() {
    local line
    while IFS= read -r line; do
        eval "stops ${line%% => *}"
        grep -Fx "    ${line##* => }" <<<"$stderr"
    done
}

@test "a word that is no command is shown in its variable" {
    touch 'my file.cu'
    each_shows <<'END'
check mine.cu => make check FILE=mine.cu
run mine.cu BACKEND=cpu => make run FILE=mine.cu BACKEND=cpu
profile absent.cu => make profile FILE=absent.cu
check mine => make check FILE=mine.cu
mine.cu => make check FILE=mine.cu
check build/mine.cu => make check FILE=build/mine.cu
check 'my file.cu' => make check FILE='my file.cu'
check '$(x)%:.cu' => make check FILE=\$\(x\)%:.cu
run 05 => make run LESSON=05
check lessons/05_vecadd/ => make check LESSON=05_vecadd
run LESSON=5 dot => make run LESSON='5 dot'
run FILE=mine.cu 1001 => make run ARGS=1001 FILE=mine.cu
run LESSON=05 ARGS=--size 1M => make run ARGS='--size 1M' LESSON=05
exercise transpose => make exercise NAME=transpose
hint transpose WORKBOOK=w => make hint NAME=transpose WORKBOOK=w
solution workbook/transpose.cu => make solution NAME=transpose
check transpose => make exercise NAME=transpose
exercise 05 => make exercises
report docs/results => make report DATA=docs/results
test tests/make.bats => make test TESTS=tests/make.bats
END
    stops check nonsense
    [[ $stderr == *"'nonsense' is not a command"*"make help"* ]]
}

@test "a variable that is misspelt, empty, or for another command is put right" {
    each_shows <<'END'
check file=mine.cu => make check FILE=mine.cu
check SRC=mine.cu => make check FILE=mine.cu
run LESSONS=05 => make run LESSON=05
run backend=gpu LESSON=05 => make run BACKEND=gpu LESSON=05
exercise name=transpose => make exercise NAME=transpose
exercise FILE=workbook/transpose.cu => make exercise NAME=transpose
clean exercise FILE=mine.cu => make check FILE=mine.cu
exercise LESSON=05 => make exercises
exercise NAME= => make exercises
check NAME=transpose => make exercise NAME=transpose
check NAME=mine.cu => make check FILE=mine.cu
check LESSON=mine.cu => make check FILE=mine.cu
check FILE=05 => make check LESSON=05
check FILE= => make check FILE=mine.cu
check FILE=mine.cu LESSON=05 => make check FILE=mine.cu
bench FILE=mine.cu => make check FILE=mine.cu
END
    NAME=transpose each_shows <<<'exercise => make exercise NAME=transpose'
    FILE=mine.cu each_shows <<<'check LESSON=05 => make check FILE=mine.cu'
    stops run FILE=mine.cu N=5
    [[ $stderr == *'no variable N'* && $stderr != *LESSON* ]]
}

@test "so it is inside a lesson's folder" {
    cd lessons/02_hello
    each_shows <<'END'
check main.cu => make check FILE=main.cu
main.cu => make check FILE=main.cu
check '%:.cu' => make check FILE=%:.cu
run 05 => make run LESSON=05
check file=main.cu => make check FILE=main.cu
check FILE= => make check FILE=mine.cu
check FILE=main.cu LESSON=02 => make check FILE=main.cu
exercise transpose => cd ../.. && make exercise NAME=transpose
END
    stops run clean
    [[ $stderr == *"'make clean'"*'cd ../..'* ]]
}

@test "what is asked for wins over the folder's lesson, and over config.mk's choice" {
    printf '%s\n' 'FILE = mine.cu' 'ARGS = --help' >config.mk
    [ "$(make -s run)" = mine ]
    [[ $(make -s run LESSON=05) == 05_vecadd:* ]]
    cd lessons/02_hello
    [[ $(make -s run) == 02_hello:* ]]
    [[ $(make -s run LESSON=05) == 05_vecadd:* ]]
    [ "$(make -s run FILE=../../mine.cu)" = mine ]
}

@test "several goals, targets under build/, CUDA's variables and another makefile's all pass" {
    run -0 make -s all run build/cpu/05_vecadd exercises LESSON=02 ARGS=--list CUDA_CPU_CORES=1
    [[ $output == hello*transpose* ]]
    run -0 make -s -f - DEBUG=1 <<<'mine: ; $(MAKE) -f Makefile run LESSON=02 ARGS=--list'
    [[ $output == hello* ]]
}
