#!/usr/bin/env bash
# Draws the results in a folder as SVG, into that folder, and prints each chart's path.
#
#   draw.sh FOLDER [BENCH_CSV]    NN_name.csv gives NN_name.svg, all of them roofline.svg, and bench.csv speedup.svg
#   draw.sh --ready               only checks that gnuplot is there
set -eo pipefail # with -u, bash before 4.4 refuses an empty array
shopt -s nullglob
export LC_ALL=C # a decimal comma would break the numbers
here=$(dirname -- "$0")

fail() {
    echo "$1" >&2
    exit 2
}

# chart KIND NAME CSV...: KIND.awk turns the files into gnuplot's variables, and KIND.gp draws those.
chart() {
    local kind=$1 svg=$folder/$2.svg numbers picture
    numbers=$(awk -f "$here/csv.awk" -f "$here/$kind.awk" "${devices[@]}" "${@:3}")
    if [[ -z $numbers ]]; then
        rm -f -- "$svg" # one from earlier results would now be false
        return
    fi
    picture=$(LC_ALL=C.UTF-8 gnuplot --default-settings <(cat - "$here/style.gp" "$here/$kind.gp" <<<"$numbers"))
    printf '%s\n' "$picture" >"$svg"
    echo "${svg#./}"
}

command -v gnuplot >/dev/null ||
    fail "make report draws with gnuplot, which was not found. Install it: 'sudo apt install gnuplot-nox', or conda-forge's gnuplot."
[[ $1 != --ready ]] || exit 0
[[ -d $1 ]] || fail "DATA: there is no folder '$1'. Name one that holds the lessons' CSV files."

# awk would take a path such as a=b/file for an assignment.
folder=${1%/}
[[ $folder == /* ]] || folder=./$folder
devices=() ladders=()
for csv in "$folder"/[0-9][0-9]_*.csv; do
    if [[ $(head -n 1 -- "$csv") == device,* ]]; then devices+=("$csv"); else ladders+=("$csv"); fi
done
bench=${2:-$folder/bench.csv}
[[ ${#ladders[@]} -gt 0 || -f $bench ]] ||
    fail "'$1' holds no results. Save a lesson's --csv there, as NN_name.csv."

for csv in "${ladders[@]}"; do chart ladder "$(basename -- "$csv" .csv)" "$csv"; done
if ((${#ladders[@]} > 0)); then chart roofline roofline "${ladders[@]}"; fi
if [[ -f $bench ]]; then
    # bench.csv names no device. One from outside the folder may have been measured on another.
    (($# == 1)) || devices=()
    chart speedup speedup "$bench"
fi
