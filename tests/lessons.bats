#!/usr/bin/env bats
# What lessons 01 to 06 say.
load helpers
load lessons

@test "device query reports each property as device,property,value" {
    run -0 lesson cpu 01 --csv
    [ "${lines[0]}" = device,property,value ]
    for property in 'name,cpu' 'warp size,32' 'max threads per block,1024' 'max grid size,2147483647 x 65535 x 65535' \
        'current device,0' 'launch for 1000000 elements,"<<<3907, 256>>>"'; do
        grep -Fx "0,$property" <<<"$output"
    done
}

@test "on the CPU, device query prints what it printed on an H100, but for the name, the memory and the slot" {
    figures() { grep -Ev '^0,(name|global memory|PCI id),'; }
    diff <(figures <"$ROOT/docs/results/01_device_query.csv") <(lesson cpu 01 --csv | figures)
}

@test "device query derives no peak from a figure it does not know" {
    source=$(altered_lesson 01 's/^#include .*/#define cudaDevAttrComputeCapabilityMajor cudaDevAttrWarpSize\n&/')
    cpu_compile fast "$source" "$BATS_TEST_TMPDIR/of_the_future"
    run -0 "$BATS_TEST_TMPDIR/of_the_future" --csv
    for property in cores 'peak float32 rate' 'ridge point'; do
        grep -Fx "0,$property,unknown" <<<"$output"
    done
}

@test "all 32 threads say hello, and then the CPU" {
    run -0 lesson cpu 02
    [ "$(grep '^GPU' <<<"$output" | sort)" = "$(printf 'GPU[B%s]: Hello CUDA\n' {0..3}.T{0..7})" ]
    [ "$(grep -E '^(GPU|CPU:)' <<<"$output" | tail -n 1)" = 'CPU: Hello world!' ]
    [[ $output == *"1 + 2 = 3"*"was refused with cudaErrorInvalid"* ]]
}

@test "malloc times allocating and freeing apart, and survives running out" {
    run -0 lesson cpu 03
    [ "$(grep -c 'allocate .*, free ' <<<"$output")" -eq 6 ]
    [[ $output == *"out of memory"* ]]
}

@test "dot's default data sums to its closed form" {
    # 1024 terms of 1/i^2 make 1.6439579810301646, and 1M elements hold 1024 such runs.
    run -0 lesson cpu 06 --size 1M --csv
    [ "$(field result <<<"$output" | xargs printf '%.6f\n' | sort -u)" = 1683.412973 ]
}
