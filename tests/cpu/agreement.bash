# Holding the CPU back end and nvcc side by side. Load it after helpers and lessons.
LISTS=$ROOT/tests/cpu/agreement

lines_of() { grep -v '^#' "$LISTS/$1.txt"; }

# Puts the programs on stdin into one file, program N on line N + 1, each in a namespace of its own.
as_one_file() {
    local line number=0
    echo '#include "prelude.h"'
    while IFS= read -r line; do echo "namespace program_$((++number)) { ${line#*|} }"; done
    echo 'int main() {}'
}

nvcc_accepts() { nvcc -arch=sm_90 --extended-lambda -w -I "$LISTS" "$1" -o "$1.gpu"; }

# agrees_on SEED: both accept the program that tests/programs/variation.c makes, and it prints what it should on the CPU;
# or both refuse it, and we say so at one of its lines.
agrees_on() {
    local program=$BATS_TEST_TMPDIR/seed$1.cu theirs=accepts ours=accepts said printed
    "$(c_program variation)" "$1" >"$program" || return
    nvcc_accepts "$program" &>/dev/null || theirs=refuses
    said=$(cpu_compile fast "$program" "$program.cpu" 2>&1) || ours=refuses
    if [[ $ours == "$theirs" ]]; then
        if [[ $ours == refuses && $said =~ seed$1.cu:[0-9:]+\ error: ]]; then return 0; fi
        # nvcc only warns of a call that it compiles to nonsense, and so do we.
        if [[ $said == *'warning: host function called'* ]]; then return 0; fi
        if printed=$("$program.cpu") && grep -qx "// Prints: $printed" "$program"; then return 0; fi
    fi
    printf 'seed %s: nvcc %s, and the back end %s:\n%s\n%s\n' "$1" "$theirs" "$ours" "$said" "${printed-}"
    cat "$program"
    return 1
}

# survives FRONT_END FIRST LAST: it neither crashes nor hangs on the mutations with those seeds.
survives() {
    local seed status sources=("$ROOT"/tests/cpu/{syntax,lookalikes,value_bugs}.cu "$LISTS"/*.txt) mutate
    local outputs=('--outline --host --device' --device --host) input=$BATS_TEST_TMPDIR/mutated$2
    mutate=$(c_program mutate) || return
    for ((seed = $2; seed <= $3; seed++)); do
        "$mutate" "$seed" <"${sources[seed % ${#sources[@]}]}" >"$input" || return
        status=0
        # shellcheck disable=SC2086 # a list of options
        timeout 20 "$1" --check ${outputs[seed % 3]} "$input" "$input.ii" &>"$input.log" || status=$?
        if ((status > 1)); then echo "seed $seed: status $status" && tail -n 30 "$input.log" && return 1; fi
    done
}
