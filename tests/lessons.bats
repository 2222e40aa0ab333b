#!/usr/bin/env bats
# What the lessons say, and the speeds that they estimate on the CPU.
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
    source=$(altered_lesson 01 's/cores_per_sm(10 \*/cores_per_sm(100 */')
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
    [[ $output == *"1 + 2 = 3"*"was refused with cudaErrorInvalid"*"By events"*"998001. Of 1000, 1000 are right"* ]]
}

@test "malloc survives running out" {
    run -0 lesson cpu 03
    [[ $output == *"out of memory"* ]]
}

@test "dot's default data sums to its closed form" {
    # 1024 terms of 1/i^2 make 1.6439579810301646, and 1M elements hold 1024 such runs.
    run -0 lesson cpu 06 --size 1M --csv
    [ "$(field result <<<"$output" | xargs printf '%.6f\n' | sort -u)" = 1683.412973 ]
}

# estimate_of RUNG COMMAND...
estimate_of() { "${@:2}" --rung "$1" --csv | field h100_rate | grep .; }

# holds 'EXPRESSION': in awk's arithmetic.
holds() { awk "BEGIN { exit !($1) }" || { echo "false: $1" && return 1; }; }

@test "on the CPU, each rate and gain in the table is the estimate's, and is headed as one" {
    run -0 lesson cpu 05 --size 64K
    [[ $output == *'estimates, for an H100'*$'\nrung '*' estimated rate '*' gain '*' time at this size '*' gain'$'\n'* ]]
    [[ $(grep '^cpu ' <<<"$output") =~ ^cpu\ +ok:\ no\ estimate[^x%]*$ ]]
    lesson cpu 05 --size 64K --csv | awk -F, 'NR > 2 && $11 { print $2, $11 }' >"$BATS_TEST_TMPDIR/estimates"
    awk 'function near(shown, exact) { return shown > 0.95 * exact && shown < 1.05 * exact }
         NR == FNR { estimate[$1] = $2; if (!rungs++) first = $2; next }
         $1 in estimate { right += near($2, estimate[$1]) && near($4 + 0, estimate[$1] / first) }
         END { exit !(rungs > 1 && right == rungs) }' "$BATS_TEST_TMPDIR/estimates" - <<<"$output"
}

@test "h100_rate is there for each rung whose speed is the GPU's, and for no other" {
    for number in 02 03 04 05 06 07 08 09 13; do
        run -0 --separate-stderr lesson cpu $number --size 70 --csv
        awk -F, 'NR > 1 && ($1 >= "05" && $2 !~ /^(cpu|five-steps)/ && $10 == "ok" ? $11 + 0 <= 0 : $11 != "") { print; bad = 1 }
                 END { exit bad || NR < 2 }' <<<"$output"
    done
    [ -z "$(lesson check 05 --csv | field h100_rate)" ]
}

@test "lessons 03 and 04 show no speed on the CPU, and point to their pages" {
    for number in 03 04; do
        run -0 lesson cpu $number --size 1K
        [ "$(sed -n '/^rung /,/^$/p' <<<"$output" | xargs)" = "rung result $(lesson cpu $number --list | sed 's/$/ ok/' | xargs)" ]
        [[ $output =~ (lessons/${number}_[a-z]+/README.md)\ has\ the\ table ]]
        grep -q '^rung .* gain' "$ROOT/${BASH_REMATCH[1]}"
    done
}

@test "an edit to a kernel, or to its launch, moves its estimate and no other" {
    cd "$BATS_TEST_TMPDIR"
    source=$(altered_lesson 05 's/RUN = 32/RUN = 1/; s/add_grid_stride<<<.*, BLOCK>>>/add_grid_stride<<<8, BLOCK>>>/')
    cpu_compile profile "$source" ./edited
    holds "$(estimate_of uncoalesced ./edited) > 10 * $(estimate_of uncoalesced lesson cpu 05)"
    holds "$(estimate_of grid-stride ./edited) < $(estimate_of grid-stride lesson cpu 05) / 10"
    holds "$(estimate_of float4 ./edited) == $(estimate_of float4 lesson cpu 05)"
}

# ranks_as_recorded NUMBER FACTOR: each estimate is within that factor of an H100's rate, and no clear pair is out of order.
ranks_as_recorded() {
    local csv
    csv=$(lesson cpu "$1" --csv) || return
    awk -F, -v factor="$2" '
        function fault(text) { print $1 ": " text; bad = 1 }
        NR == FNR { recorded[$2] = $6; next }
        FNR > 1 && $2 !~ /^(cpu|five-steps)/ && $10 != "skipped" { estimate[$2] = $11 + 0; rungs++ }
        END {
            for (a in estimate) {
                if (!recorded[a] || estimate[a] > factor * recorded[a] || estimate[a] < recorded[a] / factor)
                    fault(a " is estimated at " estimate[a] ", and was recorded at " recorded[a])
                for (b in estimate)
                    if (recorded[a] > 1.5 * recorded[b] && estimate[a] <= estimate[b]) fault(a " should be faster than " b)
            }
            exit bad || rungs < 2
        }' "$ROOT/docs/results/$1"_*.csv - <<<"$csv"
}

@test "the estimated ladders rank as an H100's were recorded, and are near them" {
    printf '%s\n' '05 1.6' '06 1.6' '07 1.6' '08 1.6' '09 1.6' | in_parallel ranks_as_recorded
}

@test "lesson 13's split product is estimated near its race, and ahead of the float32 cores" {
    recorded=$(awk -F, '$2 == "4096 no flags" { print 2 * 4096 ^ 3 / $5 / 1e6 }' "$ROOT/docs/results/bench.csv")
    split=$(estimate_of split-wmma lesson cpu 13)
    holds "$split < 1.6 * $recorded && $recorded < 1.6 * $split && $split > 1.5 * $(estimate_of fitted lesson cpu 13)"
}

@test "no table has a column of unknowns" {
    for number in 03 04 05 06 07 08 09 13; do [[ $(lesson cpu $number --size 70) != *unknown* ]]; done
    run -1 grep -l unknown "$ROOT"/docs/results/*.txt
}

# gain_in_second_table RUNG <TABLES
gain_in_second_table() { awk -v rung="$1" '/^rung / { table++ } table == 2 && $1 == rung { print $6 + 0 }' | grep .; }

@test "a default run shows where the last rungs differ, in a second table that the CSV leaves out" {
    LESSON_TRANSCRIPT=$BATS_TEST_TMPDIR/dot run -0 lesson cpu 06 --csv
    [ "$(field rung <<<"$output")" = "$(lesson cpu 06 --list)" ]
    holds "$(gain_in_second_table one-launch <"$BATS_TEST_TMPDIR/dot") > 1.2"
    holds "$(gain_in_second_table host-sum <"$BATS_TEST_TMPDIR/dot") < 0.6"
    run -0 lesson cpu 08
    holds "$(gain_in_second_table fitted <<<"$output") > 1.5 * $(gain_in_second_table split-k <<<"$output")"
    [ "$(lesson cpu 06 --size 1K | grep -c '^rung ')" = 1 ]
}

@test "common/ names no lesson, and holds no kernel of one" {
    cd "$ROOT"
    run -1 grep -En '__global__|"(file|counts|a|b|out)"' common/*.h
    for program in "$BUILD"/cpu/[0-9]*_*; do
        [[ -x $program && $program != *.* ]] || continue
        run -1 grep -Fn -e "${program##*/}" -f <("$program" --list | grep -e -) common/*.h common/report/*
    done
}
