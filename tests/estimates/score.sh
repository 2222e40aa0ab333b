#!/usr/bin/env bash
# Estimates every case of some sets, and scores each set against the times in h100.csv.
#
#   score.sh FOLDER SET...
#
# A SET is textbook, fields or held_out. FOLDER gets SET.csv for each, with rows of case,measured,estimated,limit.
# Fails if a set is under its floors. Like compile.sh, it reads BUILD, CXX and ASK_NVCC.
set -euo pipefail
here=$(cd "$(dirname -- "$0")" && pwd)
export folder=$1 compile=$here/../../common/cpu/compile.sh
shift
mkdir -p "$folder"
read -ra compiler <<<"${CXX:-c++}"
"${compiler[@]}" -x c -D_GNU_SOURCE -I"$here/../../common/cpu/include" -c "$here/only_samples.c" -o "$folder/only_samples.o"
"${compiler[@]}" -x c "$here/score.c" -o "$folder/score"

# estimate_file SOURCE: prints case,microseconds,limit for each of its cases.
# shellcheck disable=SC2317 # xargs calls it
estimate_file() {
    local program name
    program=$folder/$(basename -- "$1" .cu)
    "$compile" profile "$1" "$program" "$folder/only_samples.o" || return
    for name in $("$program"); do
        CUDA_CPU_ESTIMATES=$program.estimate "$program" "$name" || return
        echo "$name,$(tail -n 1 "$program.estimate" | grep -o '[^,]*,[^,]*$')"
    done
}
export -f estimate_file

failed=0
for set; do
    # shellcheck disable=SC2016 # for the shell that xargs starts
    find "$here/$set"* -name '*.cu' -print0 | xargs -0 -n 1 -P 2 bash -c 'estimate_file "$0"' | LC_ALL=C sort >"$folder/$set.estimates"
    printf '%-9s ' "$set"
    "$folder/score" "$here/h100.csv" "$folder/$set.estimates" "$folder/$set.csv" || failed=1
done
exit $failed
