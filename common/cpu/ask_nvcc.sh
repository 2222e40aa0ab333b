#!/usr/bin/env bash
# Has nvcc compile a program for one generation, such as 90, and prints what it says, each kernel's registers included.
#
#   ask_nvcc.sh GENERATION SOURCE FOLDER [-D, -U and -I flags...]
#
# FOLDER is a scratch folder to make. Fails only if nvcc refuses the program: one that is missing, or cannot compile
# anything here for that generation, has nothing to say. NVCC and CCBIN are as for the GPU's builds.
set -euo pipefail
# shellcheck source=common/toolchain.sh
source "$(dirname -- "$0")/../toolchain.sh"

target=-gencode=arch=compute_$1,code=sm_$1 source=$2 folder=$3
shift 3
nvcc=$(find_nvcc) || exit 0
[[ $nvcc == /* ]] || nvcc=$PWD/$nvcc
mkdir "$folder"

# --cuda stops before the host compiler, which has nothing to add.
# nvcc hands its paths to a shell, so it is shown links with plain names. The #line keeps the real one in its messages.
flags=("$target" --cuda --extended-lambda -w -Xptxas -v)
# From CUDA 12.1 on, it can work on two kernels at once.
[[ $(nvcc_version "$nvcc" 2>&1) =~ ^(11\.|12\.0$) ]] || flags+=(--split-compile=2)
for flag in "-I$(dirname -- "$source")" "$@"; do
    if [[ $flag == -I* ]]; then
        ln -s "$(realpath -m -- "${flag#-I}")" "$folder/include${#flags[@]}"
        flag=-Iinclude${#flags[@]}
    fi
    flags+=("$flag")
done
name=${source//\\/\\\\}
{ printf '#line 1 "%s"\n' "${name//\"/\\\"}" && LC_ALL=C sed $'1s/^\xef\xbb\xbf//' <"$source"; } >"$folder/program.cu"
cd "$folder"
export TMPDIR=.

ask() { "$nvcc" ${1:+-ccbin "$1"} "${flags[@]}" program.cu >said.txt 2>&1; }

status=0
if ! ask "${CCBIN:-}"; then
    touch nothing.cu
    host=$(compile_with_accepted_host "$nvcc" "$target" -c nothing.cu 2>/dev/null) || exit 0
    [[ $host != "${CCBIN:-}" ]] && ask "$host" || status=1
fi
cat said.txt
exit "$status"
