#!/usr/bin/env bash
# Hands a CUDA file to a compiler or to clang-tidy as the plain C++ that it becomes: the outline of its device's side.
#
#   as_cpp.sh g++|clang++|clang-tidy SOURCE [flags...]
#
# clang-tidy 14 cannot read CUDA 13's own headers. The headers in this folder declare the little that the races use.
set -euo pipefail
here=$(dirname -- "$0")
tool=$1 source=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck source=common/toolchain.sh
source common/toolchain.sh
cccl=$(dirname -- "$(find_nvcc)")/../include/cccl # for Thrust

compiler=${tool/-tidy/++}
frontend_flags=(--fast --outline --device)
flags=(-std=gnu++17 -Wno-attributes -Wno-register -Wno-narrowing -Wno-parentheses-equality -Wno-sometimes-uninitialized)
if [[ $compiler == clang++ ]]; then frontend_flags+=(--clang); fi

"$compiler" -E -x c++ -DCUDA_ON_CPU -DCUDA_CPU_OUTLINE -D__CUDA_ARCH__=900 -isystem "$here" -isystem common/cpu/include \
    -idirafter "$cccl" -idirafter "$cccl/.." -include cuda_runtime.h "${flags[@]}" "$@" "$source" |
    sed "s|\"$here/[^\"]*\"|\"stand-in\"|" >"$scratch/cuda.ii" # the front end would refuse these headers by name
"$BUILD/cpu-runtime/frontend" "${frontend_flags[@]}" "$scratch/cuda.ii" "$scratch/plain.ii" >/dev/null
if [[ $tool == clang-tidy ]]; then
    clang-tidy --quiet --config-file=.clang-tidy "$scratch/plain.ii" -- -x c++ "${flags[@]}" -w 2> >(grep -v ' generated\.$' >&2)
else
    "$compiler" -fsyntax-only "$@" "${flags[@]}" "$scratch/plain.ii"
fi
