#!/usr/bin/env bats
# make clean removes what the course has made, and nothing of the learner's.
load helpers

setup() {
    copy_course "$BATS_TEST_TMPDIR/course"
    cd "$BATS_TEST_TMPDIR/course" || return
}

# write PATH...
write() { for path; do install -D /dev/stdin "$path" <<<precious; done; }

# build_in FOLDER: the least that make can be asked to write there.
build_in() { make -s BUILD="$1" NVCC=/no/nvcc "$1/gpu/no-gpu.txt"; }

@test "every folder that a makefile names in build/ is removed" {
    # shellcheck disable=SC2016 # make's dollar sign
    grep -rhoP --include=Makefile --include='*.mk' '\$\(BUILD\)/\K[a-z-]+(?=/|$)' . | sed 's|^|build/|' | xargs mkdir -p
    write build/{bench.csv,bench-sweep.part,lessons-7_5.log,cuda-course.tar.gz,cmake/CMakeFiles/id.cu}
    run -0 make -s clean
    [[ -z $output && ! -e build ]]
    make -s clean
}

@test "a workbook under build/ stays whole, though the command does not name it" {
    for workbook in build build/work build/exercises build/cpu/deep/down; do
        make -s hint NAME=query WORKBOOK=$workbook
        write $workbook/notes.txt
        run -0 make -s clean
        [[ -s $workbook/.progress/query.hints && -s $workbook/notes.txt && ! -e build/check ]]
        [[ $output == *'may be yours'* ]]
    done
}

@test "so do a program, its data, and what a link leads to" {
    write build/{mine.cu,data.npy,benchmarks.csv,gpu/file/mine.cu} elsewhere/chart.svg
    ln -s ../elsewhere build/report
    make -s clean
    [ "$(cat build/{mine.cu,data.npy,benchmarks.csv,gpu/file/mine.cu} elsewhere/chart.svg | uniq -c | xargs)" = '5 precious' ]
    [ ! -e build/cpu ]
}

@test "a BUILD that held other files is left alone, even after make has built there" {
    write home/report/thesis.txt
    build_in home
    rm -r build
    ln -s home build
    before=$(find . | sort)
    for folder in home "$PWD/home/" build . docs common '' 'home docs' '~'; do
        HOME=$PWD/home run -2 make -s clean BUILD="$folder"
    done
    make -s clean BUILD='*'
    [ "$(find . | sort)" = "$before" ]
}

@test "a BUILD that make started is removed, and one that build links to is emptied" {
    build_in out
    run -2 make -s BUILD=out NVCC=/no/nvcc clean bench
    [[ $output == *'/no/nvcc, the CUDA compiler, was not found'* ]]
    make -s BUILD=out clean
    [ ! -e out ]

    rm -r build
    mkdir scratch
    ln -s scratch build
    build_in build
    make -s clean
    [[ -L build && -z $(ls scratch) ]]
}
