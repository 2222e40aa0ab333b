#!/usr/bin/env bash
# predictions.sh BUILD: runs what the walkthroughs ask their reader to predict, and prints each command with its rows.
set -euo pipefail
cd -- "$1"

while read -ra command; do
    echo "\$ ${command[*]}"
    "${command[@]}" </dev/null | grep -E '/s |/s$|best'
done <<'END'
gpu/05_vecadd --size 4K
bench/edited/no_restrict/05_vecadd --rung 132-restrict
gpu/07_histogram --data constant
gpu/07_histogram --data one-bank
gpu/08_matmul --size 1024x1x1024 --rung fitted
bench/edited/no_padding/08_matmul --rung wide-loads
bench/edited/spills/08_matmul --rung wide-loads
bench/edited/no_padding/09_tensor_cores --rung shared-tiles
END
