#!/usr/bin/env bash
# Keeps make clean to what the course has made. It runs at the top of the checkout.
#
#   build_folder.sh claim FOLDER              before building there
#   build_folder.sh clean FOLDER SUFFIX...    SUFFIX being those of source files, such as cu
set -euo pipefail
shopt -s nullglob

# All that the course's commands put at the top of the folder. A rule that adds a name there must add it here.
MADE=(gpu cpu check profile cpu-runtime exercises report bench bench{,-sweep,-file}.{csv,part} cluster 'lessons-*_*.log' cmake
    cuda-course.tar.gz bats lint predictions.txt estimates h100.{h,csv} clang other-compiler)
CLAIM=.made-by-make

job=$1 folder=${2%/} suffixes=("${@:3}")
[[ $folder == /* ]] || folder=${folder:+./$folder}

contents() { if [[ -d $folder/ ]]; then ls -A -I "$CLAIM" "$folder/"; fi; }

# The checkout's own build/ is ours. Another folder, such as BUILD=$HOME or one that build links to, may have a report/
# of its own, so it is ours only if it was empty when we came.
is_ours() { [[ -e $folder/$CLAIM ]] || [[ ! -L build && ($folder == ./build || $folder -ef build) ]]; }

claim() {
    if ! is_ours && [[ -z $(contents) ]]; then mkdir -p "$folder" && touch "$folder/$CLAIM"; fi
}

# Source code or a record of progress is the learner's, even under one of our names. Only CMake writes sources itself.
holds_work() {
    local suffix names=(-name .progress)
    for suffix in "${suffixes[@]}"; do names+=(-o -name "*.$suffix"); done
    [[ -n $(find "$1" -name CMakeFiles -prune -o \( "${names[@]}" \) -print -quit) ]]
}

clean() {
    local name path
    if ! is_ours; then
        [[ -n $(contents) ]] || return 0
        echo "$folder/ held other files before make built there, so nothing was removed. Do that by hand." >&2
        return 2
    fi
    for name in "${MADE[@]}"; do
        for path in "$folder"/$name; do
            if [[ -e $path ]] && ! holds_work "$path"; then rm -rf "$path"; fi
        done
    done
    if [[ -n $(contents) ]]; then
        printf '%s/ stays, since these may be yours:\n%s\n' "$folder" "$(contents)"
    elif [[ -d $folder && ! -L $folder ]]; then
        rm -f "$folder/$CLAIM"
        rmdir "$folder"
    fi
}

"$job"
