# Awkward sizes, for tests/rungs.bats and tests/slow/rungs.bats. Each function takes a back end.

# Edges of tiles, rows that are aligned or not, and k whole or in slices.
SMALL_SHAPES='1 2x3x5 31x33x17 65x129x15 64x128x16 9x7x600'
# Lesson 13's tensor cores, with k whole or in slices, and shapes that do not suit them.
SGEMM_SHAPES='1 7x5x300 33x65x63 48x50x64 49x130x131 50x52x577'
LARGE_SHAPES='127x129x257 1025x3x300 3x1025x300 1028x8x520 16x1028x520 257x260x1100 1031x1x1 1x1x70001 771x769x33'
LARGE_SHAPES+=' 769x771x65 31x2051x301 2051x60x200 1031x1x131'

small_sizes() {
    every_rung_is_right "$1" 02
    at_sizes "$1" 03 '1 4097'
    at_sizes "$1" 04 '1 16385'
    at_sizes "$1" 05 '1 255 8193'
    at_sizes "$1" 06 '1 511 4096 4097' --data random
    at_sizes "$1" 07 '1 15 16401' --data skewed
    at_sizes "$1" 08 "$SMALL_SHAPES"
    at_sizes "$1" 09 '1 129x17x65'
    at_sizes "$1" 13 "$SGEMM_SHAPES"
}

large_sizes() {
    at_sizes "$1" 04 '4194303 4194305 30000001'
    at_sizes "$1" 05 '101375 101377 262143 262145 1000003'
    at_sizes "$1" 06 '65537 1000003' --data random
    printf -- '--data %s\n' uniform constant skewed one-bank | in_parallel every_rung_is_right "$1" 07 --size 1000003
    at_sizes "$1" 08 "$LARGE_SHAPES"
    at_sizes "$1" 09 '128 127x129x257 3x1025x300 257x260x1100'
    at_sizes "$1" 13 "$LARGE_SHAPES"
    every_rung_is_right "$1" 08 --size 130x131x515 --data wide
    printf -- '--data %s\n' wide very-sparse cancelling heavy-tailed | in_parallel every_rung_is_right "$1" 13 --size 130x131x515
}

setup() { FINDINGS=$BATS_TEST_TMPDIR/findings; }

# Bats shows this if the test has failed. With `small_sizes || cat`, bash would ignore every failure in it but the last.
teardown() { [[ ! -e $FINDINGS ]] || cat "$FINDINGS"; }
