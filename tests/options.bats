#!/usr/bin/env bats
# The command line that all lessons share.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons

# refused CAUSE NUMBER ARG...: exits 2, prints nothing on stdout, and names the cause.
refused() {
    run -2 --separate-stderr lesson cpu "${@:2}"
    [ -z "$output" ]
    [[ $stderr == *"$1"* ]]
}

size_used() { lesson cpu "$1" --size "$2" --rung cpu --csv | field size; }

@test "sizes are read in every documented form" {
    [ "$(size_used 05 1000)" = 1000 ]
    [ "$(size_used 05 1e6)" = 1000000 ]
    [ "$(size_used 05 64K)" = 65536 ]
    [ "$(size_used 05 1.5k)" = 1536 ]
    [ "$(size_used 07 2m)" = 2097152 ]
    [ "$(size_used 05 010)" = 10 ]
    [ "$(size_used 08 5)" = 5x5x5 ]
    [ "$(size_used 08 1Kx2X3e1)" = 1024x2x30 ]
}

@test "a bad size is refused and quoted" {
    for size in '' 0 -1 +5 1.5 abc 12abc 1KK 1e 1e400 0x10 nan inf ' 5' 1,000 4x4x4 9007199254740993 99999999T; do
        refused "--size '$size'" 05 --size "$size"
    done
    for size in 4x4 4x4x x4x4 4x0x4 0x8x8 4x4x4x4; do refused "--size '$size'" 08 --size "$size"; done
}

@test "a size beyond memory is refused with the bytes needed and free" {
    refused "needs 30786325577728 bytes" 05 --size 1T
    [[ $stderr == *"are free"* ]]
    refused "This size needs" 08 --size 4Gx4Gx4G
}

@test "bad options are named" {
    refused "--bogus" 05 --bogus
    refused "--size" 05 --size
    refused "'extra'" 05 extra
    refused "one-per-thread" 05 --rung nope
    refused "harmonic|random" 06 --data nope
    refused "--data" 05 --data random
    refused "--file" 08 --file x
    refused "--out" 07 --out x
    refused "--device '-1'" 05 --device -1
    refused "devices here are 0 to 0" 05 --device 7
    refused "--counts and --csv" 07 --counts --csv
    refused "--file and --size" 07 --file /dev/null --size 5
}

@test "every lesson has --help, and runs each listed rung alone" {
    for number in 02 03 04 05 06 07 08 09 13; do
        run -0 lesson cpu $number --help
        [[ $output == *"--rung NAME"* ]]
        rungs=$(lesson cpu $number --list | grep .)
        for rung in $rungs; do
            run -0 --separate-stderr lesson cpu $number --rung "$rung" --size 9 --csv
            [ "$(field rung <<<"$output")" = "$rung" ]
        done
    done
}

@test "--csv prints only CSV, and a CPU run never passes for a GPU's" {
    for number in 02 03 04 05 06 07 08 09 13; do
        run -0 --separate-stderr lesson cpu $number --size 70 --csv
        [ "${lines[0]}" = lesson,rung,device,size,ms,rate,unit,percent_of_limit,result,status,h100_rate ]
        [ "$(awk -F, '{ print NF }' <<<"$output" | sort -u)" = 11 ]
        [ "$(field device <<<"$output" | sort -u)" = cpu ]
        [ -z "$(field percent_of_limit <<<"$output")" ]
    done
}

@test "results that cannot be written fail the run" {
    full() { lesson cpu 05 --size 5 --csv >/dev/full; }
    run -1 full
    [[ $output == *"No space left"* ]]
}

@test "a GPU build refuses bad usage before it looks for a GPU, and exits 3 without one" {
    need_nvcc
    course_make all LESSON=07
    export CUDA_VISIBLE_DEVICES=''
    run -2 lesson gpu 07 --size nope
    run -2 lesson gpu 07 --size 100T
    run -2 lesson gpu 07 --file /no/such/file
    run -0 lesson gpu 07 --list
    run -3 --separate-stderr lesson gpu 07 --csv
    [ -z "$output" ]
    [[ $stderr == *"make doctor"* ]]
}
