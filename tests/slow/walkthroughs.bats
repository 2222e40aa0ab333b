#!/usr/bin/env bats
# Every command in the walkthroughs works as printed, in a fresh copy of the project.
load ../helpers

@test "the walkthroughs' commands work as printed" {
    course_make dist
    tar -xzf "$BUILD/cuda-course.tar.gz" -C "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/cuda-course"
    # The files that lesson 08 has its reader make.
    sed -n '/^## Your own matrices/,/^```$/p' lessons/08_matmul/README.md | sed '1,/^```c$/d;$d' | c++ -x c - -o save
    ./save
    for name in a b; do make run LESSON=08 ARGS="--size 8 --out $name.npy" >/dev/null; done

    mapfile -t commands < <(awk '/^```/ { inside = $0 == "```sh"; next } inside' lessons/*/README.md)
    [ "${#commands[@]}" -gt 30 ]
    for command in "${commands[@]}"; do
        echo "$command"
        if [[ $command == 'make exercise '* ]]; then
            run -2 bash -c "$command" # a starter is not yet solved
            [ -s "workbook/${command#*=}.cu" ]
        else
            bash -o pipefail -c "$command" >/dev/null
        fi
    done
}
