#!/usr/bin/env bats
# What --a and --b of lessons 08 and 13 read, and the formats that --out writes.
# shellcheck disable=SC2154 # run sets stderr
load helpers
load lessons

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT"/tests/fixtures/npy/*.npy .
    # Raw: A is 2 x 3 and holds 1 to 6; B is 3 x 1 and holds 1, 2, 4.
    tail -c 24 a-f4.npy >a
    printf '\0\0\200\77\0\0\0\100\0\0\200\100' >b
}

# refused CAUSE ARG...: lesson 08 exits 2, prints nothing on stdout, and names the cause.
refused() {
    run -2 --separate-stderr lesson cpu 08 "${@:2}"
    [ -z "$output" ]
    [[ $stderr == *"$1"* ]]
}

# npy HEADER: prints a version 1 file with that header, and the 24 bytes of A.
npy() { printf "\x93NUMPY\1\0\x$(printf %02x ${#1})\0%s" "$1" | cat - a; }
npy_of() { npy "{'descr': $1, 'fortran_order': False, 'shape': $2, }"; }

@test "raw matrices are read and written as row-major floats" {
    for number in 08 13; do
        lesson cpu $number --size 2x1x3 --a a --b <(cat b) --out "c $number"
        [ "$(od -An -tf4 "c $number" | xargs)" = '17 38' ]
    done
}

@test "a raw file of the wrong length is refused with both lengths" {
    refused "'b' holds 12 bytes, but 3 x 2 floats take 24" --size 2x2x3 --a a --b b
    refused "more than 12 bytes" --size 1x1x3 --a <(cat a) --b b
    refused --size --a a --b b
    refused --b --size 2x1x3 --a a
}

@test "every kind of .npy gives its shape and its numbers, and --out is NumPy's own file to the byte" {
    for number in 08 13; do
        for file in a-*.npy; do
            lesson cpu $number --a "$file" --b b.npy --out mine.npy
            cmp c.npy mine.npy
            rm mine.npy
        done
    done
}

@test "a .npy may come through a pipe, under any name, with a --size that agrees, or beside a raw file" {
    lesson cpu 08 --a <(cat a-f8.npy) --b - --out mine.NPY <b.npy
    cmp c.npy mine.NPY
    lesson cpu 08 --size 2x1x3 --a a-f8.npy --b b --out raw
    [ "$(od -An -tf4 raw | xargs)" = '17 38' ]
}

@test "a header may be spelt as other programs write it" {
    npy '{"shape":(2L,3L),"fortran_order":False,"descr":"=f4"}' >other.npy
    lesson cpu 08 --a other.npy --b b.npy --out mine.npy
    cmp c.npy mine.npy
}

@test "a matrix longer than the reader's buffer is read whole, by rows or by columns" {
    lesson cpu 08 --size 1x40000x1 --rung cpu --out row
    lesson cpu 08 --size 1x40000x1 --rung cpu --out row.npy
    LC_ALL=C sed '1s/False/True /' row.npy >columns.npy
    head -c 4 a >one
    for file in row row.npy columns.npy; do
        lesson cpu 08 --size 1x40000x1 --rung cpu --a one --b $file --out copy
        cmp row copy
    done
}

@test "shapes that contradict each other or --size, or are no matrix's, are refused" {
    refused "'a-f4.npy' is 2 x 3, but --size makes it 3 x 2" --size 3x2x2 --a a-f4.npy --b b.npy
    refused "'b.npy' is 3 x 2, but --size makes it 3 x 1" --size 2x1x3 --a a-f4.npy --b b.npy
    refused "as many columns as B has rows" --a a-f4.npy --b a-f8.npy
    refused 1-dimensional --a <(npy_of "'<f4'" '(6,)') --b b.npy
    refused 3-dimensional --a <(npy_of "'<f4'" '(2, 3, 1)') --b b.npy
    refused 0-dimensional --a <(npy_of "'<f4'" '()') --b b.npy
    refused "is 0 x 3" --a <(npy_of "'<f4'" '(0, 3)') --b b.npy
    npy_of "'<f4'" '(4611686018427387910, 1)' >wraps.npy # times 4 bytes, that is 24 more than 2^64
    refused "cut short" --a wraps.npy --b b.npy
    refused "This size needs" --a <(cat wraps.npy) --b b.npy
}

@test "any other type is refused by name" {
    while read -r name type; do
        refused "holds $name values" --a <(npy_of "$type" '(2, 3)') --b b.npy
    done <<'END'
int32 '<i4'
uint64 '>u8'
float16 '<f2'
float128 '<f16'
complex64 '<c8'
bool '|b1'
object '|O'
str '<U1'
datetime64 '<M8[ns]'
structured [('x', '<f4')]
'<f4x' '<f4x'
END
}

@test "a float64 that float32 cannot hold is refused, with its place" {
    { head -c -8 a-f8.npy && printf '\0\0\0\0\0\0\0\176'; } >huge.npy
    refused "8.37116e+298 at row 1, column 2" --a huge.npy --b b.npy
}

@test "a .npy that is cut anywhere, too long or damaged is refused" {
    for length in 0 5 7 9 64 127 128 151; do
        head -c $length a-f4.npy >cut.npy
        refused 'it again' --a cut.npy --b b.npy
        ((length < 6)) || refused 'cut short' --a <(cat cut.npy) --b b.npy
    done
    refused 'one matrix in each file' --a <(cat a-f4.npy a-f4.npy) --b b.npy
    refused 'version 4.0' --a <(printf '\x93NUMPY\4\0') --b b.npy
    refused damaged --a <(printf '\x93NUMPY\2\0\377\377\377\377') --b b.npy
    for shape in '(2, -3)' '(2 3)' '(2, 3' '(2.5, 3)' '(99999999999999999999, 3)' "(2, 3), 'more': 1" '(2, 3)} x'; do
        refused damaged --a <(npy_of "'<f4'" "$shape") --b b.npy
    done
    refused damaged --a <(npy "{'descr': '<f4', 'shape': (2, 3)}") --b b.npy
}

@test "text is refused as text, even at just the right length" {
    for text in '1.0,2.0,3.0\n4.0,5.0,6.0\n' '1,5;2,5;3\r\n4,5;5,5;6,5\r\n' '1.0\n1.0\n1.0\n1.0\n1.0\n1.0\n' \
        'µm,größe\n1.5,2\n3.5,4\n' '\xef\xbb\xbfx,y,z\na,b,c\ndd,ee,ff\n' 'These are not the floats' \
        '\xff\xfe1\x00,\x002\x00,\x003\x00\n\x004\x00,\x005\x00,\x006\x00'; do
        printf %b "$text" >text
        [ "$(wc -c <text)" -eq 24 ]
        refused "'text' is text" --size 2x1x3 --a text --b b
    done
    refused "is text" --a <(echo 1,2,3) --b b
    refused "zip archive" --a <(printf 'PK\3\4') --b b
    refused "names text" --size 2 --out c.csv
}

@test "floats whose bytes happen to be printable are still floats" {
    for float in '333?' 'q=\n?' 'AAAA' 'a#x:'; do # 0.7, 0.54, 12.08 and 0.00095
        printf %b "$float"{,,,,,} >same
        lesson cpu 08 --size 2x1x3 --a same --b b
    done
}
