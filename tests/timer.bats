#!/usr/bin/env bats
# The timer, and the times and rates that follow from it. The clocks are stand-ins, so every figure is exact.
load helpers
load lessons

setup_file() { cpu_compile fast "$ROOT/tests/programs/timed_calls.cu" "$BATS_FILE_TMPDIR/timed_calls"; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

timed_calls() { "$BATS_FILE_TMPDIR/timed_calls" "$@"; }

# gives RESULT MS...: by the host's clock, and by events.
gives() {
    for place in host device; do
        run -0 timed_calls $place "${@:2}"
        [ "$output" = "$1" ]
    done
}

@test "a time is in milliseconds, from 21 samples after a warm-up that does not count" {
    gives '2.5 ms from 22 calls' 900 2.5
}

@test "it is the median, which one slow call does not move" {
    gives '3 ms from 22 calls' 1 30 {1,5,4,2}{,,,} 1 3 2 4
    gives '25 ms from 5 calls' 1 30 10 20 90
}

@test "sampling ends once it has taken 100 ms, but not before the third sample" {
    gives '30 ms from 5 calls' 30
    gives '1500 ms from 4 calls' 1500
}

@test "short calls are timed in batches of a millisecond, and of 200 at most" {
    gives "0.125 ms from $((1 + 21 * 8)) calls" 0.125
    gives "0.001 ms from $((1 + 21 * 200)) calls" 0.001
    gives "0 ms from $((1 + 21 * 200)) calls" 0
}

@test "under a checker, one call is timed" { LESSON_INSPECTED=1 gives '7 ms from 1 calls' 7 1; }

@test "the table and the CSV give the time, the rate, the gain and the share of the limit" {
    diff - <(timed_calls table | tail -n +5 | awk 'NF { $1 = $1; print }') <<'END'
cpu 250.0 ms 2.00 GB/s
slow 2.00 ms 250 GB/s 1.00x 12% ###.................
fast 500.0 us 1000 GB/s 4.00x 50% ##########..........
END
    diff - <(timed_calls table --csv | tail -n +2) <<'END'
made_up,cpu,Card,1000,250,2,GB/s,,7,ok,
made_up,slow,Card,1000,2,250,GB/s,12.5,7,ok,
made_up,fast,Card,1000,0.5,1000,GB/s,50.0,7,ok,
END
}

@test "a race gives both times, and the peer's over ours" { [ "$(timed_calls race)" = made_up,case,peer,fast,2,5,2.500 ]; }

# with_stand_in_clock fast|profile NUMBER [FLAG...]: builds that lesson as ./NUMBER, after any PREAMBLE.
with_stand_in_clock() {
    printf '#include "%s"\n%s\n' "$ROOT/tests/programs/stand_in_clock.h" "${PREAMBLE:-}" "$ROOT/lessons/$2"_*/main.cu >"$2.cu"
    cpu_compile "$1" "$2.cu" "./$2" "${@:3}"
}

# rows_are NUMBER SIZE ROW...: each ROW is "ms,rate,unit", and they are the lesson's different ones, in order of appearance.
rows_are() {
    with_stand_in_clock fast "$1" -O0
    diff <(printf '%s\n' "${@:3}") <("./$1" --size "$2" --csv | grep ',ok,' | cut -d , -f 5-7 | awk '!seen[$0]++')
}

# The host's clock makes every interval 2 ms, and events make it 5 ms. Lesson 03 adds two intervals, and one
# part of lesson 02 spans three.
@test "each lesson reports the clock's time, and a rate from its own count of bytes or operations" {
    in_parallel rows_are <<'END'
02 1 2,, 6,,
03 1000 4,250,pairs/s
04 1e5 2,0.05,GB/s 5,0.04,GB/s 2,0.1,GB/s
05 1e4 2,0.06,GB/s 5,0.024,GB/s
06 1e4 2,0.08,GB/s 5,0.032,GB/s
07 1e4 2,0.005,GB/s 5,0.002,GB/s
08 10x20x50 2,0.01,GFLOP/s 5,0.004,GFLOP/s
09 10x20x50 5,0.004,GFLOP/s
13 10x20x50 5,0.004,GFLOP/s
END
}

@test "beside an estimate, ms and rate are still the clock's, and the table shows neither for a kernel" {
    with_stand_in_clock profile 05
    run -0 ./05 --size 1e4 --rung float4 --csv
    [[ ${lines[1]} == *,10000,5,0.024,GB/s,,*,ok,[1-9]* ]]
    run -0 ./05 --size 1e4 --rung float4
    [[ $output == *float4*GB/s* && $output != *'5.00 ms'* && $output != *'0.02 GB/s'* ]]
}

@test "tracing slows the call that makes an estimate, so the next is timed, unless calls are too long to repeat" {
    cat >traced.cu <<'END'
#include "stand_in_clock.h"
#include "timer.h"
int main(int, char **argv) {
    int calls = 0;
    ms_per_event = 0;
    estimating.wanted = true;
    Timer timer = start_timer(ON_DEVICE);
    while (timer_running(&timer)) device_ms += atof(argv[++calls]);
    printf("%g ms from %d calls\n", timer.ms, calls);
}
END
    cpu_compile fast traced.cu ./traced -O0 -I "$ROOT/tests/programs" -I "$ROOT/common"
    [ "$(./traced 900 2.5)" = '2.5 ms from 2 calls' ]
    [ "$(./traced 9000 2.5)" = '9000 ms from 1 calls' ]
}

@test "as a GPU builds it, malloc times allocating and freeing apart" {
    PREAMBLE='#undef CUDA_ON_CPU' with_stand_in_clock fast 03 -O0
    run -0 ./03 --size 1000
    [ "$(grep -c 'allocate 2.00 ms, free 2.00 ms' <<<"$output")" -eq 6 ]
}
