#!/usr/bin/env bats
# make report, and its charts.
# shellcheck disable=SC2154,SC2016 # run sets stderr; and dollar signs here are meant to stay text
load helpers

setup() {
    need_program gnuplot
    cd "$BATS_TEST_TMPDIR" || return
    mkdir data
}

# results LESSON ROW...: each row is "rung,device,size,ms,rate,unit,percent_of_limit,result,status".
results() {
    echo lesson,rung,device,size,ms,rate,unit,percent_of_limit,result,status >"data/$1.csv"
    printf "$1,%s\n" "${@:2}" >>"data/$1.csv"
}

# estimates LESSON ROW...: the same, with a last field for h100_rate.
estimates() {
    results "$@"
    sed -i '1s/$/,h100_rate/' "data/$1.csv"
}

# device NAME BANDWIDTH FLOAT32_RATE
device() {
    printf '%s\n' device,property,value "0,name,$1" "0,peak memory bandwidth,$2" "0,peak float32 rate,$3" \
        >data/01_device_query.csv
}

draw() { "$ROOT/common/report/draw.sh" "$@"; }

# words CHART: its text, one piece a line.
words() { sed -n 's|.*<text>\(<tspan[^>]*>\)\?\([^<]*\)<.*|\2|p' "$1" | sed 's/&lt;/</g; s/&amp;/\&/g'; }

# Runs make report into a build folder of its own, which borrows the built lessons.
report() {
    mkdir -p build/cpu
    ln -sf "$BUILD"/cpu/[0-9]* build/cpu
    local keep=("$PWD"/build/cpu/*)
    MAKE_BUILD=$PWD/build course_make report BACKEND=cpu "${keep[@]/#/--assume-old=}" "$@"
}

@test "make report runs the chosen lesson with ARGS, and a CPU run draws estimates against the limits of the H100 that it plays" {
    DATA=/a/clusters/own run -0 --separate-stderr report LESSON=05 ARGS='--size 2K'
    [ "$(cd build/report && echo *)" = '01_device_query.csv 01_device_query.txt 05_vecadd.csv 05_vecadd.svg 05_vecadd.txt roofline.svg' ]
    grep -q '^float4 .*GB/s' build/report/05_vecadd.txt
    [[ $stderr == 'Running on the CPU'*'estimates for an H100.' ]]
    for chart in build/report/*.svg; do
        [[ $(words "$chart") == *float4* && $(words "$chart") == *': estimated, not measured'*'on the CPU'*'for an H100'* ]]
    done
    peak() { sed -n "s/^0,peak $1,//p" build/report/01_device_query.csv | grep .; }
    bandwidth=$(peak 'memory bandwidth')
    [[ $(words build/report/05_vecadd.svg) == *'size 2K,'*"limit ${bandwidth% *}"* ]]
    [[ $(words build/report/roofline.svg) == *"memory: $bandwidth"*"float32 cores: $(peak 'float32 rate')"* ]]

    cp build/report/05_vecadd.csv before.csv
    run -2 report LESSON=05 ARGS=--nonsense
    run -2 report LESSON=05 ARGS=--list
    [[ $output == *'printed no CSV'* ]]
    cmp before.csv build/report/05_vecadd.csv
    run -2 report LESSON=01
    [[ $output == *'no ladder to draw'* ]]
    run -0 report LESSON=02
    [[ $output == *'02_hello has no chart: its rungs have no rates'* && ! -e build/report/02_hello.svg ]]
}

@test "with no GPU, make report says so in two lines, and points to the page of a lesson that has no estimates" {
    COURSE_SYSROOT=$PWD/machine run -0 --separate-stderr report BACKEND= NVCC=/no/nvcc LAUNCH= LESSON=03 ARGS='--size 1K'
    [[ ${#stderr_lines[@]} == 3 && $stderr == 'No usable GPU'*$'\nRunning on the CPU'*$'\n03_malloc has no chart'* ]]
    [[ $stderr == *lessons/03_malloc/README.md* && -z $output && $(echo build/report/*) != *.svg* ]]
}

@test "the CPU's charts draw h100_rate and never its own rate, whatever GPU lesson 01 last played" {
    device cpu '320 GB/s' '8141 GFLOP/s'
    estimates 05_vecadd cpu,cpu,1000,0.0004,30,GB/s,,1,ok, good,cpu,1000,0.004,3,GB/s,,1,ok,2400 \
        poor,cpu,1000,0.002,6,GB/s,,1,ok,120 bad,cpu,1000,,,,,1,wrong,
    estimates 08_matmul tiles,cpu,60x60x60,1,3,GFLOP/s,,1,ok,9000
    estimates 09_tensor_cores half,cpu,6000x6000x6000,1,3,GFLOP/s,,1,ok,90000
    [ "$(numbers ladder data/0[15]*.csv | cut -d ' ' -f 2,4- | xargs)" = \
        '0 cpu no estimate 2400 good 2400 120 poor 120 0 bad WRONG: not timed' ]
    # A small product stands for one of 4096.
    [ "$(numbers roofline data/*.csv | cut -d ' ' -f 1,2,6 | tr -d '"' | xargs)" = '0.0833333 200 good 682.667 9000 tiles 1000 90000 half' ]
    draw data
    [[ $(words data/05_vecadd.svg) == *'limit 3352'* && $(words data/08_matmul.svg) == *'limit 66908'* ]]
    [[ $(words data/09_tensor_cores.svg) == *half* && $(words data/09_tensor_cores.svg) != *limit* ]]
}

@test "CPU results with no estimates, in ten columns or eleven, get no chart, and lose an earlier one" {
    results 05_vecadd float4,cpu,64,1,7.5,GB/s,,1,ok
    estimates 08_matmul tiles,cpu,60x60x60,1,3,GFLOP/s,,1,ok,
    touch data/{05_vecadd,08_matmul,roofline}.svg
    run -0 --separate-stderr draw data
    [[ -z $output && $(echo data/*) != *.svg* && $stderr == *lessons/05_vecadd/README.md*lessons/08_matmul/README.md* ]]
}

@test "a GPU's results draw the same with the column for estimates as without" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 05_vecadd float4,Card,64,1,600,GB/s,60.0,1,ok
    draw data
    cp -r data first
    estimates 05_vecadd float4,Card,64,1,600,GB/s,60.0,1,ok,
    draw data
    diff -r -x '*.csv' first data
    [[ $(words data/05_vecadd.svg) == *'600 (60.0%)'* && $(cat data/*.svg) != *estimate* ]]
}

@test "inside a lesson's folder, make report draws that lesson, with paths starting there" {
    copy_course .
    cd lessons/07_histogram
    run -0 --separate-stderr make -s report BACKEND=cpu ARGS='--file main.cu'
    [[ ${lines[0]} == */07_histogram.svg && $(words "${lines[0]}") == *"size $(wc -c <main.cu),"* ]]
    mkdir mine
    cp ../../build/report/*.csv mine
    [ "$(make -s report DATA=mine)" = mine/07_histogram.svg ]
}

# numbers CHART CSV...: the rows that gnuplot is given.
numbers() { awk -f "$ROOT/common/report/csv.awk" -f "$ROOT/common/report/$1.awk" "${@:2}" | grep '"'; }

@test "whatever their names, rungs that the GPU's limit does not bind are grey, and stay off the roofline" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 20_any one-core,Card,1000,0.012,1,GB/s,,1,ok all-cores,Card,1000,0.0012,10,GB/s,,1,ok \
        kernel,Card,1000,0.002,6,GB/s,0.6,1,ok
    [ "$(numbers ladder data/*.csv | cut -d ' ' -f 3 | xargs)" = 'host host gpu' ]
    [ "$(numbers roofline data/*.csv | cut -d ' ' -f 1,2,6)" = '0.0833333 0.5 kernel"' ]
}

@test "percentages of another limit than float32's draw that limit, and mark tensor cores on the roofline" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 20_any slow,Card,60x60x60,1,3000,GFLOP/s,4.6,1,ok quick,Card,60x60x60,1,30000,GFLOP/s,46.2,1,ok
    results 21_other plain,Card,60x60x60,1,4500,GFLOP/s,50.0,1,ok past,Card,60x60x60,1,18000,GFLOP/s,200.0,1,ok
    draw data
    [[ $(words data/20_any.svg) == *'limit about 65000'* && $(words data/21_other.svg) == *'limit 9000'* ]]
    [ "$(numbers roofline data/*.csv | cut -d ' ' -f 4 | xargs)" = 'tensor tensor gpu tensor' ]
}

@test "a long ladder is headed by its usual size, and all its labels fit on the roofline" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 20_any rung-{1..30},Card,60x60x60,1,90,GFLOP/s,1.0,1,ok last,Card,6x6x6,1,90,GFLOP/s,1.0,1,ok
    draw data
    [[ $(words data/20_any.svg) == *'size 60x60x60, Card'* && $(words data/20_any.svg) == *'at size 6x6x6'* ]]
    [ "$(words data/roofline.svg | grep -c '^20 ')" = 31 ]
}

@test "a tenth lesson is drawn too" {
    results 10_sort radix,Card,600000000,1,600,GB/s,60.0,1,ok
    [ "$(draw data)" = data/10_sort.svg ]
}

@test "LAUNCH starts the GPU's lessons, and a wrong rung is drawn and then fails the command" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    estimates 05_vecadd float4,Card,64,,,,,1,wrong,
    printf '%s\n' '#!/usr/bin/env bash' 'cat "${0%/*}/data/${1##*/}.csv"; [[ $1 == *query ]]' >launch
    chmod +x launch
    MAKE_BUILD=$PWD/build run -2 course_make report BACKEND=gpu NVCC=/no/nvcc LESSON=05 LAUNCH="$PWD/launch" \
        --assume-old="$PWD"/build/gpu/{01_device_query,05_vecadd}
    [[ $(words build/report/05_vecadd.svg) == *Card*WRONG* ]]
}

@test "a ladder shows rates, shares, the limit, and skipped and wrong rungs, with any awk" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 05_vecadd slow,Card,1048576,2,250,GB/s,25.0,1,ok bad,Card,1048576,,,,,1,wrong absent,Card,1048576,,,,,,skipped
    estimates 08_matmul cpu,cpu,9x9x9,1,3,GFLOP/s,,1,ok, tiles,cpu,9x9x9,1,3,GFLOP/s,,1,ok,9000
    draw data
    run -0 words data/05_vecadd.svg
    [[ $output == *'250 (25.0%)'*'WRONG: not timed'*skipped* && $output == *'limit 1000'* && $output == *'size 1M, Card'* ]]

    mkdir bin
    cp -r data first
    for awk in $(type -P awk gawk mawk original-awk); do
        ln -sf "$awk" bin/awk
        PATH=$PWD/bin:$PATH draw data
        diff -r first data
    done
}

@test "the roofline places each rung by its operations and bytes, and only under its own device's roof" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 04_memcpy bytes,Card,420000000,1,840,GB/s,84,1,ok
    results 05_vecadd a,Card,70000000,1.4,600,GB/s,60,1,ok b,Card,70000000,1,840,GB/s,84,1,ok
    estimates 06_dot elsewhere,cpu,500000,1,8,GB/s,,1,ok,3000
    results 08_matmul cpu,Card,60x60x60,1,2,GFLOP/s,,1,ok tiles,Card,60x60x60,1,500,GFLOP/s,5.6,1,ok bad,Card,60x60x60,,,,,1,wrong
    run -0 awk -f "$ROOT/common/report/csv.awk" -f "$ROOT/common/report/roofline.awk" data/*.csv
    [ "$(awk '/"/ { print $1, $2, $5, $6 }' <<<"$output")" = $'0.0833333 70 "05 b"\n10 500 "08 tiles"' ]
    draw data
    [[ $(words data/roofline.svg) == *'memory: 1000 GB/s'*'float32 cores: 9000 GFLOP/s'* ]]
}

@test "an unknown limit is not drawn" {
    device Card '1000 GB/s' unknown
    results 08_matmul tiles,Card,60x60x60,1,500,GFLOP/s,,1,ok
    draw data
    run -0 words data/roofline.svg
    [[ $output == *'float32 limit is unknown'* && $output == *'memory: 1000'* && $output != *'float32 cores'* ]]
    run -0 words data/08_matmul.svg
    [[ $output == *tiles* && $output != *limit* ]]
    rm data/01_device_query.csv
    draw data
    [[ $(words data/roofline.svg) == *'its limits are unknown'* ]]
}

@test "odd names, of devices, rungs and folders, stay text" {
    name='it'\''s "big", `touch ran` $x_1 @y \n <&> #1'
    quoted=\"${name//\"/\"\"}\"
    device "$quoted" '1000 GB/s' unknown
    results 05_vecadd "$quoted,$quoted,64,1,600,GB/s,60.0,1,ok"
    mv data "a=$name"
    course_make report BACKEND=cpu DATA="$PWD/a=$name"
    draw "a=$name"
    run -0 words "a=$name/05_vecadd.svg"
    grep -Fx -- "$name" <<<"$output"
    grep -Fx -- "size 64, $name" <<<"$output"
    [[ $output == *'limit 1000'* && ! -e ran && ! -e $ROOT/ran ]]
}

@test "the speed-up chart shows wins and losses, and names the GPU only for a bench.csv in the same folder" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    printf '%s\n' lesson,case,peer,rung,ms,peer_ms,speedup '03_malloc,"1G, twice",cudaMalloc,pool,1,200,200.000' \
        08_matmul,512,cublasSgemm,fitted,2,1,0.500 >data/bench.csv
    draw data
    run -0 words data/speedup.svg
    [[ $output == *'1G, twice'* && $output == *200×*0.50×*'against cublasSgemm'* && $output == *'on Card'* ]]
    mv data/bench.csv .
    draw data "$PWD/bench.csv"
    [[ $(words data/speedup.svg) == *200×* && $(words data/speedup.svg) != *Card* ]]
}

@test "bad data, and a missing gnuplot, are named" {
    run -2 draw nowhere
    [[ $output == *"no folder 'nowhere'"* ]]
    run -2 draw data
    [[ $output == *'holds no results'* ]]
    for row in 'a,Card,64,1,fast,GB/s,,1,ok' 'a,Card,64' 'a,"Card,64,1,1,GB/s,,1,ok'; do
        results 05_vecadd "$row"
        run -2 draw data
        [[ $output == *'05_vecadd.csv, line 2: '* && ! -e data/05_vecadd.svg ]]
    done
    estimates 05_vecadd a,cpu,64,1,1,GB/s,,1,ok,fast
    run -2 draw data
    [[ $output == *'line 2: h100_rate is not a number'* ]]
    mkdir bin
    ln -s "$(type -P bash)" "$(type -P dirname)" bin
    run -2 env PATH="$PWD/bin" "$ROOT/common/report/draw.sh" data
    [[ $output == *'gnuplot, which was not found'*'apt install'* ]]
}

@test "the committed charts show the committed results" {
    cp "$ROOT"/docs/results/*.csv data
    draw data
    # Where gnuplot puts its tick marks depends on its version, so they are left out.
    for chart in data/*.svg; do
        diff <(words "$chart" | grep -Evx '[0-9]*0|[0-9.]{1,3}×?') <(words "$ROOT/docs/results/${chart#*/}" | grep -Evx '[0-9]*0|[0-9.]{1,3}×?') ||
            { echo "${chart#*/} is stale: run 'make report DATA=docs/results'" && return 1; }
    done
}
