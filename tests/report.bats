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

# device NAME BANDWIDTH FLOAT32_RATE
device() {
    printf '%s\n' device,property,value "0,name,$1" "0,peak memory bandwidth,$2" "0,peak float32 rate,$3" \
        >data/01_device_query.csv
}

draw() { "$ROOT/docs/results/draw.sh" "$@"; }

# words CHART: its text, one piece a line.
words() { sed -n 's|.*<text>\(<tspan[^>]*>\)\?\([^<]*\)<.*|\2|p' "$1" | sed 's/&lt;/</g; s/&amp;/\&/g'; }

# Runs make report into a build folder of its own, which borrows the built lessons.
report() {
    mkdir -p build/cpu
    ln -sf "$BUILD"/cpu/0?_* build/cpu
    local keep=("$PWD"/build/cpu/*)
    MAKE_BUILD=$PWD/build course_make report BACKEND=cpu "${keep[@]/#/--assume-old=}" "$@"
}

@test "make report runs the chosen lesson with ARGS, and a CPU run says that it is one" {
    DATA=/a/clusters/own run -0 --separate-stderr report LESSON=05 ARGS='--size 2K'
    [ "$(cd build/report && echo *)" = '01_device_query.csv 05_vecadd.csv 05_vecadd.svg roofline.svg' ]
    [[ $stderr == *"not a GPU's"* ]]
    [[ $(words build/report/05_vecadd.svg) == *float4*'size 2K, on the CPU'* ]]
    [[ $(words build/report/roofline.svg) == *'on the CPU'* ]]
    [[ $(words build/report/05_vecadd.svg) != *limit* && $(words build/report/roofline.svg) != *GB/s* ]]

    cp build/report/05_vecadd.csv before.csv
    run -2 report LESSON=05 ARGS=--nonsense
    run -2 report LESSON=05 ARGS=--list
    [[ $output == *'printed no CSV'* ]]
    cmp before.csv build/report/05_vecadd.csv
    run -2 report LESSON=02
    [[ $output == *'03 and later'* ]]
}

@test "inside a lesson's folder, make report draws that lesson, with paths starting there" {
    cp -a "$ROOT"/{Makefile,common,lessons,tests,docs} .
    mkdir build
    cp -a "$BUILD/cpu" build
    cd lessons/07_histogram
    run -0 --separate-stderr make -s report BACKEND=cpu ARGS='--file main.cu'
    [[ ${lines[0]} == */07_histogram.svg && $(words "${lines[0]}") == *"size $(wc -c <main.cu),"* ]]
    mkdir mine
    cp ../../build/report/*.csv mine
    [ "$(make -s report DATA=mine)" = mine/07_histogram.svg ]
}

@test "a tenth lesson is drawn too" {
    results 10_sort radix,Card,64,1,600,GB/s,60.0,1,ok
    [ "$(draw data)" = data/10_sort.svg ]
}

@test "LAUNCH starts the GPU's lessons, and a wrong rung is drawn and then fails the command" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 05_vecadd float4,Card,64,,,,,1,wrong
    printf '%s\n' '#!/usr/bin/env bash' 'cat "${0%/*}/data/${1##*/}.csv"; [[ $1 == *query ]]' >launch
    chmod +x launch
    MAKE_BUILD=$PWD/build run -2 course_make report BACKEND=gpu NVCC=/no/nvcc LESSON=05 LAUNCH="$PWD/launch" \
        --assume-old="$PWD"/build/gpu/{01_device_query,05_vecadd}
    [[ $(words build/report/05_vecadd.svg) == *Card*WRONG* ]]
}

@test "a ladder shows rates, shares, the limit, and skipped and wrong rungs, with any awk" {
    device Card '1000 GB/s' '9000 GFLOP/s'
    results 05_vecadd slow,Card,1048576,2,250,GB/s,25.0,1,ok bad,Card,1048576,,,,,1,wrong absent,Card,1048576,,,,,,skipped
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
    results 05_vecadd a,Card,64,1,600,GB/s,60,1,ok b,Card,64,1,840,GB/s,84,1,ok
    results 06_dot elsewhere,cpu,64,1,8,GB/s,,1,ok
    results 08_matmul cpu,Card,60x60x60,1,2,GFLOP/s,,1,ok tiles,Card,60x60x60,1,500,GFLOP/s,5.6,1,ok bad,Card,60x60x60,,,,,1,wrong
    run -0 awk -f "$ROOT/docs/results/csv.awk" -f "$ROOT/docs/results/roofline.awk" data/*.csv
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
    course_make report DATA="$PWD/a=$name"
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
    mkdir bin
    ln -s "$(type -P bash)" "$(type -P dirname)" bin
    run -2 env PATH="$PWD/bin" "$ROOT/docs/results/draw.sh" data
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
