# Judging lesson 13 on hard inputs, for tests/accuracy.bats and tests/slow/accuracy.bats.

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CUDA_CPU_SMS=131 # with one SM fewer than an H100, no time goes on estimates
    GENERATE=$(c_program hard_matrices)
    JUDGE=$(c_program judge_product)
}

# holds_up BACKEND 'RUNG...' M N K KIND. PEER, if set, computes the answer to compare with.
holds_up() {
    local backend=$1 rungs=$2 sides=("$3" "$4" "$5") name=$6-$3x$4x$5 rung verdict
    local inputs=(--size "$3x$4x$5" --a "$name.a" --b "$name.b")
    "$GENERATE" "$6" "${sides[@]}" "$5" "$name.a" "$name.b" || return
    if [[ -n ${PEER:-} ]]; then "$PEER" "${inputs[@]}" --rung fitted --out "$name.peer" >/dev/null || return; fi
    for rung in $rungs; do
        lesson "$backend" 13 "${inputs[@]}" --rung "$rung" --out "$name.c" >/dev/null || { echo "$name $rung failed" && return 1; }
        verdict=$("$JUDGE" "${sides[@]}" "$name".{a,b,c} ${PEER:+"$name.peer"}) || { echo "FAILED $name $rung: $verdict" && return 1; }
        echo "$name $rung: $verdict"
    done
}
