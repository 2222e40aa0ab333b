#!/usr/bin/env bash
# new.sh FILE: copies new.cu there, unless something has that name already, and says how to run it.
set -euo pipefail

die() {
    echo "$1" >&2
    exit 2
}

file=${1:-}
folder=$(dirname -- "$file")
[[ -n $file ]] || die "Name the file to write, as in: make new FILE=mine.cu"
[[ ${file##*/} == ?*.cu ]] || die "'$file' will not do: nvcc knows CUDA by a name that ends in .cu, such as mine.cu."
[[ -d $folder ]] || die "There is no folder '$folder'. Make it first: mkdir -p -- $(printf %q "$folder")"
[[ ! -e $file && ! -L $file ]] || die "'$file' exists already, and is left as it is. Choose another name."

# noclobber also stops at a file that has appeared since that test.
(set -o noclobber && : >"$file") || die "Cannot create '$file'. Choose a folder that you can write in."
if ! cat -- "$(dirname -- "$0")/new.cu" >>"$file"; then
    rm -f -- "$file"
    die "Cannot write '$file'. Is the disk full?"
fi
printf 'Wrote %s. Next:\n\n    make run FILE=%q\n' "$file" "$file"
