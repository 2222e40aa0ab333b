#!/usr/bin/env bats
# --out gives the whole answer, or leaves what was there.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    WANT=$BATS_TEST_TMPDIR/want
    multiply --out "$WANT"
    echo precious >c
}

multiply() { lesson cpu 08 --size 40 --rung naive "$@"; }

nothing_changed() {
    [ "$(<c)" = precious ]
    [ "$(ls -A)" = c ]
}

# with_fsync CODE ARG...: multiplies, with this C in place of the fsync that ends the writing.
with_fsync() {
    local library=$BATS_TEST_TMPDIR/fsync.so
    "${CXX:-c++}" -x c -shared -fPIC -include errno.h -include signal.h - -o "$library" <<<"int fsync(int file) { $1; }" || return
    LD_PRELOAD=$library multiply "${@:2}"
}

@test "a write that fails part way leaves the old file, and no new one" {
    limited() (ulimit -f 1 && multiply "$@")
    run -2 limited --out c
    [[ $output == *"'c': File too large"*unchanged* ]]
    run -2 limited --out new
    run -2 with_fsync 'errno = ENOSPC; return -1' --out c
    [[ $output == *"'c': No space left"* ]]
    nothing_changed
}

@test "so does a signal during the write" {
    run -143 with_fsync 'return raise(SIGTERM)' --out c
    nothing_changed
}

@test "so does a run whose table cannot be written" {
    full() { multiply --out c >/dev/full; }
    run -1 full
    nothing_changed
}

@test "so does a wrong rung, be it the last or an earlier one" {
    source=$(altered_lesson 08 's/for (size_t i = 0; i < k; i++) sum +=/for (size_t i = 1; i < k; i++) sum +=/')
    cpu_compile fast "$source" ../matmul
    run -1 ../matmul --size 8x8x4096 --rung naive --out c
    run -1 ../matmul --size 8x8x4096 --out c
    [[ $output == *WRONG*fitted*' ok  error '*"'c' was not written"* ]]
    nothing_changed
}

@test "an input is never overwritten, under any name" {
    cp "$WANT" a
    ln -s a soft
    ln a hard
    for name in a ./a soft hard; do
        run -2 multiply --a "$WANT" --b a --out $name
        [[ $output == *'would overwrite an input'* ]]
    done
    cmp "$WANT" a
}

@test "a path that cannot be written is refused before any work" {
    ln -s missing/c dangling
    ln -s loop loop
    for name in missing/c dangling loop . new/ ''; do
        run -2 --separate-stderr multiply --out "$name"
        [[ -z $output && $stderr == *"'$name'"* ]]
    done
}

@test "links stay links, an old file keeps its permissions, and a new one obeys umask" {
    mkdir folder
    ln -s ../c folder/link
    ln -s folder/link chain
    ln -s new folder/dangling
    chmod 604 c
    umask 027
    multiply --out chain
    multiply --out folder/dangling
    [[ -L chain && -L folder/link && -L folder/dangling ]]
    cmp "$WANT" c
    cmp "$WANT" folder/new
    [ "$(stat -c %a c folder/new | xargs)" = '604 640' ]
}

@test "stdout gets the matrix alone, and the table moves to stderr" {
    for name in /dev/stdout -; do
        cmp "$WANT" <(multiply --out $name 2>table)
        grep GFLOP/s table
    done
    multiply --out /dev/stdout >>c
    cmp c <(echo precious | cat - "$WANT")
    run -2 multiply --out /dev/stdout --csv
    [[ $output == *'do not go together'* ]]
}

@test "a pipe, a device and a file that the shell has opened are written to, not replaced" {
    mkfifo pipe
    multiply --out pipe &
    cmp "$WANT" pipe
    wait $!
    [ -p pipe ]
    multiply --out /dev/fd/7 7>>c
    cmp c <(echo precious | cat - "$WANT")
    run -2 multiply --out /dev/fd/7 7>/dev/full
    [[ $output == *'No space left'* ]]
}
