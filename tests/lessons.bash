# Running lessons from tests. A back end is cpu, check (the CPU checker) or gpu.

# lesson BACKEND NUMBER [ARG...]
lesson() {
    local programs=("$BUILD/$1/$2"_*)
    "${programs[0]}" "${@:3}"
}

# field NAME: prints that column of the CSV rows on stdin.
field() { awk -F, -v name="$1" 'NR == 1 { while (c < NF && $++c != name); next } { print $c }'; }

# every_rung_is_right BACKEND NUMBER [ARG...]: one row for each rung, all ok. Hopper's rung may be
# skipped, unless the device's name has an H in it, as H100 does.
every_rung_is_right() {
    local csv
    csv=$(lesson "$@" --csv) || { echo "failed: lesson $*" && return 1; }
    [[ $(field rung <<<"$csv") == "$(lesson "$1" "$2" --list)" ]] || { echo "rungs missing: lesson $*" && return 1; }
    if tail -n +2 <<<"$csv" | grep -Ev ',ok,[^,]*$|,split-wgmma,[^H]*,skipped,$'; then
        echo "not ok: lesson $*" && return 1
    fi
}

# in_parallel COMMAND... <<<LINES: runs the command once for each line, with that line's words added.
# No lines at all is a failure: whatever should have printed them is on the left of a pipe, where nobody sees it fail.
in_parallel() {
    local words job jobs=() failed=0 cores
    cores=$(nproc)
    while read -ra words; do
        if ((${#jobs[@]} == cores)); then
            wait "${jobs[0]}" || failed=1
            jobs=("${jobs[@]:1}")
        fi
        "$@" "${words[@]}" </dev/null &
        jobs+=($!)
    done
    ((${#jobs[@]})) || { echo "nothing to run: $*" && return 1; }
    for job in "${jobs[@]}"; do wait "$job" || failed=1; done
    return "$failed"
}

# at_sizes BACKEND NUMBER 'SIZE...' [ARG...]
at_sizes() { tr -s ' ' '\n' <<<"$3" | in_parallel every_rung_is_right "$1" "$2" "${@:4}" --size; }

# c_program NAME: builds tests/programs/NAME.c once, and prints where it is.
c_program() {
    local program=$BATS_RUN_TMPDIR/$1
    [[ -x $program ]] || "${CXX:-c++}" -x c -O2 "$ROOT/tests/programs/$1.c" -o "$program" -lm || return
    echo "$program"
}

# cpu_compile fast|check|profile SOURCE OUTPUT [FLAG...]
cpu_compile() { BUILD=$MAKE_BUILD "$ROOT/common/cpu/compile.sh" "$@"; }

# altered_lesson NUMBER SED_SCRIPT: copies a lesson with that edit, which must change something, and prints the copy's path.
altered_lesson() {
    local copy=$BATS_TEST_TMPDIR/lessons/altered/main.cu originals=("$ROOT/lessons/$1"_*/main.cu)
    mkdir -p "${copy%/*}"
    ln -sfn "$ROOT/common" "$BATS_TEST_TMPDIR/common"
    sed "$2" "${originals[0]}" >"$copy" || return
    if cmp -s "${originals[0]}" "$copy"; then echo "the edit changed nothing: $2" >&2 && return 1; fi
    echo "$copy"
}

# A copy of lesson 13 whose float32 path takes the candidate that the variable SHAPE numbers; and all those numbers.
sgemm_with_chosen_shape() { altered_lesson 13 's/if (shape->width == 4 .*/if (shape - candidates != atoi(getenv("SHAPE"))) continue;/'; }
sgemm_shapes() { seq 0 $(($(grep -c '^    candidate<' "$ROOT/lessons/13_sgemm/main.cu") - 1)); }

# counts_past_4_gib BACKEND: lesson 07 counts a sparse file, which takes no disk, in the current folder.
counts_past_4_gib() {
    truncate -s 4100M big
    printf 'xy' >>big
    lesson "$1" 07 --counts --file big | grep -v ' 0$' | diff <(printf '%s\n' '0 4299161600' '120 1' '121 1') -
}
