#!/usr/bin/env bash
# Builds a learner's program for a GPU, with the NVIDIA libraries whose headers it includes.
#
#   nvcc_file.sh NVCC FILE OUTPUT
#
# NVCC is the script that toolchain.sh wrote, and FILE is as sources.sh reads it.
set -euo pipefail
# shellcheck source=common/sources.sh
source "$(dirname -- "$0")/sources.sh"
# shellcheck source=common/toolchain.sh
source "$(dirname -- "$0")/toolchain.sh"

find_sources "$2"
nvcc=("$1" --extended-lambda) output=$3
if ((${#sources[@]} == 1)); then nvcc+=(-x cu); fi

# curand_kernel.h is all header, but includes curand.h. --as-needed drops a library of which nothing is called.
headers=$("${nvcc[@]}" -w -M "${sources[@]}")
toolkit=$(dirname -- "$(find_nvcc)")/..
link=(-Xlinker --as-needed -Xlinker "-rpath=$toolkit/lib64:$toolkit/lib")
for pair in cublas_api:cublas cublasLt:cublasLt curand:curand cufft:cufft cusparse:cusparse cusolver_common:cusolver \
    cudnn:cudnn nvrtc:nvrtc; do
    if [[ $headers == */${pair%:*}.h* ]]; then link+=("-l${pair#*:}"); fi
done

build() { "${nvcc[@]}" "$@" "${sources[@]}" "${link[@]}" -o "$output"; }

# With -rdc, device code may call across files. Without it, two files may each have a __constant__ variable of one name.
if (($(printf '%s\n' "${sources[@]}" | grep -c '\.cu$') < 2)); then
    build
elif said=$(build -rdc=true 2>&1); then
    [[ -z $said ]] || echo "$said" >&2
elif [[ $said == *'nvlink error'*'Multiple definition'* ]]; then
    build
else
    echo "$said" >&2 && exit 1
fi
