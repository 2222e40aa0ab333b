#!/usr/bin/env bats
# What config.mk means to make. install.bats and doctor.bats have what it means to the scripts.
# shellcheck disable=SC2016 # the dollar signs are make's
load helpers

setup() {
    copy_course "$BATS_TEST_TMPDIR/course"
    cd "$BATS_TEST_TMPDIR/course" || return
}

# settings NAME...: prints each value, in angle brackets.
settings() {
    make -s -f common/settings.mk -f - "${@/#/show-}" <<<'show-%: ; $(info <$($*)>)'
}

@test "a comment, trailing blanks or a Windows line end changes no value" {
    for ending in '' ' # note' '# note' $'\t # a = b # c' '   ' $'\r' $' # note\r'; do
        printf "%s$ending\n" 'BACKEND = gpu' 'CUDA = /opt/my  cuda' 'NVCC = $(CUDA)/bin/nvcc' 'CCBIN := /a$$b/g++' \
            'ARCH = sm_75 sm_86' "LAUNCH = srun -J 'a  \\#1, (b' \$\$MORE" 'ARGS = --file $x' 'WORKBOOK = my  $work' \
            'BUILD = out' 'LESSON = 05' 'export CXX = clang++' >config.mk
        diff - <(settings BACKEND NVCC CCBIN ARCH LAUNCH ARGS BUILD LESSON CXX) <<'END'
<gpu>
</opt/my  cuda/bin/nvcc>
</a$b/g++>
<sm_75 sm_86>
<srun -J 'a  #1, (b' $MORE>
<--file $x>
<out>
<05>
<clang++>
END
        make -s hint NAME=query
        rm -r 'my  $work'
    done
}

@test "BACKEND = gpu with a note never falls back, and the command line still wins" {
    printf '%s\n' 'BACKEND = gpu # note' 'NVCC = /no/nvcc # note' >config.mk
    run -2 make -s run LESSON=02
    [[ $output == *'/no/nvcc, the CUDA compiler, was not found'* ]]
    run -0 make -s run LESSON=02 BACKEND=cpu ARGS=--list
    [[ $output == hello* ]]
}

@test "a workbook whose name already ends in the blank before a comment still opens" {
    echo 'WORKBOOK = answers # note' >config.mk
    mkdir 'answers '
    touch 'answers /query.cu'
    [[ $(make -s exercises) =~ query\ +started ]]
}
