#!/usr/bin/env bash
# record.sh FILE COMMAND...: runs a lesson with --csv, and replaces FILE only if the run gave results.
# What the lesson would have printed for a reader goes beside it, with .txt for .csv.
set -euo pipefail

file=$1
shift
mkdir -p -- "$(dirname -- "$file")"
trap 'rm -f -- "$file.part" "$file.text"' EXIT

status=0
LESSON_TRANSCRIPT=$file.text "$@" --csv >"$file.part" || status=$?
# A wrong rung is a result too, and the chart shows it.
if ((status != 0)) && ! grep -q ',wrong,$' -- "$file.part"; then exit "$status"; fi
if ! grep -Eq '^(lesson,rung,|device,property,)' -- "$file.part"; then
    echo "'$*' printed no CSV, so there is nothing to draw. Check ARGS and LAUNCH." >&2
    exit 2
fi
mv -- "$file.part" "$file"
[[ ! -e $file.text ]] || mv -- "$file.text" "${file%.csv}.txt"
